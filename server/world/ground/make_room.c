// Brings footprints up to date with their actors, so that no body changes sides of an edge.
//
// The ground is always a consistent picture, in which one thing changes at a time. An outline that
// jumps is there at once, and the bodies under it step out on their own sides. Outlines that move
// are swept one family after another, a family being an actor and all that rides on it. A family
// that would crush a body is put back where it was.

#include "geometry/trig.h"
#include "world/actor.h"
#include "world/attachment/attachments.h"
#include "world/details.h"
#include "world/flock/bodies.h"
#include "world/ground/ground_state.h"

static bool has_room(const World *world, Slot slot)
{
    float radius = actor_at(world, slot)->radius;
    return actor_is_carried(world, slot) ||
           ground_is_free(world_ground(world), actor_position(world, slot),
                          float_max(radius - GROUND_SQUEEZE_CM, radius / 2), slot);
}

void ground_check_body(World *world, Slot slot)
{
    if (!has_room(world, slot)) {
        ARRAY_PUSH(&ground_state(world)->misplaced, actor_id(world, slot));
    }
}

void ground_note_jump(World *world, Slot slot)
{
    WorldGround *state = ground_state(world);
    bool matters = TABLE_FIND(&state->footprints, slot) || attachment_has_riders(world, slot);
    if (matters && !TABLE_FIND(&state->jumpers, slot)) {
        (void)TABLE_ADD(&state->jumpers, slot);
    }
}

void ground_nudge(World *world, Slot slot, Vec2 position)
{
    Motion motion = {position, world->motions.items[slot].velocity};
    actor_place(world, slot, motion, world->headings.items[slot]);
}

// A move shorter than the body's radius need not look like a jump.
static void relocate(World *world, Slot slot, Vec2 spot)
{
    if (vec2_distance(actor_position(world, slot), spot) < actor_at(world, slot)->radius) {
        ground_note_jump(world, slot);
        ground_nudge(world, slot, spot);
    } else {
        actor_teleport(world, slot, spot, world->headings.items[slot]);
    }
}

static bool find_way_out(const World *world, Slot slot, Vec2 *spot)
{
    return ground_way_out(world_ground(world), actor_position(world, slot),
                          actor_at(world, slot)->radius, slot, spot);
}

void ground_displace(World *world, Slot slot)
{
    WorldGround *state = ground_state(world);
    Vec2 spot;
    if (has_room(world, slot)) {
        TABLE_REMOVE(&state->trapped, slot);
    } else if (find_way_out(world, slot, &spot)) {
        TABLE_REMOVE(&state->trapped, slot);
        relocate(world, slot, spot);
    } else if (!TABLE_FIND(&state->trapped, slot)) {
        (void)TABLE_ADD(&state->trapped, slot);
    }
}

static void list_bodies_near(World *world, Box bounds)
{
    SlotList *nearby = &ground_state(world)->nearby;
    nearby->count = 0;
    bodies_in_box(world, box_grow(bounds, bodies_largest_radius(world)), nearby);
}

