// A spawned actor takes all its steps at once, or in two halves. Placed actors take each step
// together, so that every one finds the others there.
//
// The limits here and in removal.h make every chain of spawning and destroying come to an end.

#include "world/lifecycle/lifecycle.h"

#include "base/memory.h"
#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/attachment/attachments.h"
#include "world/lifecycle/lifespans.h"
#include "world/lifecycle/removal.h"
#include "world/lifecycle/steps.h"
#include "world/state/state.h"
#include "world/state/symbols.h"

enum {
    // An actor that spawns another as it begins play nests one call in another.
    DEEPEST_NESTING = 2 * LIMIT_NESTING,
};

const char *const STEP_NAMES[STEP_COUNT] = {
    [STEP_POST_LOAD] = "post_load",           [STEP_COMPONENT_CREATED] = "component_created",
    [STEP_PRE_REGISTER] = "pre_register",     [STEP_REGISTER] = "register",
    [STEP_POST_REGISTER] = "post_register",   [STEP_POST_CREATED] = "post_created",
    [STEP_CONSTRUCT] = "construct",           [STEP_ON_CONSTRUCTION] = "on_construction",
    [STEP_PRE_INITIALIZE] = "pre_initialize", [STEP_ACTIVATE] = "activate",
    [STEP_INITIALIZE] = "initialize",         [STEP_POST_INITIALIZE] = "post_initialize",
    [STEP_BEGIN_PLAY] = "begin_play",         [STEP_END_PLAY] = "end_play",
};

static void register_actor(World *world, Slot slot, Stage stage)
{
    ComponentSet components = actor_at(world, slot)->components;
    take_step(world, slot, STEP_PRE_REGISTER);
    actor_at(world, slot)->stage = (uint8_t)stage;
    trace_step(world, slot, STEP_REGISTER);
    SERVERS_CALL(components, 0, add, world, slot, actor_def(world, slot))
    tell_each_component(world, slot, STEP_REGISTER, components);
    take_step(world, slot, STEP_POST_REGISTER);
}

// Starts or stops whichever of the components it has.
static void set_active(World *world, Slot slot, ComponentSet components, bool active)
{
    Actor *actor = actor_at(world, slot);
    ComponentSet changing =
        components & actor->components & (active ? ~actor->active : actor->active);
    if (actor->stage < STAGE_PREPARING || !changing) {
        return;
    }
    if (active) {
        trace_step(world, slot, STEP_ACTIVATE);
    }
    for (ComponentId component = 0; component < COMPONENT_COUNT; component++) {
        const System *system = world->systems[component];
        // A script that heard of an earlier component may already have switched this one.
        if (!(changing & COMPONENT_BIT(component)) ||
            actor_is_active(world, slot, component) == active) {
            continue;
        }
        actor_at(world, slot)->active ^= COMPONENT_BIT(component);
        if (system && (active ? system->start : system->stop)) {
            (active ? system->start : system->stop)(world, slot);
        }
        if (active) {
            tell_step(world, slot, STEP_ACTIVATE, component);
        }
    }
}

static void initialize_actor(World *world, Slot slot)
{
    ComponentSet components = actor_at(world, slot)->components;
    take_step(world, slot, STEP_PRE_INITIALIZE);
    if (!components) {
        trace_step(world, slot, STEP_ACTIVATE);
    }
    set_active(world, slot, components & ~actor_def(world, slot)->inactive, true);
    trace_step(world, slot, STEP_INITIALIZE);
    SERVERS_CALL(components, 0, initialize, world, slot)
    tell_each_component(world, slot, STEP_INITIALIZE, components);
    take_step(world, slot, STEP_POST_INITIALIZE);
}

static void begin_play(World *world, Slot slot)
{
    if (actor_at(world, slot)->doom) {
        return;
    }
    actor_at(world, slot)->stage = STAGE_PLAYING;
    trace_step(world, slot, STEP_BEGIN_PLAY);
    if (world->options.report_spawns) {
        event_emit(world, EVENT_SPAWN, slot, NO_SLOT, NULL);
    }
    actor_note_change(world, slot, CHANGE_SPAWNED);
    SERVERS_CALL(actor_at(world, slot)->components, 0, begin_play, world, slot)
    tell_step(world, slot, STEP_BEGIN_PLAY, COMPONENT_COUNT);
}

uint64_t actors_born(const World *world)
{
    return world->lifecycle.births;
}

