// Moves bodies out of the way of outlines.
//
// Seen from an outline that moves, it is the body that takes a step. So the step is slid along the
// outline's edges like any other, and however thin and fast the outline, the body stays in front.
// The push that this comes to is then slid along whatever stands still. A body that is still
// overlapped after that, or that an outline has landed on, goes to the nearest free spot.

#include "common/trig.h"
#include "world/actor.h"
#include "world/details.h"
#include "world/flock/bodies.h"
#include "world/ground/ground_state.h"

// How far a body may overlap an outline and still count as having room: a little more than a
// walker does in the tightest door that a path leads through.
static const float SQUEEZE_CM = PATH_SQUEEZE_CM + 0.15f;

static bool has_room(const World *world, Slot slot)
{
    float radius = actor_at(world, slot)->radius;
    return actor_is_carried(world, slot) ||
           ground_is_free(world_ground(world), actor_position(world, slot),
                          float_max(radius - SQUEEZE_CM, radius / 2), slot);
}

void ground_check_body(World *world, Slot slot)
{
    if (!has_room(world, slot)) {
        ARRAY_PUSH(&ground_state(world)->misplaced, actor_id(world, slot));
    }
}

static void nudge(World *world, Slot slot, Vec2 position)
{
    Motion motion = {position, world->motions.items[slot].velocity};
    actor_place(world, slot, motion, world->headings.items[slot]);
}

static Motion step_between(Vec2 from, Vec2 to)
{
    return (Motion){from, vec2_scale(vec2_subtract(to, from), TICKS_PER_SECOND)};
}

static bool stands_still(const void *context, Slot owner)
{
    const WorldGround *state = context;
    return TABLE_GET(&state->footprints, owner)->shift != SHIFT_SWEPT;
}

// `carried` is where the body would be if it had moved along with the outline.
static void push_body(World *world, Slot slot, Vec2 carried)
{
    WorldGround *state = ground_state(world);
    Vec2 position = actor_position(world, slot);
    float radius = actor_at(world, slot)->radius;
    Barriers own = {world->scene->size, state->own_edges.items, state->own_edges.count};
    Motion relative = step_between(actor_keep_in_world(world, slot, carried), position);
    Motion slid = edge_slide(relative, radius, &own);
    if (vec2_equal(slid.velocity, relative.velocity)) {
        return;
    }
    Box way = box_grow(box_include((Box){position, position}, slid.position),
                       radius + vec2_distance(position, slid.position) + 2);
    Barriers others =
        ground_some_barriers(state->ground, way, slot, stands_still, state, &state->other_edges);
    Vec2 end = edge_slide(step_between(position, slid.position), radius, &others).position;
    if (vec2_distance(end, slid.position) < radius) {
        nudge(world, slot, end);
    } else { // it is crushed, and the outline may already have passed over it
        actor_teleport(world, slot, end, world->headings.items[slot]);
    }
}

// Lists the outline's edges as they are now, and the bodies that it may have met.
static Box survey(World *world, const Footprint *footprint, const Outline *outline)
{
    WorldGround *state = ground_state(world);
    state->own_edges.count = state->nearby.count = 0;
    outline_append_edges(outline, actor_position(world, footprint->slot),
                         world->headings.items[footprint->slot], &state->own_edges);
    Box bounds = edge_bounds(state->own_edges.items[0]);
    for (uint32_t i = 1; i < state->own_edges.count; i++) {
        bounds = box_join(bounds, edge_bounds(state->own_edges.items[i]));
    }
    if (outline->solid) {
        Box swept = footprint->shift == SHIFT_SWEPT ? box_join(bounds, footprint->bounds) : bounds;
        bodies_in_box(world, box_grow(swept, bodies_largest_radius(world)), &state->nearby);
    }
    return bounds;
}

static void sweep(World *world, Footprint *footprint)
{
    WorldGround *state = ground_state(world);
    Outline outline = actor_outline(world, footprint->slot);
    Box bounds = survey(world, footprint, &outline);
    Vec2 position = actor_position(world, footprint->slot);
    float heading = world->headings.items[footprint->slot];
    Vec2 turn = trig_direction(outline.aligned ? heading - footprint->heading : 0);
    for (uint32_t i = 0; i < state->nearby.count; i++) {
        Slot slot = state->nearby.items[i];
        if (slot == footprint->slot || slot == footprint->spared || actor_is_carried(world, slot)) {
            continue;
        }
        if (footprint->shift == SHIFT_SWEPT) {
            Vec2 offset = vec2_subtract(actor_position(world, slot), footprint->position);
            push_body(world, slot, vec2_add(position, vec2_rotate(offset, turn)));
        }
        ground_check_body(world, slot);
    }
    footprint->position = position;
    footprint->heading = heading;
    footprint->bounds = bounds;
}

// A move shorter than the body's radius takes it across nothing, so it need not look like a jump.
static void find_room(World *world, Slot slot)
{
    Vec2 position = actor_position(world, slot), spot;
    float radius = actor_at(world, slot)->radius;
    if (!ground_nearest_free(world_ground(world), position, radius, slot, &spot)) {
        return;
    }
    if (vec2_distance(position, spot) < radius) {
        nudge(world, slot, spot);
    } else {
        actor_teleport(world, slot, spot, world->headings.items[slot]);
    }
}

// Null if the actor has gone.
static Footprint *footprint_of(const World *world, ActorId id)
{
    Slot slot = actor_resolve(world, id);
    return slot == NO_SLOT ? NULL : TABLE_FIND(&ground_state(world)->footprints, slot);
}

void ground_make_room(World *world)
{
    // A body that is pushed may have an outline of its own, which joins the list. None joins twice.
    WorldGround *state = ground_state(world);
    for (uint32_t i = 0; i < state->shifted.count; i++) {
        Footprint *footprint = footprint_of(world, state->shifted.items[i]);
        if (footprint) {
            sweep(world, footprint);
        }
    }
    for (; state->shifted.count > 0; state->shifted.count--) {
        Footprint *footprint = footprint_of(world, state->shifted.items[state->shifted.count - 1]);
        if (footprint) {
            footprint->shift = SHIFT_NONE;
        }
    }
    for (uint32_t i = 0; i < state->misplaced.count; i++) {
        Slot slot = actor_resolve(world, state->misplaced.items[i]);
        if (slot != NO_SLOT && !has_room(world, slot)) {
            find_room(world, slot);
        }
    }
    state->misplaced.count = 0;
}
