// A walker that waits or stands on a held lane goes to a refuge: it steps aside, or backs out ahead
// of the holder. If its only way out is past the holder, as in a dead end, it is cornered. Then the
// two change roles: its own turn becomes urgent, and the holder backs out for it. One that was
// standing goes home again when its spot is on nobody's lane. One that a vehicle blocks, and that
// holds up that vehicle in turn, leaves the road until it has passed.

#include "world/walker/yielding.h"

#include "world/actor/events.h"
#include "world/flock/bodies.h"
#include "world/walker/roads.h"
#include "world/walker/stalls.h"
#include "world/walker/turns.h"

enum {
    // The searches of a round stop once they have expanded this many nodes.
    NODES_PER_ROUND = 3000,
    NODES_PER_ROUND_PER_TURN = 4,

    // A standoff is tried again after this long, and then after twice as long each time.
    STANDOFF_TICKS = 2 * TICKS_PER_SECOND,
    MOST_STANDOFF_DOUBLINGS = 4,
    STANDOFFS_TO_REPORT = 3,
    // An urgent turn that has come so many samples is out of its corner, and may be overruled.
    SAMPLES_OUT_OF_CORNER = 8,

    OFF_ROAD_TICKS = 60 * TICKS_PER_SECOND,
};

// How long a walker may get nowhere before it gives a diversion up.
static const Tick DIVERSION_PATIENCE_TICKS[] = {
    [DIVERSION_ASIDE] = TICKS_PER_SECOND,
    [DIVERSION_OUT] = 6 * TICKS_PER_SECOND,
    [DIVERSION_OFF_ROAD] = 6 * TICKS_PER_SECOND,
    [DIVERSION_HOME] = 4 * TICKS_PER_SECOND,
};

// In radii: how near the end of a diversion is near enough.
static const float THERE_RADII = 0.2f;
// As a share of two radii: how near two are when they stand face to face.
static const float FACE_TO_FACE_SHARE = 1.3f;

static void reserve_refuge(const World *world, const Diversion *diversion)
{
    if (diversion->kind != DIVERSION_HOME) {
        Lane spot = {&(LaneSample){.at = diversion->spot}, 1, diversion->slot,
                     actor_at(world, diversion->slot)->radius};
        lane_index_add(&walkers_of(world)->refuges, spot);
    }
}

// A flock member with no goal just flocks.
static bool can_be_sent(const World *world, const Walker *walker)
{
    return walker_is_free(world, walker) &&
           (walker_has_goal(walker) || !walker_flocks(world, walker));
}

static void send(World *world, Walker *walker, DiversionKind kind, Vec2 spot)
{
    Walkers *walkers = walkers_of(world);
    Diversion *diversion = walker_diversion(world, walker);
    if (!diversion) {
        diversion = TABLE_ADD(&walkers->diversions, walker->slot);
        diversion->returns = !walker_has_goal(walker);
        diversion->home = actor_position(world, walker->slot);
    }
    diversion->kind = (uint16_t)kind;
    diversion->spot = spot;
    reserve_refuge(world, diversion);
    walker_drop_path(world, walker);
    TABLE_REMOVE(&walkers->stalls, walker->slot);
}

static void end_diversion(World *world, Walker *walker, const Diversion *diversion)
{
    Walkers *walkers = walkers_of(world);
    if (diversion->kind != DIVERSION_ASIDE) {
        turn_end(world, walker->slot);
    }
    if (diversion->returns && diversion->kind != DIVERSION_HOME) {
        send(world, walker, DIVERSION_HOME, diversion->home);
        turn_force(world, walker->slot)->stage = TURN_WAITING;
        return;
    }
    walker_drop_path(world, walker);
    TABLE_REMOVE(&walkers->stalls, walker->slot);
    TABLE_REMOVE(&walkers->diversions, walker->slot);
}

