// Seen from an outline that moves, it is the body that takes a step. So the step is slid along the
// outline's edges like any other, and however thin and fast the outline, the body stays in front.
// The push that this comes to is slid along whatever else is there, and the two slides alternate
// until they agree. If they never do, the body would be crushed. So all is worked out before
// anything moves. A body that is pushed may carry outlines, which are swept in their turn; if one
// of those would crush, the whole chain is undone.

#include "world/pushing/sweep.h"

#include "geometry/box_grid.h"
#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/attachment/attachments.h"
#include "world/attachment/glides.h"
#include "world/flock/bodies.h"

enum {
    // Enough to squeeze a body out of a wedge of 30 degrees. A sharper one grips it.
    MOST_ROUNDS = 24,
    // A push that is passed on by more bodies with outlines than this is too heavy to make.
    MOST_PASSED_ON = 64,
};

// A slide is straight, so a turn is taken in stages whose arcs are nearly so.
static const float STAGE_DEGREES = 4;
// How much a push may leave a body overlapped, beyond rounding.
static const float TOLERANCE_CM = 0.04f;

typedef struct Push {
    Slot slot;
    Vec2 to;
} Push;

// Where a body, or a footprint, was before a sweep that may yet be undone.
typedef struct Undo {
    Slot slot;
    bool is_footprint;
    Vec2 position;
    float heading;
} Undo;

// One solid outline on its way.
typedef struct Pusher {
    Slot slot;
    Outline outline;
    Vec2 pivot_from, pivot_to;
    float turn;

    // The present stage. Its edges are those at the end of it.
    Vec2 from, to, rotation;
    uint32_t first_edge, end_edge;
    Box bounds;
} Pusher;

typedef struct Sweep {
    World *world;
    Sweeper *state;
    Pusher *pushers;
    uint32_t pusher_count, stage_count;
    Box bounds; // of all that they may touch
} Sweep;

static void add_pusher(Sweep *sweep, Mover mover, Outline outline)
{
    const World *world = sweep->world;
    const Footprint *footprint = TABLE_GET(&ground_state(world)->footprints, mover.slot);
    Slot pivot = glide_is_under_way(world, mover.slot) ? mover.slot : mover.root;
    Pusher *pusher = &sweep->pushers[sweep->pusher_count++];
    *pusher = (Pusher){
        .slot = mover.slot,
        .outline = outline,
        .pivot_from = footprint_trace_back(world, footprint, pivot),
        .pivot_to = actor_position(world, pivot),
        .turn = footprint_turn(world, footprint),
        .to = footprint->position,
    };
    uint32_t stages = (uint32_t)ceilf(fabsf(pusher->turn) / STAGE_DEGREES);
    sweep->stage_count = stages > sweep->stage_count ? stages : sweep->stage_count;

    float reach = outline_bounding_radius(&outline) +
                  vec2_distance(pusher->pivot_to, actor_position(world, mover.slot));
    Box way = box_grow(box_include((Box){pusher->pivot_from, pusher->pivot_from}, pusher->pivot_to),
                       reach);
    // No point of it travels farther than this.
    float travel = vec2_distance(pusher->pivot_from, pusher->pivot_to) +
                   reach * fabsf(pusher->turn) * (float)(TRIG_PI / 180);
    Box near = box_grow(footprint->bounds, travel);
    way = (Box){box_clamp(way, near.min), box_clamp(way, near.max)};
    sweep->bounds = sweep->pusher_count == 1 ? way : box_join(sweep->bounds, way);
}

static void begin_stage(Sweep *sweep, uint32_t stage)
{
    Edges *edges = &sweep->state->own_edges;
    edges->count = 0;
    float left = 1 - (float)stage / (float)sweep->stage_count;
    for (Pusher *pusher = sweep->pushers; pusher < &sweep->pushers[sweep->pusher_count]; pusher++) {
        Vec2 goal = actor_position(sweep->world, pusher->slot);
        Vec2 arm = vec2_rotate(vec2_subtract(goal, pusher->pivot_to),
                               trig_direction(-pusher->turn * left));
        pusher->from = pusher->to;
        pusher->to = stage == sweep->stage_count
                         ? goal
                         : vec2_add(vec2_lerp(pusher->pivot_to, pusher->pivot_from, left), arm);
        pusher->rotation =
            trig_direction(pusher->outline.aligned ? pusher->turn / (float)sweep->stage_count : 0);
        pusher->first_edge = edges->count;
        outline_append_edges(&pusher->outline, pusher->to,
                             sweep->world->headings.items[pusher->slot] - pusher->turn * left,
                             edges);
        pusher->end_edge = edges->count;
        pusher->bounds = edges_bounds(edges, pusher->first_edge);
    }
}

