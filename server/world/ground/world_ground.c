// A change to an outline reaches the ground and the mesh at once. The bodies that it displaces are
// moved later, for all changes together: before steering, after riders have followed their
// parents, and as the tick ends.

#include "world/actor.h"
#include "world/attachment/attachments.h"
#include "world/details.h"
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

static void place_in_stores(World *world, Slot slot, Slot spared)
{
    WorldGround *state = ground_state(world);
    Outline outline = actor_outline(world, slot);
    Vec2 position = actor_position(world, slot);
    float heading = world->headings.items[slot];
    ground_place(state->ground, slot, &outline, position, heading, spared);
    if (outline.solid || actor_is_active(world, slot, COMPONENT_OBSTACLE)) {
        nav_place(state->nav, slot, &outline, position, heading, spared);
    } else {
        nav_remove(state->nav, slot);
    }
}

// Of all that an outline rides on, only the bottom one moves by itself and could be blocked.
static Slot carrier_of(const World *world, Slot slot)
{
    Slot root = attachment_root(world, slot);
    return root == slot ? NO_SLOT : root;
}

static void outline_changed(World *world, Slot slot, uint32_t changes)
{
    WorldGround *state = ground_state(world);
    Footprint *footprint = TABLE_FIND(&state->footprints, slot);
    if (!footprint) {
        footprint = TABLE_ADD(&state->footprints, slot);
        changes |= CHANGE_OUTLINE;
    } else if (changes != CHANGE_MOVED) {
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
    if (changes & (CHANGE_OUTLINE | CHANGE_TELEPORTED)) {
        footprint->shift = SHIFT_JUMPED;
    }
    footprint->spared = carrier_of(world, slot);
    place_in_stores(world, slot, footprint->spared);
}

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    changes &= CHANGE_OUTLINE | CHANGE_MOVED | CHANGE_TELEPORTED | CHANGE_ATTACHMENT;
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
        if (!vec2_equal(footprint->position, actor_position(world, footprint->slot)) ||
            footprint->heading != world->headings.items[footprint->slot]) {
            outline_changed(world, footprint->slot, CHANGE_MOVED);
        }
    }
    ground_make_room(world);
}

static bool ground_restored(World *world, Error *error)
{
    WorldGround *state = ground_state(world);
    make_stores(world);
    bool is_sound = true;
    for (uint32_t i = 0; is_sound && i < state->footprints.count; i++) {
        Footprint footprint = state->footprints.items[i];
        is_sound = actor_outline(world, footprint.slot).count > 0;
        if (is_sound) {
            place_in_stores(world, footprint.slot, footprint.spared);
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
    .phases = {[PHASE_OBSTACLES] = settle, [PHASE_ATTACH] = settle, [PHASE_DESPAWN] = settle},
};
