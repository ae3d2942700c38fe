// Brings footprints up to date with their actors, so that no body changes sides of an edge.
//
// The ground is always a consistent picture, in which one thing changes at a time. An outline that
// jumps is there at once, and the bodies under it step out on their own sides. Outlines that move
// are swept one family after another, a family being an actor and all that rides on it. A family
// that would crush a body is put back where it was.
//
// Room is made for all changes together: as actors take strides, before steering, after riders have
// followed their parents, and as the tick ends.

#include "world/pushing/pushing.h"

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/attachment/attachments.h"
#include "world/attachment/glides.h"
#include "world/flock/bodies.h"
#include "world/pushing/sweep.h"

STATE_TYPES_BEGIN
typedef struct Listed {
    Slot slot;
} Listed;
STATE_TYPES_END

// The root of a family whose step would crush a body.
typedef struct Held {
    Slot slot;
    Slot witness; // one of the family, whose footprint shows where the step began
} Held;

typedef struct Pushing {
    WorldGround ground;
    TABLE(Listed) outlined_bodies; // which move with no word to anyone
    ARRAY(ActorId) misplaced;      // bodies that may have been put where there is no room for them
    TABLE(Listed) jumpers; // actors that have jumped, and whose riders may not have followed yet
    TABLE(Listed) trapped; // bodies that have no room, and have found no way out

    Sweeper sweeper;
    Edges edges;
    SlotList nearby;
    ARRAY(Mover) movers;
    TABLE(Held) held;
} Pushing;

_Static_assert(offsetof(Pushing, ground) == 0, "ground_state() looks for it there");

static Pushing *pushing_of(const World *world)
{
    return world->states[SYSTEM_GROUND];
}

static bool has_room(const World *world, Slot slot)
{
    float radius = actor_at(world, slot)->radius;
    return !body_is_on_ground(world, slot) ||
           ground_is_free(world_ground(world), actor_position(world, slot),
                          float_max(radius - GROUND_SQUEEZE_CM, radius / 2), slot);
}

void world_check_room(World *world, Slot slot)
{
    if (!has_room(world, slot)) {
        ARRAY_PUSH(&pushing_of(world)->misplaced, actor_id(world, slot));
    }
}

// Until room is next made, its outline and its riders' land where they go, and sweep nothing.
static void note_jump(World *world, Slot slot)
{
    Pushing *state = pushing_of(world);
    bool matters =
        TABLE_FIND(&state->ground.footprints, slot) || attachment_has_riders(world, slot);
    if (matters && !TABLE_FIND(&state->jumpers, slot)) {
        (void)TABLE_ADD(&state->jumpers, slot);
    }
}

// A move shorter than the body's radius need not look like a jump.
static void relocate(World *world, Slot slot, Vec2 spot)
{
    if (vec2_distance(actor_position(world, slot), spot) < actor_at(world, slot)->radius) {
        note_jump(world, slot);
        sweep_nudge(world, slot, spot);
    } else {
        actor_teleport(world, slot, spot, world->headings.items[slot]);
    }
}

typedef bool SpotSearch(const Ground *ground, Vec2 position, float radius, Slot body, Vec2 *spot);

static bool find_room(const World *world, Slot slot, SpotSearch *search, Vec2 *spot)
{
    return search(world_ground(world), actor_position(world, slot), actor_at(world, slot)->radius,
                  slot, spot);
}

// Moves a body that has no room to the nearest that the search finds, or lists it as trapped.
static void displace(World *world, Slot slot, SpotSearch *search)
{
    Pushing *state = pushing_of(world);
    Vec2 spot;
    if (has_room(world, slot)) {
        TABLE_REMOVE(&state->trapped, slot);
    } else if (find_room(world, slot, search, &spot)) {
        TABLE_REMOVE(&state->trapped, slot);
        relocate(world, slot, spot);
    } else if (!TABLE_FIND(&state->trapped, slot)) {
        (void)TABLE_ADD(&state->trapped, slot);
    }
}

uint32_t world_trapped_count(const World *world)
{
    return pushing_of(world)->trapped.count;
}

static void list_bodies_near(World *world, Box bounds)
{
    SlotList *nearby = &pushing_of(world)->nearby;
    nearby->count = 0;
    bodies_in_box(world, box_grow(bounds, bodies_largest_radius(world)), nearby);
}

static void place_misplaced(World *world)
{
    Pushing *state = pushing_of(world);
    for (uint32_t i = 0; i < state->misplaced.count; i++) {
        Slot slot = actor_resolve(world, state->misplaced.items[i]);
        if (slot != NO_SLOT) {
            displace(world, slot, ground_nearest_free);
        }
    }
    state->misplaced.count = 0;
}

