// An outline that appears, jumps or changes shape reaches the ground and the mesh at once. One that
// moves does so when bodies make room, which is for all changes together: as actors take strides,
// before steering, after riders have followed their parents, and as the tick ends.

#include "geometry/trig.h"
#include "world/actor.h"
#include "world/attachment/attachments.h"
#include "world/details.h"
#include "world/glides.h"
#include "world/ground/ground_state.h"

const Ground *world_ground(const World *world)
{
    return ground_state(world)->ground;
}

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

static void drop_stores(WorldGround *state)
{
    if (state->ground) {
        ground_destroy(state->ground);
        nav_destroy(state->nav);
    }
}

static void make_stores(World *world)
{
    WorldGround *state = ground_state(world);
    const Scene *scene = world->scene;
    drop_stores(state);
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
    Box bounds = edge_bounds(edges->items[first]);
    for (uint32_t i = first + 1; i < edges->count; i++) {
        bounds = box_join(bounds, edge_bounds(edges->items[i]));
    }
    return bounds;
}

static void lay_down(World *world, Footprint *footprint)
{
    Edges *edges = &ground_state(world)->own_edges;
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

// Whether it has jumped, or rides on something that has.
static bool has_jumped(const World *world, Slot slot)
{
    const WorldGround *state = ground_state(world);
    for (; state->jumpers.count > 0 && slot != NO_SLOT; slot = attachment_parent(world, slot)) {
        if (TABLE_FIND(&state->jumpers, slot)) {
            return true;
        }
    }
    return false;
}

static void outline_changed(World *world, Slot slot, uint32_t changes)
{
    WorldGround *state = ground_state(world);
    Footprint *footprint = TABLE_FIND(&state->footprints, slot);
    bool jumps = !footprint || has_jumped(world, slot);
    if (!footprint) {
        footprint = TABLE_ADD(&state->footprints, slot);
    } else if (jumps || changes != CHANGE_MOVED) {
        note_opening(&state->openings, footprint->bounds);
    }
    // A construction script can make a body of what already has an outline.
    if (actor_is_body(world, slot) && !TABLE_FIND(&state->bearers, slot)) {
        (void)TABLE_ADD(&state->bearers, slot);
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

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    changes &= CHANGE_OUTLINE | CHANGE_MOVED | CHANGE_TELEPORTED | CHANGE_ATTACHMENT;
    // Getting on a parent can turn an actor at a stroke.
    bool gets_on = changes & CHANGE_ATTACHMENT && attachment_parent(world, slot) != NO_SLOT &&
                   !glide_is_under_way(world, slot);
    if (changes & CHANGE_TELEPORTED || gets_on) {
        ground_note_jump(world, slot);
    }
    if (changes && actor_outline(world, slot).count > 0) {
        outline_changed(world, slot, changes);
    }
    if (changes & (CHANGE_TELEPORTED | CHANGE_ATTACHMENT) && actor_is_body(world, slot)) {
        ground_check_body(world, slot);
    }
}

static void forget_actor(World *world, Slot slot)
{
    WorldGround *state = ground_state(world);
    TABLE_REMOVE(&state->jumpers, slot);
    TABLE_REMOVE(&state->trapped, slot);
    const Footprint *footprint = TABLE_FIND(&state->footprints, slot);
    if (footprint) {
        note_opening(&state->openings, footprint->bounds);
        TABLE_REMOVE(&state->footprints, slot);
        TABLE_REMOVE(&state->bearers, slot);
        ground_remove(state->ground, slot);
        nav_remove(state->nav, slot);
    }
}

static void settle(World *world)
{
    WorldGround *state = ground_state(world);
    for (uint32_t i = 0; i < state->bearers.count; i++) {
        const Footprint *footprint = TABLE_GET(&state->footprints, state->bearers.items[i].slot);
        if (footprint_is_behind(world, footprint)) {
            outline_changed(world, footprint->slot, CHANGE_MOVED);
        }
    }
    ground_make_room(world);
}

// A search for a way out is dear, so each trapped body makes one a second.
static void free_the_trapped_and_settle(World *world)
{
    WorldGround *state = ground_state(world);
    for (uint32_t i = state->trapped.count; i-- > 0;) {
        Slot slot = state->trapped.items[i].slot;
        if ((world->tick + slot) % TICKS_PER_SECOND == 0) {
            ground_displace(world, slot);
        }
    }
    settle(world);
}

static bool ground_restored(World *world, Error *error)
{
    WorldGround *state = ground_state(world);
    make_stores(world);
    bool is_sound = true;
    for (uint32_t i = 0; is_sound && i < state->footprints.count; i++) {
        Footprint *footprint = &state->footprints.items[i];
        if (footprint->shift == SHIFT_JUMPED) { // 0.1.0 saved where it had jumped from
            footprint->position = actor_position(world, footprint->slot);
            footprint->heading = world->headings.items[footprint->slot];
        }
        Outline outline = actor_outline(world, footprint->slot);
        is_sound = outline.count > 0;
        if (is_sound) {
            place_in_stores(world, footprint, &outline);
        }
    }
    for (uint32_t i = 0; i < state->bearers.count; i++) {
        is_sound &= TABLE_FIND(&state->footprints, state->bearers.items[i].slot) != NULL;
    }
    nav_forget_changes(state->nav);
    return is_sound || state_refuse(error, "obstacles");
}

static void close_ground(World *world)
{
    WorldGround *state = ground_state(world);
    drop_stores(state);
    ARRAY_FREE(&state->own_edges);
    ARRAY_FREE(&state->other_edges);
    ARRAY_FREE(&state->nearby);
    ARRAY_FREE(&state->movers);
    ARRAY_FREE(&state->passed_on);
    TABLE_FREE(&state->held);
    ARRAY_FREE(&state->pushes);
    ARRAY_FREE(&state->undos);
}

static const StateRule FOOTPRINT_RULES[] = {
    {RULE_LENGTHS(Footprint, position)},
    {RULE_ANGLE(Footprint, heading)},
    {RULE_LENGTHS(Footprint, bounds)},
    {RULE_WHOLE(Footprint, shift, 0, SHIFT_JUMPED)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, WorldGround, footprints), .rules = FOOTPRINT_RULES},
    {STATE_TABLE(2, WorldGround, bearers)},
    {STATE_ARRAY(3, WorldGround, shifted)},
    {STATE_ARRAY(4, WorldGround, misplaced)},
    {STATE_TABLE(5, WorldGround, jumpers)},
    {STATE_TABLE(6, WorldGround, trapped), .only_for = BODY_COMPONENTS},
    {0},
};

const System GROUND_SYSTEM = {
    .id = SYSTEM_GROUND,
    .size = sizeof(WorldGround),
    .fields = FIELDS,
    .close = close_ground,
    .restored = ground_restored,
    .scene_loading = make_stores,
    .serves = BODY_COMPONENTS,
    .begin_play = ground_check_body,
    .changed = actor_changed,
    .forget = forget_actor,
    .phases = {[PHASE_OBSTACLES] = free_the_trapped_and_settle,
               [PHASE_ATTACH] = settle,
               [PHASE_DESPAWN] = settle},
};
