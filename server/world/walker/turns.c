// A walker asks for a turn as it nears a passage, and holds it until it is out. Any number may hold
// turns whose lanes run the same way. Each round grants the rest, oldest first, where no held lane
// runs against them. Once one has waited too long, later comers may not join the stream that it
// waits for, so the passage drains and nobody starves. Then its whole side goes at once.

#include "world/walker/turns.h"

#include "world/flock/bodies.h"
#include "world/walker/survey.h"

enum {
    PATIENCE_TICKS = 6 * TICKS_PER_SECOND,
    // One that is inside a passage goes before others, but not before one that has waited so long.
    LONG_WAIT_TICKS = 15 * TICKS_PER_SECOND,
    // Nobody goes to stop on the lane of one that has been at it this long: it might be cornered
    // there and drive that one back, time after time.
    SENIORITY_TICKS = 30 * TICKS_PER_SECOND,
    FORCED_TICKS = 20 * TICKS_PER_SECOND,
};

// How far ahead a walker looks for a passage, in samples. The back of a queue is farther off.
static const float SIGHT_SAMPLES = 8, QUEUE_SIGHT_SAMPLES = 48;

void turn_end(World *world, Slot slot)
{
    Walkers *walkers = walkers_of(world);
    Turn *turn = TABLE_FIND(&walkers->turns, slot);
    if (turn) {
        heap_free(&world->heap, &turn->lane);
        TABLE_REMOVE(&walkers->turns, slot);
    }
}

static Turn *ask(World *world, Slot slot)
{
    Walkers *walkers = walkers_of(world);
    Turn *turn = TABLE_FIND(&walkers->turns, slot);
    if (!turn) {
        turn = TABLE_ADD(&walkers->turns, slot);
        turn->asked_at = world->tick;
    }
    return turn;
}

Turn *turn_force(World *world, Slot slot)
{
    Turn *turn = ask(world, slot);
    turn->forced_until = world->tick + FORCED_TICKS;
    heap_free(&world->heap, &turn->lane);
    turn->next = 0;
    return turn;
}

void turn_postpone(World *world, Turn *turn, Tick ticks)
{
    turn->stage = TURN_WAITING;
    turn->is_urgent = false;
    turn->not_before = world->tick + ticks;
}

// One that comes up behind others that wait should stop there, and not push through them.
static bool is_near_queue(World *world, const Walker *walker, float stride_cm)
{
    Walkers *walkers = walkers_of(world);
    walkers->nearby.count = 0;
    if (walkers->turns.count > 0) {
        float reach_cm = stride_cm + 3 * actor_at(world, walker->slot)->radius;
        bodies_in_circle(world, actor_position(world, walker->slot), reach_cm, &walkers->nearby);
    }
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        const Turn *other = TABLE_FIND(&walkers->turns, walkers->nearby.items[i]);
        if (other && other->stage == TURN_WAITING) {
            return true;
        }
    }
    return false;
}

// The lane of a very long passage is renewed on the way.
static bool needs_survey(const Turn *turn)
{
    return turn->lane.size == 0 || (BLOCK_COUNT(turn->lane, LaneSample) == LANE_MOST_SAMPLES &&
                                    turn->next >= LANE_MOST_SAMPLES / 2);
}

void turn_look_ahead(World *world, const Walker *walker, float stride_cm, bool is_new_path)
{
    Walkers *walkers = walkers_of(world);
    Turn *turn = TABLE_FIND(&walkers->turns, walker->slot);
    const Diversion *diversion = walker_diversion(world, walker);
    if (walker_is_settled(world, walker) || (diversion && diversion->kind == DIVERSION_ASIDE) ||
        (turn && !is_new_path && !needs_survey(turn))) {
        return;
    }
    float spacing_cm = lane_spacing_cm(actor_at(world, walker->slot)->radius);
    bool sees_far = turn || is_near_queue(world, walker, stride_cm);
    float sight_cm = stride_cm + spacing_cm * (sees_far ? QUEUE_SIGHT_SAMPLES : SIGHT_SAMPLES);
    if (turn && world->tick < turn->forced_until) {
        survey_as_narrow(world, walker);
    } else if (!survey_passage(world, walker, sight_cm)) {
        turn_end(world, walker->slot);
        return;
    }
    turn = ask(world, walker->slot);
    heap_store(&world->heap, &turn->lane, walkers->samples.items,
               walkers->samples.count * sizeof(LaneSample));
    turn->next = 0;
    turn->stage = turn_is_held(turn) ? TURN_RENEWING : turn->stage;
}