static int compare_movers(const void *a, const void *b)
{
    const Mover *first = a, *second = b;
    return first->root != second->root
               ? (first->root > second->root) - (first->root < second->root)
               : (first->slot > second->slot) - (first->slot < second->slot);
}

// Takes over the shifts so far, by families. Those that come of making room wait for the next time.
static void list_movers(World *world)
{
    Pushing *state = pushing_of(world);
    for (uint32_t i = 0; i < state->jumpers.count; i++) {
        if (attachment_has_riders(world, state->jumpers.items[i].slot)) {
            attachments_update(world);
            break;
        }
    }
    state->movers.count = 0;
    for (uint32_t i = 0; i < state->ground.shifted.count; i++) {
        Slot slot = actor_resolve(world, state->ground.shifted.items[i]);
        Footprint *footprint = slot == NO_SLOT ? NULL : TABLE_FIND(&state->ground.footprints, slot);
        if (footprint) {
            Slot root = attachment_root(world, slot);
            ARRAY_PUSH(&state->movers, (Mover){root, slot, footprint->shift == SHIFT_JUMPED});
            footprint->shift = SHIFT_NONE;
        }
    }
    state->ground.shifted.count = 0;
    while (state->jumpers.count > 0) {
        TABLE_REMOVE(&state->jumpers, state->jumpers.items[state->jumpers.count - 1].slot);
    }
    if (state->movers.count > 1) {
        qsort(state->movers.items, state->movers.count, sizeof(Mover), compare_movers);
    }
}

// Afterwards, only those that still have a way to go are listed.
static void land_jumpers(World *world)
{
    Pushing *state = pushing_of(world);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->movers.count; i++) {
        Mover mover = state->movers.items[i];
        const Footprint *footprint = TABLE_GET(&state->ground.footprints, mover.slot);
        if (mover.has_jumped && actor_outline(world, mover.slot).solid) {
            list_bodies_near(world, footprint->bounds);
            for (uint32_t j = 0; j < state->nearby.count; j++) {
                displace(world, state->nearby.items[j], ground_way_out);
            }
        }
        if (footprint_is_behind(world, footprint)) {
            state->movers.items[kept++] = mover;
        }
    }
    state->movers.count = kept;
}

static void sweep_families(World *world)
{
    Pushing *state = pushing_of(world);
    const Mover *movers = state->movers.items;
    while (state->held.count > 0) {
        TABLE_REMOVE(&state->held, state->held.items[state->held.count - 1].slot);
    }
    for (uint32_t first = 0, end = 0; first < state->movers.count; first = end) {
        Slot root = movers[first].root;
        while (end < state->movers.count && movers[end].root == root) {
            end++;
        }
        if (!TABLE_FIND(&state->jumpers, root) &&
            !sweep_family(world, &state->sweeper, &movers[first], end - first)) {
            TABLE_ADD(&state->held, root)->witness = movers[first].slot;
        }
    }
}

static void make_room_once(World *world)
{
    list_movers(world);
    place_misplaced(world);
    land_jumpers(world);
    sweep_families(world);
}

// Takes a body on the ground as far toward a point as the edges let it, and anything else all the
// way. False if it is stopped or turned aside, and then the motion is what it comes to.
static bool slide_to(World *world, Slot slot, float squeeze_cm, Motion *motion)
{
    if (!body_is_on_ground(world, slot)) {
        return true;
    }
    Ball ball = {step_between(actor_position(world, slot), motion->position),
                 float_max(actor_at(world, slot)->radius - squeeze_cm, 0), slot};
    Motion slid = ground_slide(world_ground(world), ball, &pushing_of(world)->edges);
    bool is_clear = vec2_equal(slid.velocity, ball.motion.velocity);
    *motion = is_clear ? *motion : slid;
    return is_clear;
}

// Undoes the step of a family's root.
static void put_back(World *world, Held held)
{
    Pushing *state = pushing_of(world);
    const Footprint *own = TABLE_FIND(&state->ground.footprints, held.slot);
    const Footprint *footprint = own ? own : TABLE_GET(&state->ground.footprints, held.witness);
    Vec2 position = footprint_trace_back(world, footprint, held.slot);
    float heading = own ? own->heading
                        : trig_wrap_degrees(world->headings.items[held.slot] -
                                            footprint_turn(world, footprint));
    Motion back = {.position = position};
    if (!slide_to(world, held.slot, GROUND_SQUEEZE_CM, &back)) {
        note_jump(world, held.slot); // another family has moved in behind it
    }
    actor_place(world, held.slot, (Motion){.position = back.position}, heading);
}