static bool can_make(const World *world, uint64_t count, Error *error)
{
    if (world->lifecycle.is_emptying) {
        return error_set(error, "nothing can be spawned now, as the actors are ending play");
    }
    if (world->lifecycle.is_closed) {
        return error_set(error,
                         "actors that end play have spawned and destroyed others %d times over",
                         MOST_REMOVAL_ROUNDS);
    }
    if (world->lifecycle.nesting >= DEEPEST_NESTING) {
        return error_set(error, "actors spawn each other more than %d deep", DEEPEST_NESTING);
    }
    if (world->actors.count - world->lifecycle.free_slots.count + count > LIMIT_ACTORS) {
        return error_set(error, "a world can hold at most %d actors", LIMIT_ACTORS);
    }
    return true;
}

static Slot take_slot(World *world)
{
    if (world->lifecycle.free_slots.count > 0) {
        return world->lifecycle.free_slots.items[--world->lifecycle.free_slots.count];
    }
    Slot slot = world->actors.count;
    ARRAY_RESIZE(&world->actors, slot + 1);
    ARRAY_RESIZE(&world->motions, slot + 1);
    ARRAY_RESIZE(&world->headings, slot + 1);
    ARRAY_RESIZE(&world->definitions, slot + 1);
    ARRAY_RESIZE(&world->pending.changes, slot + 1);
    return slot;
}

static uint64_t family_size(const ActorDef *def)
{
    uint64_t size = 1;
    for (uint32_t i = 0; i < def->children.count && size <= LIMIT_ACTORS; i++) {
        size += family_size(def->children.items[i]);
    }
    return size;
}

// A property that the actor has already stays as it is, unless `given` names it.
static void set_properties(World *world, Slot slot, const ActorDef *def, const Node *given)
{
    for (uint32_t i = 0; i < def->properties.count; i++) {
        const PropertyDef *property = &def->properties.items[i];
        Value old;
        Error error;
        bool stays = property_get(world, slot, property->name, &old) &&
                     !(given && node_get(given, property->name));
        if (!stays && !property_set(world, slot, property->name, property->value, &error)) {
            event_refuse(world, slot, def->place, error.message);
        }
    }
}

static Slot make_actor(World *world, const Spawn *spawn, Symbol section)
{
    const ActorDef *def = spawn->def;
    Slot slot = take_slot(world);
    world->effort += 5;
    assert(actor_at(world, slot)->stage == STAGE_FREE);
    uint32_t generation = actor_at(world, slot)->generation + 1;
    *actor_at(world, slot) = (Actor){
        .birth = ++world->lifecycle.births,
        .generation = generation ? generation : 1,
        .name = spawn->name,
        .kind = symbol_intern(world, def->kind),
        .section = section,
        .radius = def->radius,
        .max_speed = def->max_speed,
        .colour = def->colour,
        .components = def->components,
        .stage = STAGE_NEW,
        .look = (uint8_t)def->look,
        .hidden = def->hidden,
    };
    world->motions.items[slot] = (Motion){spawn->at, spawn->velocity};
    world->headings.items[slot] = trig_wrap_degrees(spawn->heading);
    world->definitions.items[slot] = def->id;
    definition_hold(world, def->id);
    if (def == world->scene->game.referee) {
        world->lifecycle.referee = actor_id(world, slot);
    }

    lookup_note_name(world, slot);
    actor_set_tags(world, slot, def->tags);
    actor_set_owner(world, slot, spawn->owner);
    actor_set_lifespan(world, slot, def->lifespan);
    set_properties(world, slot, def, NULL);
    return slot;
}

Spawn spawn_from_def(World *world, const ActorDef *def)
{
    bool flocks = def->components & COMPONENT_BIT(COMPONENT_FLOCK);
    return (Spawn){.def = def,
                   .name = {symbol_intern(world, def->name), 0},
                   .at = def->at,
                   .velocity = flocks ? def->velocity : (Vec2){0, 0},
                   .heading = def->heading};
}

static Spawn spawn_as_child(World *world, const ActorDef *def, Slot parent)
{
    Spawn spawn = spawn_from_def(world, def);
    float heading = world->headings.items[parent];
    spawn.at =
        vec2_add(actor_position(world, parent), vec2_rotate(def->at, trig_direction(heading)));
    spawn.heading += heading;
    spawn.owner = actor_owner(world, parent);
    return spawn;
}