// Whether the outline meets a ball that goes from `start` to `end` during the stage. If so, `end`
// becomes the nearest that it allows.
static bool deflect(const Sweep *sweep, const Pusher *pusher, Vec2 start, float radius, Vec2 *end)
{
    Vec2 carried =
        vec2_add(pusher->to, vec2_rotate(vec2_subtract(start, pusher->from), pusher->rotation));
    float reach = vec2_distance(carried, *end) + radius + 4;
    Box box = box_around(carried, (Vec2){reach, reach});
    if (!box_overlaps(box, pusher->bounds)) {
        return false;
    }
    // The world's wall does not move with the outline, so this slide gets a world of its own.
    Edges *near = &sweep->state->other_edges;
    near->count = 0;
    for (uint32_t i = pusher->first_edge; i < pusher->end_edge; i++) {
        Edge edge = sweep->state->own_edges.items[i];
        if (box_overlaps(box, edge_bounds(edge))) {
            ARRAY_PUSH(near, (Edge){vec2_subtract(edge.a, box.min), vec2_subtract(edge.b, box.min),
                                    edge.radius});
        }
    }
    Barriers barriers = {{2 * reach, 2 * reach}, near->items, near->count};
    Motion relative = step_between(vec2_subtract(carried, box.min), vec2_subtract(*end, box.min));
    Motion slid = edge_slide(relative, radius, &barriers);
    if (vec2_equal(slid.velocity, relative.velocity)) {
        return false;
    }
    *end = vec2_add(slid.position, box.min);
    return true;
}

static bool deflect_by_all(const Sweep *sweep, Vec2 start, float radius, Vec2 *end)
{
    bool has_met = false;
    for (uint32_t i = 0; i < sweep->pusher_count; i++) {
        has_met |= deflect(sweep, &sweep->pushers[i], start, radius, end);
    }
    return has_met;
}

static bool stands_still(const void *context, Slot owner)
{
    const Sweep *sweep = context;
    for (uint32_t i = 0; i < sweep->pusher_count; i++) {
        if (sweep->pushers[i].slot == owner) {
            return false;
        }
    }
    return true;
}

// Takes a body through the stage. False if it is crushed.
static bool push(const Sweep *sweep, Slot slot, Vec2 *position)
{
    const Vec2 start = *position;
    const float radius = actor_at(sweep->world, slot)->radius;
    const float thin =
        float_max(radius - TOLERANCE_CM - 2 * edge_slack(sweep->world->scene->size), 0);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Vec2 wanted = *position;
        if (!deflect_by_all(sweep, start, radius, &wanted)) {
            return true;
        }
        Box way = box_grow((Box){start, start}, radius + vec2_distance(start, wanted) + 2);
        Barriers others = ground_some_barriers(world_ground(sweep->world), way, slot, stands_still,
                                               sweep, &sweep->state->other_edges);
        *position = wanted = edge_slide(step_between(start, wanted), radius, &others).position;
        if (!deflect_by_all(sweep, start, thin, &wanted)) {
            return true;
        }
    }
    return false;
}

static void list_bodies(const Sweep *sweep, Slot root)
{
    World *world = sweep->world;
    Sweeper *state = sweep->state;
    state->nearby.count = state->pushes.count = 0;
    if (sweep->pusher_count > 0) {
        bodies_in_box(world, box_grow(sweep->bounds, bodies_largest_radius(world) + 1),
                      &state->nearby);
    }
    for (uint32_t i = 0; i < state->nearby.count; i++) {
        Slot slot = state->nearby.items[i];
        if (slot != root && body_is_on_ground(world, slot)) {
            ARRAY_PUSH(&state->pushes, (Push){slot, actor_position(world, slot)});
        }
    }
}