static void make_room(World *world)
{
    Pushing *state = pushing_of(world);
    make_room_once(world);
    for (uint32_t i = 0; i < state->held.count; i++) {
        put_back(world, state->held.items[i]);
    }
    if (state->held.count > 0) {
        attachments_update(world);
    }
}

static void carry_riders(World *world, const Stride *strides, uint32_t count)
{
    bool has_riders = false;
    for (uint32_t i = 0; i < count; i++) {
        attachment_keep_pose(world, strides[i].slot);
        has_riders |= attachment_has_riders(world, strides[i].slot);
    }
    if (has_riders) {
        attachments_update(world);
    }
}

static void stride_together(World *world, Stride *strides, uint32_t count)
{
    Pushing *state = pushing_of(world);
    make_room(world);
    Stride *back = ARENA_NEW(&world->scratch, Stride, count);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = strides[i].slot;
        back[i] = (Stride){slot,
                           {.position = actor_position(world, slot)},
                           .heading = world->headings.items[slot]};
        slide_to(world, slot, 0, &strides[i].motion);
        actor_place(world, slot, strides[i].motion, strides[i].heading);
    }
    carry_riders(world, strides, count);
    make_room_once(world);
    for (uint32_t i = 0; i < count && state->held.count > 0; i++) {
        strides[i].is_held = TABLE_FIND(&state->held, attachment_root(world, back[i].slot)) != NULL;
        if (strides[i].is_held) {
            actor_place(world, back[i].slot, back[i].motion, back[i].heading);
        }
    }
    if (state->held.count > 0) {
        carry_riders(world, strides, count);
    }
}

// Whether it is a body with an outline, or with one among its riders.
static bool bears_outline(const World *world, Slot slot)
{
    const WorldGround *ground = ground_state(world);
    if (!body_is_on_ground(world, slot)) {
        return false;
    }
    bool bears = TABLE_FIND(&ground->footprints, slot) != NULL;
    uint32_t count = attachment_has_riders(world, slot) ? ground->footprints.count : 0;
    for (uint32_t i = 0; i < count && !bears; i++) {
        bears = ground->footprints.items[i].spared == slot;
    }
    return bears;
}

void world_take_strides(World *world, Stride *strides, uint32_t count)
{
    Stride *rest = ARENA_NEW(&world->scratch, Stride, count);
    uint32_t *places = ARENA_NEW(&world->scratch, uint32_t, count);
    uint32_t rest_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        // A body that may be held goes alone, so that nothing can move in behind it.
        if (bears_outline(world, strides[i].slot)) {
            stride_together(world, &strides[i], 1);
        } else {
            places[rest_count] = i;
            rest[rest_count++] = strides[i];
        }
    }
    stride_together(world, rest, rest_count);
    for (uint32_t i = 0; i < rest_count; i++) {
        strides[places[i]] = rest[i];
    }
}

bool world_outline_would_crush(World *world, const Outline *outline, Vec2 position, float heading)
{
    Pushing *state = pushing_of(world);
    make_room(world);
    float reach = outline_bounding_radius(outline);
    list_bodies_near(world, box_around(position, (Vec2){reach, reach}));
    uint32_t with_room = 0;
    for (uint32_t i = 0; i < state->nearby.count; i++) {
        if (has_room(world, state->nearby.items[i])) {
            state->nearby.items[with_room++] = state->nearby.items[i];
        }
    }
    const Slot unused = world->actors.count;
    ground_place(state->ground.ground, unused, outline, position, heading, NO_SLOT);
    bool crushes = false;
    for (uint32_t i = 0; i < with_room && !crushes; i++) {
        Slot slot = state->nearby.items[i];
        float farthest = 2 * actor_at(world, slot)->radius + outline->thickness;
        Vec2 spot;
        crushes =
            !has_room(world, slot) && (!find_room(world, slot, ground_way_out, &spot) ||
                                       vec2_distance(spot, actor_position(world, slot)) > farthest);
    }
    ground_remove(state->ground.ground, unused);
    return crushes;
}

// Whether it has jumped, or rides on something that has.
static bool has_jumped(const World *world, Slot slot)
{
    const Pushing *state = pushing_of(world);
    for (; state->jumpers.count > 0 && slot != NO_SLOT; slot = attachment_parent(world, slot)) {
        if (TABLE_FIND(&state->jumpers, slot)) {
            return true;
        }
    }
    return false;
}