static bool is_done(const World *world, const Walker *walker, const Diversion *diversion)
{
    const Turn *turn = TABLE_FIND(&walkers_of(world)->turns, walker->slot);
    if ((diversion->kind == DIVERSION_ASIDE && turn_is_held(turn)) ||
        stall_ticks(world, walker) > DIVERSION_PATIENCE_TICKS[diversion->kind]) {
        return true;
    }
    if (diversion->kind == DIVERSION_OFF_ROAD) {
        return world->tick >= diversion->until ||
               road_has_passed(world, diversion->vehicle, diversion->spot);
    }
    WalkerPath path = walker_path(world, walker);
    bool flocks = walker_flocks(world, walker); // and so is never still
    float near_cm =
        (flocks ? 1 : THERE_RADII) * lane_spacing_cm(actor_at(world, walker->slot)->radius);
    return path.count > 0 && vec2_distance(actor_position(world, walker->slot),
                                           path.points[path.count - 1]) <= near_cm;
}

static void end_diversions(World *world)
{
    Walkers *walkers = walkers_of(world);
    for (uint32_t i = walkers->diversions.count; i-- > 0;) {
        const Diversion *diversion = &walkers->diversions.items[i];
        Walker *walker = TABLE_GET(&walkers->rows, diversion->slot);
        if (walker_is_free(world, walker) && is_done(world, walker, diversion)) {
            end_diversion(world, walker, diversion);
        }
    }
}

// Whose way a walker would be in at a spot.
typedef struct Obstruction {
    World *world;
    const Walker *walker;
    Vec2 at;
    bool is_settled;
    Turn *holder; // the most urgent of them, or null
} Obstruction;

// One that has settled moves only where the holder cannot get round it, and not for a holder that
// will join it, is blocked anyway or is only going home.
static bool must_rise_for(const Obstruction *obstruction, const LaneMark *mark)
{
    const World *world = obstruction->world;
    const Walker *holder = TABLE_GET(&walkers_of(world)->rows, mark->slot);
    const Diversion *diversion = walker_diversion(world, holder);
    float radius = actor_at(world, obstruction->walker->slot)->radius;
    if (mark->sample.width_cm >= lane_passing_width_cm(radius, mark->radius)) {
        return false;
    }
    return diversion
               ? diversion->kind == DIVERSION_OUT
               : holder->state == WALK_GOING && !walkers_share_place(holder, obstruction->walker);
}

static bool note_holder(void *context, const LaneMark *mark)
{
    Obstruction *obstruction = context;
    const World *world = obstruction->world;
    Turn *turn = TABLE_FIND(&walkers_of(world)->turns, mark->slot);
    float radius = actor_at(world, obstruction->walker->slot)->radius;
    if (turn_is_held(turn) && mark->slot != obstruction->walker->slot &&
        (!obstruction->holder || turn->is_urgent) &&
        lane_mark_is_near(world, mark, obstruction->at, radius,
                          lane_clearance_cm(radius, mark->radius)) &&
        (!obstruction->is_settled || must_rise_for(obstruction, mark))) {
        obstruction->holder = turn;
    }
    return obstruction->holder && obstruction->holder->is_urgent;
}

// The turn that the walker is in the way of, or will be at its refuge. Null if there is none.
static Turn *find_obstructed(World *world, const Walker *walker)
{
    const Walkers *walkers = walkers_of(world);
    const Diversion *diversion = walker_diversion(world, walker);
    bool is_settled = walker_is_settled(world, walker);
    bool goes_aside = diversion && diversion->kind == DIVERSION_ASIDE;
    if (!is_settled && !goes_aside && !walker_is_waiting(world, walker)) {
        return NULL;
    }
    if (!can_be_sent(world, walker)) {
        return NULL;
    }
    Obstruction obstruction = {world, walker,
                               goes_aside ? diversion->spot : actor_position(world, walker->slot),
                               .is_settled = is_settled};
    float reach_cm =
        lane_clearance_cm(actor_at(world, walker->slot)->radius, walkers->largest_radius);
    lane_index_search(&walkers->held, obstruction.at, reach_cm, note_holder, &obstruction);
    return obstruction.holder;
}

