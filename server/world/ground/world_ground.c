#include "world/ground/world_ground.h"

#include "geometry/box_grid.h"
#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/attachment/attachments.h"

Nav *world_nav(const World *world)
{
    return ground_state(world)->nav;
}

Openings world_take_openings(World *world)
{
    WorldGround *state = ground_state(world);
    Openings taken = state->openings;
    state->openings.count = 0;
    return taken;
}

static void note_opening(Openings *openings, Box box)
{
    if (openings->count == MOST_OPENINGS) {
        box = box_join(box, openings->boxes[--openings->count]);
    }
    openings->boxes[openings->count++] = box;
}

void world_ground_close(World *world)
{
    WorldGround *state = ground_state(world);
    ground_destroy(state->ground);
    nav_destroy(state->nav);
    ARRAY_FREE(&state->edges);
}

void world_ground_reset(World *world)
{
    WorldGround *state = ground_state(world);
    const Scene *scene = world->scene;
    world_ground_close(world);
    state->ground = ground_create(scene->size, scene->walls, scene->wall_count);
    state->nav = nav_create(scene->size, scene->walls, scene->wall_count);
}

static void place_in_stores(World *world, const Footprint *footprint, const Outline *outline)
{
    WorldGround *state = ground_state(world);
    Slot slot = footprint->slot, spared = footprint->spared;
    ground_place(state->ground, slot, outline, footprint->position, footprint->heading, spared);
    if (outline->solid || actor_is_active(world, slot, COMPONENT_OBSTACLE)) {
        nav_place(state->nav, slot, outline, footprint->position, footprint->heading, spared);
    } else {
        nav_remove(state->nav, slot);
    }
}

Box edges_bounds(const Edges *edges, uint32_t first)
{
    assert(first < edges->count);
    Box bounds = edge_bounds(edges->items[first]);
    for (uint32_t i = first + 1; i < edges->count; i++) {
        bounds = box_join(bounds, edge_bounds(edges->items[i]));
    }
    return bounds;
}

static void lay_down(World *world, Footprint *footprint)
{
    Edges *edges = &ground_state(world)->edges;
    Outline outline = actor_outline(world, footprint->slot);
    edges->count = 0;
    outline_append_edges(&outline, footprint->position, footprint->heading, edges);
    footprint->bounds = edges_bounds(edges, 0);
    place_in_stores(world, footprint, &outline);
}

void footprint_move(World *world, Footprint *footprint, Vec2 position, float heading)
{
    footprint->position = position;
    footprint->heading = heading;
    lay_down(world, footprint);
}

void footprint_catch_up(World *world, Footprint *footprint)
{
    footprint_move(world, footprint, actor_position(world, footprint->slot),
                   world->headings.items[footprint->slot]);
}

bool footprint_is_behind(const World *world, const Footprint *footprint)
{
    return !vec2_equal(footprint->position, actor_position(world, footprint->slot)) ||
           footprint->heading != world->headings.items[footprint->slot];
}

float footprint_turn(const World *world, const Footprint *footprint)
{
    return trig_wrap_degrees(world->headings.items[footprint->slot] - footprint->heading);
}

Vec2 footprint_trace_back(const World *world, const Footprint *footprint, Slot other)
{
    Vec2 arm = vec2_subtract(actor_position(world, other), actor_position(world, footprint->slot));
    return vec2_add(footprint->position,
                    vec2_unrotate(arm, trig_direction(footprint_turn(world, footprint))));
}

// Of all that an outline rides on, only the bottom one moves by itself and could be blocked.
static Slot carrier_of(const World *world, Slot slot)
{
    Slot root = attachment_root(world, slot);
    return root == slot ? NO_SLOT : root;
}

void footprint_update(World *world, Slot slot, uint32_t changes, bool has_jumped)
{
    WorldGround *state = ground_state(world);
    Footprint *footprint = TABLE_FIND(&state->footprints, slot);
    bool jumps = !footprint || has_jumped;
    if (!footprint) {
        footprint = TABLE_ADD(&state->footprints, slot);
    } else if (jumps || changes != CHANGE_MOVED) {
        note_opening(&state->openings, footprint->bounds);
    }
    if (footprint->shift == SHIFT_NONE) {
        footprint->shift = SHIFT_SWEPT;
        ARRAY_PUSH(&state->shifted, actor_id(world, slot));
    }
    if (jumps || changes & CHANGE_OUTLINE) {
        footprint->shift = SHIFT_JUMPED;
    }
    Slot spared_before = footprint->spared;
    footprint->spared = carrier_of(world, slot);
    if (jumps) {
        footprint_catch_up(world, footprint);
    } else if (changes & CHANGE_OUTLINE || footprint->spared != spared_before) {
        lay_down(world, footprint);
    }
}

void footprint_remove(World *world, Slot slot)
{
    WorldGround *state = ground_state(world);
    const Footprint *footprint = TABLE_FIND(&state->footprints, slot);
    if (footprint) {
        note_opening(&state->openings, footprint->bounds);
        TABLE_REMOVE(&state->footprints, slot);
        ground_remove(state->ground, slot);
        nav_remove(state->nav, slot);
    }
}

bool world_ground_restore(World *world)
{
    WorldGround *state = ground_state(world);
    world_ground_reset(world);
    for (uint32_t i = 0; i < state->footprints.count; i++) {
        Footprint *footprint = &state->footprints.items[i];
        if (footprint->shift == SHIFT_JUMPED) { // 0.1.0 saved where it had jumped from
            footprint->position = actor_position(world, footprint->slot);
            footprint->heading = world->headings.items[footprint->slot];
        }
        Outline outline = actor_outline(world, footprint->slot);
        if (outline.count == 0) {
            return false;
        }
        place_in_stores(world, footprint, &outline);
    }
    nav_forget_changes(state->nav);
    return true;
}