static void outline_changed(World *world, Slot slot, uint32_t changes)
{
    Pushing *state = pushing_of(world);
    // A construction script can make a body of what already has an outline.
    if (actor_is_body(world, slot) && !TABLE_FIND(&state->outlined_bodies, slot)) {
        (void)TABLE_ADD(&state->outlined_bodies, slot);
    }
    footprint_update(world, slot, changes, has_jumped(world, slot));
}

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    changes &= CHANGE_OUTLINE | CHANGE_MOVED | CHANGE_TELEPORTED | CHANGE_ATTACHMENT;
    // Getting on a parent can turn an actor at a stroke.
    bool gets_on = changes & CHANGE_ATTACHMENT && attachment_parent(world, slot) != NO_SLOT &&
                   !glide_is_under_way(world, slot);
    if (changes & CHANGE_TELEPORTED || gets_on) {
        note_jump(world, slot);
    }
    if (changes && actor_outline(world, slot).count > 0) {
        outline_changed(world, slot, changes);
    }
    if (changes & (CHANGE_TELEPORTED | CHANGE_ATTACHMENT) && actor_is_body(world, slot)) {
        world_check_room(world, slot);
    }
}

static void forget_actor(World *world, Slot slot)
{
    Pushing *state = pushing_of(world);
    TABLE_REMOVE(&state->jumpers, slot);
    TABLE_REMOVE(&state->trapped, slot);
    TABLE_REMOVE(&state->outlined_bodies, slot);
    footprint_remove(world, slot);
}

static void settle(World *world)
{
    Pushing *state = pushing_of(world);
    for (uint32_t i = 0; i < state->outlined_bodies.count; i++) {
        const Footprint *footprint =
            TABLE_GET(&state->ground.footprints, state->outlined_bodies.items[i].slot);
        if (footprint_is_behind(world, footprint)) {
            outline_changed(world, footprint->slot, CHANGE_MOVED);
        }
    }
    make_room(world);
}

// A search for a way out is dear, so each trapped body makes one a second.
static void free_the_trapped_and_settle(World *world)
{
    Pushing *state = pushing_of(world);
    for (uint32_t i = state->trapped.count; i-- > 0;) {
        Slot slot = state->trapped.items[i].slot;
        if ((world->tick + slot) % TICKS_PER_SECOND == 0) {
            displace(world, slot, ground_way_out);
        }
    }
    settle(world);
}

static bool ground_restored(World *world, Error *error)
{
    Pushing *state = pushing_of(world);
    bool is_sound = world_ground_restore(world);
    for (uint32_t i = 0; i < state->outlined_bodies.count; i++) {
        is_sound &=
            TABLE_FIND(&state->ground.footprints, state->outlined_bodies.items[i].slot) != NULL;
    }
    return is_sound || state_refuse(error, "obstacles");
}

static void close_ground(World *world)
{
    Pushing *state = pushing_of(world);
    world_ground_close(world);
    sweeper_free(&state->sweeper);
    ARRAY_FREE(&state->edges);
    ARRAY_FREE(&state->nearby);
    ARRAY_FREE(&state->movers);
    TABLE_FREE(&state->held);
}

static const StateRule FOOTPRINT_RULES[] = {
    {RULE_LENGTHS(Footprint, position)},
    {RULE_ANGLE(Footprint, heading)},
    {RULE_LENGTHS(Footprint, bounds)},
    {RULE_WHOLE(Footprint, shift, 0, SHIFT_JUMPED)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Pushing, ground.footprints), .rules = FOOTPRINT_RULES},
    {STATE_TABLE(2, Pushing, outlined_bodies)},
    {STATE_ARRAY(3, Pushing, ground.shifted)},
    {STATE_ARRAY(4, Pushing, misplaced)},
    {STATE_TABLE(5, Pushing, jumpers)},
    {STATE_TABLE(6, Pushing, trapped), .only_for = BODY_COMPONENTS},
    {0},
};

const System GROUND_SYSTEM = {
    .id = SYSTEM_GROUND,
    .size = sizeof(Pushing),
    .fields = FIELDS,
    .close = close_ground,
    .restored = ground_restored,
    .scene_loading = world_ground_reset,
    .serves = BODY_COMPONENTS,
    .begin_play = world_check_room,
    .changed = actor_changed,
    .forget = forget_actor,
    .phases = {[PHASE_OBSTACLES] = free_the_trapped_and_settle,
               [PHASE_ATTACH] = settle,
               [PHASE_DESPAWN] = settle},
};