// Neither side has room to give way. That may pass, so it is reported only if it comes again.
static void stand_off(World *world, Turn *turn)
{
    const Walker *walker = TABLE_GET(&walkers_of(world)->rows, turn->slot);
    uint32_t doublings =
        turn->standoffs < MOST_STANDOFF_DOUBLINGS ? turn->standoffs : MOST_STANDOFF_DOUBLINGS;
    turn_postpone(world, turn, (Tick)STANDOFF_TICKS << doublings);
    turn->standoffs += turn->standoffs < UINT16_MAX;
    if (turn->standoffs == STANDOFFS_TO_REPORT && walker->state == WALK_GOING) {
        event_emit_naming(world, EVENT_BLOCKED, walker->slot, actor_resolve(world, walker->place));
    }
}

// Whether an urgent holder can come no nearer. Until then it may yet pass somewhere to give way in.
static bool has_come_up(const World *world, const Turn *holder, const Walker *walker)
{
    float radii = actor_at(world, holder->slot)->radius + actor_at(world, walker->slot)->radius;
    return vec2_distance(actor_position(world, holder->slot), actor_position(world, walker->slot)) <
               FACE_TO_FACE_SHARE * radii ||
           stall_ticks(world, TABLE_GET(&walkers_of(world)->rows, holder->slot)) > STANDOFF_TICKS;
}

static bool is_mark_of(void *turn, const LaneMark *mark)
{
    return mark->slot == ((const Turn *)turn)->slot;
}

// Gives a cornered walker a way out to claim: its own path if that leads past the holder, or else
// one to a refuge. Null if it has none.
static Turn *find_way_out(World *world, Walker *walker, Turn *holder)
{
    Turn *turn = TABLE_FIND(&walkers_of(world)->turns, walker->slot);
    if (turn && walker_has_goal(walker) &&
        lane_search_oncoming(world, &walkers_of(world)->held, turn_lane(world, turn), is_mark_of,
                             holder)) {
        TABLE_REMOVE(&walkers_of(world)->diversions, walker->slot);
        walker_drop_path(world, walker); // so that its lane starts again from here
        return turn;
    }
    Refuge refuge = refuge_find(world, walker->slot, REFUGE_OUTSIDE);
    if (refuge.result != REFUGE_FOUND) {
        return NULL;
    }
    send(world, walker, DIVERSION_OUT, refuge.spot);
    return turn_force(world, walker->slot);
}

static void break_out(World *world, Walker *walker, Turn *holder)
{
    holder->is_urgent = holder->is_urgent && holder->next < SAMPLES_OUT_OF_CORNER;
    if (holder->is_urgent && !has_come_up(world, holder, walker)) {
        return;
    }
    Turn *turn = holder->is_urgent ? NULL : find_way_out(world, walker, holder);
    if (turn) {
        turn->is_urgent = true;
        turn->not_before = 0;
        return;
    }
    stand_off(world, holder);
    turn = TABLE_FIND(&walkers_of(world)->turns, walker->slot);
    if (turn) {
        stand_off(world, turn);
    }
}

static void give_way(World *world, Walker *walker, Turn *holder)
{
    Walkers *walkers = walkers_of(world);
    const Turn *turn = TABLE_FIND(&walkers->turns, walker->slot);
    if (turn && turn->is_urgent && !holder->is_urgent) {
        return; // the next round gives it the way
    }
    Refuge refuge = refuge_find(world, walker->slot, turn ? REFUGE_THROUGH_CROWD : REFUGE_ASIDE);
    if (refuge.result == REFUGE_FOUND) {
        // If others stand on the way there, they move up from the far end, one in each round.
        Walker *last = TABLE_FIND(&walkers->rows, refuge.last_passed);
        send(world, last && can_be_sent(world, last) ? last : walker, DIVERSION_ASIDE, refuge.spot);
    } else if (refuge.result == REFUGE_NONE) {
        break_out(world, walker, holder);
    }
}