// Moves it along its lane. False once the passage is behind it.
static bool advance(const World *world, Turn *turn)
{
    Lane lane = turn_lane(world, turn);
    if (lane.count == 0 || turn->stage == TURN_WAITING) {
        return true;
    }
    Vec2 position = actor_position(world, turn->slot);
    uint32_t i = 0;
    for (; i + 1 < lane.count && vec2_distance_squared(position, lane.samples[i + 1].at) <=
                                     vec2_distance_squared(position, lane.samples[i].at);
         i++) {
        turn->next++;
    }
    while (i < lane.count && !sample_is_narrow(lane.samples[i])) {
        i++;
    }
    return i < lane.count && turn_lane(world, turn).count > 1;
}

static void end_finished_turns(World *world)
{
    Walkers *walkers = walkers_of(world);
    for (uint32_t i = walkers->turns.count; i-- > 0;) {
        Turn *turn = &walkers->turns.items[i];
        const Walker *walker = TABLE_GET(&walkers->rows, turn->slot);
        if (!walker_is_free(world, walker) || walker_is_settled(world, walker) ||
            !advance(world, turn)) {
            turn_end(world, turn->slot);
        } else if (turn->stage == TURN_WAITING && world->tick < turn->forced_until) {
            turn->forced_until = world->tick + FORCED_TICKS;
        }
    }
}

static bool is_inside(const World *world, const Turn *turn)
{
    Lane lane = turn_lane(world, turn);
    return lane.count > 0 && sample_is_narrow(lane.samples[0]) && lane.samples[0].width_cm > 0;
}

static bool has_waited_long(const World *world, const Turn *turn)
{
    return world->tick >= turn->asked_at + LONG_WAIT_TICKS;
}