static void place_misplaced(World *world)
{
    WorldGround *state = ground_state(world);
    for (uint32_t i = 0; i < state->misplaced.count; i++) {
        Slot slot = actor_resolve(world, state->misplaced.items[i]);
        Vec2 spot;
        if (slot != NO_SLOT && !has_room(world, slot) &&
            ground_nearest_free(state->ground, actor_position(world, slot),
                                actor_at(world, slot)->radius, slot, &spot)) {
            relocate(world, slot, spot);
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
    WorldGround *state = ground_state(world);
    for (uint32_t i = 0; i < state->jumpers.count; i++) {
        if (attachment_has_riders(world, state->jumpers.items[i].slot)) {
            attachments_update(world);
            break;
        }
    }
    state->movers.count = 0;
    for (uint32_t i = 0; i < state->shifted.count; i++) {
        Slot slot = actor_resolve(world, state->shifted.items[i]);
        Footprint *footprint = slot == NO_SLOT ? NULL : TABLE_FIND(&state->footprints, slot);
        if (footprint) {
            Slot root = attachment_root(world, slot);
            ARRAY_PUSH(&state->movers, (Mover){root, slot, footprint->shift == SHIFT_JUMPED});
            footprint->shift = SHIFT_NONE;
        }
    }
    state->shifted.count = 0;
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
    WorldGround *state = ground_state(world);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->movers.count; i++) {
        Mover mover = state->movers.items[i];
        const Footprint *footprint = TABLE_GET(&state->footprints, mover.slot);
        if (mover.has_jumped && actor_outline(world, mover.slot).solid) {
            list_bodies_near(world, footprint->bounds);
            for (uint32_t j = 0; j < state->nearby.count; j++) {
                ground_displace(world, state->nearby.items[j]);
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
    WorldGround *state = ground_state(world);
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
            !ground_sweep(world, &movers[first], end - first)) {
            TABLE_ADD(&state->held, root)->witness = movers[first].slot;
        }
    }
}

static void make_room(World *world)
{
    list_movers(world);
    place_misplaced(world);
    land_jumpers(world);
    sweep_families(world);
}

// Undoes the step of a family's root.
static void put_back(World *world, Held held)
{
    WorldGround *state = ground_state(world);
    const Footprint *own = TABLE_FIND(&state->footprints, held.slot);
    const Footprint *footprint = own ? own : TABLE_GET(&state->footprints, held.witness);
    Vec2 position = footprint_trace_back(world, footprint, held.slot);
    float heading = own ? own->heading
                        : trig_wrap_degrees(world->headings.items[held.slot] -
                                            footprint_turn(world, footprint));
    if (actor_is_body(world, held.slot) && !actor_is_carried(world, held.slot)) {
        // Another family may have moved in behind it.
        Ball ball = {step_between(actor_position(world, held.slot), position),
                     float_max(actor_at(world, held.slot)->radius - GROUND_SQUEEZE_CM, 0),
                     held.slot};
        Motion slid = ground_slide(state->ground, ball, &state->other_edges);
        if (!vec2_equal(slid.velocity, ball.motion.velocity)) {
            position = slid.position;
            ground_note_jump(world, held.slot);
        }
    }
    actor_place(world, held.slot, (Motion){.position = position}, heading);
}

void ground_make_room(World *world)
{
    WorldGround *state = ground_state(world);
    make_room(world);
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

void world_take_strides(World *world, Stride *strides, uint32_t count)
{
    WorldGround *state = ground_state(world);
    ground_make_room(world);
    Stride *back = ARENA_NEW(&world->scratch, Stride, count);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = strides[i].slot;
        back[i] = (Stride){slot,
                           {.position = actor_position(world, slot)},
                           .heading = world->headings.items[slot]};
        actor_place(world, slot, strides[i].motion, strides[i].heading);
    }
    carry_riders(world, strides, count);
    make_room(world);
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

bool world_outline_would_crush(World *world, const Outline *outline, Vec2 position, float heading)
{
    WorldGround *state = ground_state(world);
    ground_make_room(world);
    float reach = outline_bounding_radius(outline);
    list_bodies_near(world, box_around(position, (Vec2){reach, reach}));
    uint32_t with_room = 0;
    for (uint32_t i = 0; i < state->nearby.count; i++) {
        if (has_room(world, state->nearby.items[i])) {
            state->nearby.items[with_room++] = state->nearby.items[i];
        }
    }
    const Slot unused = world->actors.count;
    ground_place(state->ground, unused, outline, position, heading, NO_SLOT);
    bool crushes = false;
    for (uint32_t i = 0; i < with_room && !crushes; i++) {
        Slot slot = state->nearby.items[i];
        float farthest = 2 * actor_at(world, slot)->radius + outline->thickness;
        Vec2 spot;
        crushes =
            !has_room(world, slot) && (!find_way_out(world, slot, &spot) ||
                                       vec2_distance(spot, actor_position(world, slot)) > farthest);
    }
    ground_remove(state->ground, unused);
    return crushes;
}