Slot actor_spawn_deferred(World *world, const Spawn *spawn, Error *error)
{
    if (!can_make(world, family_size(spawn->def), error)) {
        return NO_SLOT;
    }
    world->lifecycle.nesting++;
    Slot slot = make_actor(world, spawn, NO_SYMBOL);
    trace_step(world, slot, STEP_COMPONENT_CREATED);
    tell_each_component(world, slot, STEP_COMPONENT_CREATED, spawn->def->components);
    register_actor(world, slot, STAGE_DEFERRED);
    take_step(world, slot, STEP_POST_CREATED);
    world->lifecycle.nesting--;
    return slot;
}

static void spawn_children(World *world, Slot parent)
{
    ActorList children = actor_def(world, parent)->children;
    for (uint32_t i = 0; i < children.count; i++) {
        Spawn spawn = spawn_as_child(world, children.items[i], parent);
        Error error;
        Slot child = actor_spawn_deferred(world, &spawn, &error);
        if (child == NO_SLOT) {
            event_refuse(world, parent, spawn.def->place, error.message);
            return;
        }
        attachment_adopt(world, child, parent, spawn.def);
        actor_finish_spawn(world, child, &error);
    }
}

bool actor_finish_spawn(World *world, Slot slot, Error *error)
{
    if (actor_at(world, slot)->stage != STAGE_DEFERRED) {
        return error_set(error, "this actor's spawn is not waiting to be finished");
    }
    world->lifecycle.nesting++;
    actor_at(world, slot)->stage = STAGE_PREPARING;

    ActorId outer = world->lifecycle.constructing;
    world->lifecycle.constructing = actor_id(world, slot);
    take_step(world, slot, STEP_CONSTRUCT);
    world->lifecycle.constructing = outer;

    take_step(world, slot, STEP_ON_CONSTRUCTION);
    attachment_follow_def(world, slot);
    spawn_children(world, slot);
    initialize_actor(world, slot);
    begin_play(world, slot);
    world->lifecycle.nesting--;
    return true;
}

Slot actor_spawn(World *world, const Spawn *spawn, Error *error)
{
    Slot slot = actor_spawn_deferred(world, spawn, error);
    // Its own script may have finished it already, which is no fault.
    if (slot != NO_SLOT && actor_at(world, slot)->stage == STAGE_DEFERRED) {
        actor_finish_spawn(world, slot, error);
    }
    return slot;
}

static bool can_add(const World *world, Slot slot, const Node *keys, Error *error)
{
    if (actor_at(world, slot)->stage != STAGE_DEFERRED &&
        world->lifecycle.constructing != actor_id(world, slot)) {
        return error_set(error,
                         "components can be added only in construct, or to a deferred actor");
    }
    static const char *const SETTLED[] = {"kind", "name", "at", "heading", "velocity"};
    for (size_t i = 0; i < COUNT_OF(SETTLED); i++) {
        if (node_get(keys, SETTLED[i])) {
            return error_set(error, "\"%s\" is settled as an actor is spawned, and cannot be added",
                             SETTLED[i]);
        }
    }
    if (node_get(keys, "vehicle") && actor_has(world, slot, COMPONENT_ROUTE) &&
        !actor_has(world, slot, COMPONENT_VEHICLE)) {
        return error_set(
            error, "this actor already walks its route; add the vehicle first, or both at once");
    }
    return true;
}

bool actor_add_components(World *world, Slot slot, const Node *keys, Error *error)
{
    if (!can_add(world, slot, keys, error)) {
        return false;
    }
    const ActorDef *old = actor_def(world, slot);
    const ActorDef *def = definition_make_actor(world, old, keys, error);
    if (!def) {
        return false;
    }
    definition_hold(world, def->id);
    definition_release(world, old->id);
    world->definitions.items[slot] = def->id;

    // Some defaults follow from the components. What a script has already set stays.
    Actor *actor = actor_at(world, slot);
    ComponentSet had = actor->components;
    ComponentSet added = def->components & ~had;
    actor->components |= added;
    actor->radius = def->radius;
    actor->max_speed = actor->max_speed == old->max_speed ? def->max_speed : actor->max_speed;
    actor->colour = actor->colour == old->colour ? def->colour : actor->colour;
    actor->look = actor->look == old->look ? (uint8_t)def->look : actor->look;
    actor->hidden = actor->hidden == old->hidden ? def->hidden : actor->hidden;
    set_properties(world, slot, def, node_get(keys, "properties"));
    if (node_get(keys, "tags")) {
        actor_set_tags(world, slot, def->tags);
    }
    if (node_get(keys, "lifespan")) {
        actor_set_lifespan(world, slot, def->lifespan);
    }

    SERVERS_CALL(added, had, add, world, slot, def)
    if (added & BODY_COMPONENTS && actor_outline(world, slot).count > 0) {
        actor_note_change(world, slot, CHANGE_OUTLINE); // it now moves with a body
    }
    tell_each_component(world, slot, STEP_COMPONENT_CREATED, added);
    tell_each_component(world, slot, STEP_REGISTER, added);
    return true;
}