static bool plan_pushes(World *world, Sweeper *state, const Mover *movers, uint32_t count)
{
    Sweep sweep = {world, state, ARENA_NEW(&world->scratch, Pusher, count), .stage_count = 1};
    for (uint32_t i = 0; i < count; i++) {
        Outline outline = actor_outline(world, movers[i].slot);
        if (outline.solid) {
            add_pusher(&sweep, movers[i], outline);
        }
    }
    list_bodies(&sweep, movers[0].root);
    for (uint32_t stage = 1; stage <= sweep.stage_count && state->pushes.count > 0; stage++) {
        begin_stage(&sweep, stage);
        for (uint32_t i = 0; i < state->pushes.count; i++) {
            if (!push(&sweep, state->pushes.items[i].slot, &state->pushes.items[i].to)) {
                return false;
            }
        }
    }
    return true;
}

void sweep_nudge(World *world, Slot slot, Vec2 position)
{
    Motion motion = {position, world->motions.items[slot].velocity};
    actor_place(world, slot, motion, world->headings.items[slot]);
}

static bool sweep_one_family(World *world, Sweeper *state, const Mover *movers, uint32_t count)
{
    if (!plan_pushes(world, state, movers, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        Footprint *footprint = TABLE_GET(&ground_state(world)->footprints, movers[i].slot);
        ARRAY_PUSH(&state->undos,
                   (Undo){footprint->slot, true, footprint->position, footprint->heading});
        footprint_catch_up(world, footprint);
    }
    bool has_riders = false;
    for (uint32_t i = 0; i < state->pushes.count; i++) {
        Push push = state->pushes.items[i];
        Vec2 position = actor_position(world, push.slot);
        if (!vec2_equal(push.to, position)) {
            ARRAY_PUSH(&state->undos, (Undo){push.slot, .position = position});
            sweep_nudge(world, push.slot, push.to);
            has_riders |= attachment_has_riders(world, push.slot);
        }
    }
    if (has_riders) {
        attachments_update(world);
    }
    return true;
}

// Lists the outlines that a pushed body has left behind: its own, and those that ride on it.
static void list_family(World *world, Sweeper *state, Slot root)
{
    state->passed_on.count = 0;
    bool has_riders = attachment_has_riders(world, root);
    for (uint32_t i = 0; i < (has_riders ? ground_state(world)->shifted.count : 1); i++) {
        Slot slot = has_riders ? actor_resolve(world, ground_state(world)->shifted.items[i]) : root;
        const Footprint *footprint =
            slot == NO_SLOT ? NULL : TABLE_FIND(&ground_state(world)->footprints, slot);
        if (footprint && attachment_root(world, slot) == root &&
            footprint_is_behind(world, footprint)) {
            ARRAY_PUSH(&state->passed_on, (Mover){root, .slot = slot});
        }
    }
}

static void undo_all(World *world, Sweeper *state)
{
    bool has_riders = false;
    for (uint32_t i = state->undos.count; i-- > 0;) {
        Undo undo = state->undos.items[i];
        if (undo.is_footprint) {
            footprint_move(world, TABLE_GET(&ground_state(world)->footprints, undo.slot),
                           undo.position, undo.heading);
        } else {
            sweep_nudge(world, undo.slot, undo.position);
            has_riders |= attachment_has_riders(world, undo.slot);
        }
    }
    if (has_riders) {
        attachments_update(world);
    }
}

bool sweep_family(World *world, Sweeper *state, const Mover *movers, uint32_t count)
{
    assert(count > 0 && movers[0].root == movers[count - 1].root);
    state->undos.count = 0;
    bool goes = sweep_one_family(world, state, movers, count);
    for (uint32_t i = 0, passes = 0; goes && i < state->undos.count; i++) {
        if (!state->undos.items[i].is_footprint) {
            list_family(world, state, state->undos.items[i].slot);
            goes = state->passed_on.count == 0 ||
                   (++passes <= MOST_PASSED_ON &&
                    sweep_one_family(world, state, state->passed_on.items, state->passed_on.count));
        }
    }
    if (!goes) {
        undo_all(world, state);
    }
    return goes;
}

void sweeper_free(Sweeper *state)
{
    ARRAY_FREE(&state->own_edges);
    ARRAY_FREE(&state->other_edges);
    ARRAY_FREE(&state->nearby);
    ARRAY_FREE(&state->passed_on);
    ARRAY_FREE(&state->pushes);
    ARRAY_FREE(&state->undos);
}