// A walker that stands at its spot and is being shoved off it by this one, or null.
static Walker *find_shoved(World *world, Slot slot)
{
    Walkers *walkers = walkers_of(world);
    Vec2 position = actor_position(world, slot);
    float radius = actor_at(world, slot)->radius;
    walkers->nearby.count = 0;
    bodies_in_circle(world, position, radius + walkers->largest_radius, &walkers->nearby);
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        Walker *other = TABLE_FIND(&walkers->rows, walkers->nearby.items[i]);
        if (other && !walker_has_goal(other) && !walker_diversion(world, other) &&
            can_be_sent(world, other) &&
            vec2_distance(position, actor_position(world, other->slot)) <
                radius + actor_at(world, other->slot)->radius) {
            return other;
        }
    }
    return NULL;
}

// One that is swept along by others who leave their spots would not come back. So it leaves too.
static void take_along(World *world, uint32_t budget)
{
    Walkers *walkers = walkers_of(world);
    for (uint32_t i = 0; i < walkers->diversions.count && walkers->search.nodes < budget; i++) {
        Diversion diversion = walkers->diversions.items[i];
        bool is_leaving = diversion.returns && diversion.kind != DIVERSION_HOME;
        Walker *shoved = is_leaving ? find_shoved(world, diversion.slot) : NULL;
        if (!shoved) {
            continue;
        }
        Refuge refuge = refuge_find(world, shoved->slot, REFUGE_OUTSIDE);
        if (refuge.result == REFUGE_FOUND) {
            send(world, shoved, DIVERSION_ASIDE, refuge.spot);
        }
    }
}

static void clear_roads(World *world, uint32_t budget)
{
    Walkers *walkers = walkers_of(world);
    for (uint32_t i = 0; i < walkers->detours.count && walkers->search.nodes < budget; i++) {
        Walker *walker = TABLE_GET(&walkers->rows, walkers->detours.items[i].slot);
        bool stands_blocked = walker->state == WALK_BLOCKED && walker_is_settled(world, walker) &&
                              walker_is_free(world, walker);
        Slot vehicle = stands_blocked ? road_find_held_up(world, walker) : NO_SLOT;
        if (vehicle == NO_SLOT) {
            continue;
        }
        Refuge refuge = refuge_find_off_road(world, walker->slot, road_of(world, vehicle));
        if (refuge.result == REFUGE_FOUND) {
            send(world, walker, DIVERSION_OFF_ROAD, refuge.spot);
            Diversion *diversion = walker_diversion(world, walker);
            diversion->vehicle = actor_id(world, vehicle);
            diversion->until = world->tick + OFF_ROAD_TICKS;
        }
    }
}

void walkers_yield(World *world)
{
    Walkers *walkers = walkers_of(world);
    end_diversions(world);
    lane_index_reset(&walkers->refuges, walkers->largest_radius);
    for (uint32_t i = 0; i < walkers->diversions.count; i++) {
        reserve_refuge(world, &walkers->diversions.items[i]);
    }
    uint32_t count = walkers->held.marks.count > 0 ? walkers->rows.count : 0;
    uint32_t budget = NODES_PER_ROUND + walkers->turns.count * NODES_PER_ROUND_PER_TURN;
    walkers->search.nodes = 0;
    // Each round starts somewhere else, so that the budget leaves nobody out for long.
    uint64_t first = random_stream(world->tick, SYSTEM_WALKERS).state >> 32;
    for (uint32_t i = 0; i < count && walkers->search.nodes < budget; i++) {
        Walker *walker = &walkers->rows.items[(first + i) % count];
        Turn *holder = find_obstructed(world, walker);
        if (holder) {
            give_way(world, walker, holder);
        }
    }
    take_along(world, budget);
    clear_roads(world, budget);
}