static void make_family(World *world, const Spawn *spawn, Symbol section, Slot parent,
                        SlotList *made)
{
    Slot slot = make_actor(world, spawn, section);
    ARRAY_PUSH(made, slot);
    if (parent != NO_SLOT) {
        attachment_adopt(world, slot, parent, spawn->def);
    }
    for (uint32_t i = 0; i < spawn->def->children.count; i++) {
        Spawn child = spawn_as_child(world, spawn->def->children.items[i], slot);
        make_family(world, &child, section, slot, made);
    }
}

bool actors_load(World *world, ActorList defs, Symbol section, Error *error)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < defs.count; i++) {
        count += family_size(defs.items[i]);
    }
    if (!can_make(world, count, error)) {
        return false;
    }
    world->lifecycle.nesting++;
    SlotList made = {0};
    for (uint32_t i = 0; i < defs.count; i++) {
        Spawn spawn = spawn_from_def(world, defs.items[i]);
        make_family(world, &spawn, section, NO_SLOT, &made);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        take_step(world, made.items[i], STEP_POST_LOAD);
        register_actor(world, made.items[i], STAGE_PREPARING);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        attachment_follow_def(world, made.items[i]);
    }
    attachments_update(world);
    for (uint32_t i = 0; i < made.count; i++) {
        initialize_actor(world, made.items[i]);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        begin_play(world, made.items[i]);
    }
    SYSTEMS_CALL(loaded, world, made.items, made.count)
    ARRAY_FREE(&made);
    world->lifecycle.nesting--;
    return true;
}

static bool verb_start_or_stop(World *world, const Action *action, Slot slot,
                               const ActionContext *context, Error *error)
{
    (void)context, (void)error;
    set_active(world, slot, action->components, action->verb == VERB_START);
    return true;
}

static bool verb_destroy(World *world, const Action *action, Slot slot,
                         const ActionContext *context, Error *error)
{
    (void)action, (void)context, (void)error;
    actor_destroy(world, slot, END_DESTROYED);
    return true;
}

static bool is_free(const World *world, Slot slot)
{
    return actor_at(world, slot)->stage == STAGE_FREE;
}

static bool is_doomed(const World *world, Slot slot)
{
    return actor_at(world, slot)->doom != 0;
}

static bool lifecycle_restored(World *world, Error *error)
{
    SlotList unused = world->lifecycle.free_slots, doomed = world->lifecycle.doomed;
    uint32_t count = world->actors.count;
    Slot referee = actor_resolve(world, world->lifecycle.referee);
    if (world->lifecycle.referee != NO_ACTOR &&
        (referee == NO_SLOT || !actor_is_live(world, referee) ||
         actor_def(world, referee) != world->scene->game.referee ||
         actor_at(world, referee)->components != COMPONENT_BIT(COMPONENT_SCRIPT))) {
        return state_refuse(error, "referee's records");
    }
    return (state_lists_exactly(world, unused.items, unused.count, count, is_free) &&
            state_lists_exactly(world, doomed.items, doomed.count, count, is_doomed)) ||
           state_refuse(error, "free slots");
}

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, World, lifecycle.free_slots)},
    {STATE_ARRAY(2, World, lifecycle.doomed)},
    {STATE_VALUE(3, World, lifecycle.births)},
    {STATE_VALUE(4, World, lifecycle.referee)},
    {0},
};

const System LIFECYCLE_SYSTEM = {
    .id = SYSTEM_LIFECYCLE,
    .fields = FIELDS,
    .restored = lifecycle_restored,
    .phases[PHASE_DESPAWN] = actors_remove_doomed,
    .verbs = {[VERB_START] = verb_start_or_stop,
              [VERB_STOP] = verb_start_or_stop,
              [VERB_DESTROY] = verb_destroy},
};