// The lowest is decided first.
static uint64_t rank_of(const World *world, const Turn *turn)
{
    if (turn_is_held(turn) || turn->is_urgent) {
        return !turn_is_held(turn);
    }
    return is_inside(world, turn) || has_waited_long(world, turn) ? 2 : 3;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Fills `order` with a key for each turn to decide: its rank, its age and, lowest, its row.
static void sort_requests(const World *world, Walkers *walkers)
{
    const uint64_t oldest = (1U << 30) - 1;
    walkers->order.count = 0;
    for (uint32_t i = 0; i < walkers->turns.count; i++) {
        const Turn *turn = &walkers->turns.items[i];
        if (turn->stage != TURN_HOLDING && turn->lane.size > 0) {
            uint64_t age = world->tick - turn->asked_at;
            uint64_t youth = age < oldest ? oldest - age : 0;
            ARRAY_PUSH(&walkers->order, rank_of(world, turn) << 62 | youth << 32 | i);
        }
    }
    if (walkers->order.count > 1) {
        qsort(walkers->order.items, walkers->order.count, sizeof(uint64_t), compare_keys);
    }
}

// A question about one turn, for the visitors below.
typedef struct Request {
    World *world;
    Turn *turn;
} Request;

static Turn *turn_of(const Request *request, const LaneMark *mark)
{
    return TABLE_GET(&walkers_of(request->world)->turns, mark->slot);
}

static bool is_held(void *context, const LaneMark *mark)
{
    return turn_is_held(turn_of(context, mark));
}

static bool is_held_urgently(void *context, const LaneMark *mark)
{
    return is_held(context, mark) && turn_of(context, mark)->is_urgent;
}

static bool comes_first(void *context, const LaneMark *mark)
{
    const Request *request = context;
    const Turn *other = turn_of(request, mark);
    return other->asked_at < request->turn->asked_at &&
           (has_waited_long(request->world, other) || !is_inside(request->world, request->turn));
}

static bool revoke(void *context, const LaneMark *mark)
{
    turn_of(context, mark)->stage = TURN_WAITING;
    return false;
}

static bool meets(Request *request, const LaneIndex *index, MarkVisitor *visit)
{
    return lane_search_oncoming(request->world, index, turn_lane(request->world, request->turn),
                                visit, request);
}

static bool is_going_home(const World *world, Slot slot)
{
    const Diversion *diversion = TABLE_FIND(&walkers_of(world)->diversions, slot);
    return diversion && diversion->returns && diversion->kind != DIVERSION_OUT;
}

// Whether the other goes the same way as this one, past the end of its lane.
static bool goes_deeper(const World *world, const Turn *other, const LaneMark *mark, Lane lane)
{
    LaneSample end = lane.samples[lane.count - 1];
    Lane deeper = turn_lane(world, other);
    Vec2 beyond = vec2_subtract(deeper.samples[deeper.count - 1].at, end.at);
    return vec2_dot(end.axis, mark->sample.axis) > 0.5f && vec2_dot(beyond, end.axis) > lane.radius;
}

// Whether the mark's walker needs the spot where this one will stop, and should have it first.
static bool needs_spot_first(void *context, const LaneMark *mark)
{
    const Request *request = context;
    const World *world = request->world;
    const Turn *turn = request->turn, *other = turn_of(request, mark);
    Lane lane = turn_lane(world, turn);
    if (other == turn || !sample_is_narrow(mark->sample) ||
        !lane_mark_is_near(world, mark, lane.samples[lane.count - 1].at, lane.radius,
                           lane_clearance_cm(lane.radius, mark->radius))) {
        return false;
    }
    const Walkers *walkers = walkers_of(world);
    bool shares_place = walkers_share_place(TABLE_GET(&walkers->rows, turn->slot),
                                            TABLE_GET(&walkers->rows, other->slot));
    bool is_senior =
        other->asked_at < turn->asked_at &&
        other->asked_at + SENIORITY_TICKS < (shares_place ? turn->asked_at : world->tick);
    bool other_goes_home = is_going_home(world, other->slot);
    if (!other_goes_home && !other->is_deferring && // or they might all wait for each other
        (is_senior || is_going_home(world, turn->slot))) {
        return true;
    }
    bool is_contemporary = other->asked_at < turn->asked_at + PATIENCE_TICKS && !shares_place;
    bool is_on_its_way_in = turn_is_held(other) && is_inside(world, other);
    return (other_goes_home || is_contemporary) && !is_on_its_way_in && !is_inside(world, turn) &&
           goes_deeper(world, other, mark, lane);
}

// A dead end is filled from the back.
static bool would_stop_in_the_way(Request *request)
{
    const Walkers *walkers = walkers_of(request->world);
    Lane lane = turn_lane(request->world, request->turn);
    LaneSample end = lane.samples[lane.count - 1];
    float reach_cm = lane_clearance_cm(lane.radius, walkers->largest_radius);
    return sample_is_narrow(end) && lane.count < LANE_MOST_SAMPLES &&
           (lane_index_search(&walkers->held, end.at, reach_cm, needs_spot_first, request) ||
            lane_index_search(&walkers->awaited, end.at, reach_cm, needs_spot_first, request));
}

static bool may_go(Request *request)
{
    const Walkers *walkers = walkers_of(request->world);
    const Turn *turn = request->turn;
    if (request->world->tick < turn->not_before) {
        return false;
    }
    if (turn->is_urgent) {
        return !meets(request, &walkers->held, is_held_urgently);
    }
    if (meets(request, &walkers->held, is_held)) {
        return false;
    }
    return turn_is_held(turn) || !meets(request, &walkers->overdue, comes_first);
}

static void decide(World *world, Turn *turn)
{
    Walkers *walkers = walkers_of(world);
    Request request = {world, turn};
    bool is_clear = may_go(&request);
    turn->is_deferring =
        is_clear && !turn_is_held(turn) && !turn->is_urgent && would_stop_in_the_way(&request);
    if (!is_clear || turn->is_deferring) {
        turn->stage = TURN_WAITING;
        return;
    }
    if (turn->is_urgent) {
        meets(&request, &walkers->held, revoke);
    }
    turn->stage = TURN_HOLDING;
    lane_index_add(&walkers->held, turn_lane(world, turn));
}

// Only one that a held lane keeps waiting is overdue. So when a passage has drained nobody is, and
// all of the oldest one's side go with it, however late they came.
static void index_lanes(World *world, Walkers *walkers)
{
    lane_index_reset(&walkers->held, walkers->largest_radius);
    lane_index_reset(&walkers->awaited, walkers->largest_radius);
    lane_index_reset(&walkers->overdue, walkers->largest_radius);
    for (uint32_t i = 0; i < walkers->turns.count; i++) {
        const Turn *turn = &walkers->turns.items[i];
        lane_index_add(turn->stage == TURN_HOLDING ? &walkers->held : &walkers->awaited,
                       turn_lane(world, turn));
    }
    for (uint32_t i = 0; i < walkers->turns.count; i++) {
        Turn *turn = &walkers->turns.items[i];
        if (turn->stage == TURN_WAITING && world->tick >= turn->asked_at + PATIENCE_TICKS &&
            meets(&(Request){world, turn}, &walkers->held, is_held)) {
            lane_index_add(&walkers->overdue, turn_lane(world, turn));
        }
    }
}

void turns_grant(World *world)
{
    Walkers *walkers = walkers_of(world);
    end_finished_turns(world);
    index_lanes(world, walkers);
    sort_requests(world, walkers);
    for (uint32_t i = 0; i < walkers->order.count; i++) {
        decide(world, &walkers->turns.items[(uint32_t)walkers->order.items[i]]);
    }
}
