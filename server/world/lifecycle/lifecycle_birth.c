// The two ways into the world. A spawned actor takes all its steps at once, or in two halves.
// Placed actors take each step together, so that every one finds the others there.

#include "base/memory.h"
#include "geometry/trig.h"
#include "world/actor.h"
#include "world/attachment/attachments.h"
#include "world/details.h"
#include "world/events.h"
#include "world/lifecycle/lifecycle_state.h"
#include "world/lifecycle/lifespans.h"
#include "world/lookup.h"
#include "world/state/definitions.h"
#include "world/state/symbols.h"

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
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    const ActorDef *def = spawn->def;
    Slot slot = lifecycle_take_slot(world);
    world->effort += 5;
    uint32_t generation = actor_at(world, slot)->generation + 1;
    *actor_at(world, slot) = (Actor){
        .birth = ++lifecycle->births,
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
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    if (!lifecycle_can_make(world, family_size(spawn->def), error)) {
        return NO_SLOT;
    }
    lifecycle->nesting++;
    Slot slot = make_actor(world, spawn, NO_SYMBOL);
    step_trace(world, slot, STEP_COMPONENT_CREATED);
    step_tell_each(world, slot, STEP_COMPONENT_CREATED, spawn->def->components);
    steps_register(world, slot, STAGE_DEFERRED);
    step_take(world, slot, STEP_POST_CREATED);
    lifecycle->nesting--;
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
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    if (actor_at(world, slot)->stage != STAGE_DEFERRED) {
        return error_set(error, "this actor's spawn is not waiting to be finished");
    }
    lifecycle->nesting++;
    actor_at(world, slot)->stage = STAGE_PREPARING;

    ActorId outer = lifecycle->constructing;
    lifecycle->constructing = actor_id(world, slot);
    step_take(world, slot, STEP_CONSTRUCT);
    lifecycle->constructing = outer;

    step_take(world, slot, STEP_ON_CONSTRUCTION);
    attachment_follow_def(world, slot);
    spawn_children(world, slot);
    steps_initialize(world, slot);
    steps_begin_play(world, slot);
    lifecycle->nesting--;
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

bool actor_add_components(World *world, Slot slot, const Node *keys, Error *error)
{
    const Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    if (actor_at(world, slot)->stage != STAGE_DEFERRED &&
        lifecycle->constructing != actor_id(world, slot)) {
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
    step_tell_each(world, slot, STEP_COMPONENT_CREATED, added);
    step_tell_each(world, slot, STEP_REGISTER, added);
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
    Lifecycle *lifecycle = world->states[SYSTEM_LIFECYCLE];
    uint64_t count = 0;
    for (uint32_t i = 0; i < defs.count; i++) {
        count += family_size(defs.items[i]);
    }
    if (!lifecycle_can_make(world, count, error)) {
        return false;
    }
    lifecycle->nesting++;
    SlotList made = {0};
    for (uint32_t i = 0; i < defs.count; i++) {
        Spawn spawn = spawn_from_def(world, defs.items[i]);
        make_family(world, &spawn, section, NO_SLOT, &made);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        step_take(world, made.items[i], STEP_POST_LOAD);
        steps_register(world, made.items[i], STAGE_PREPARING);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        attachment_follow_def(world, made.items[i]);
    }
    attachments_update(world);
    for (uint32_t i = 0; i < made.count; i++) {
        steps_initialize(world, made.items[i]);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        steps_begin_play(world, made.items[i]);
    }
    SYSTEMS_CALL(loaded, world, made.items, made.count)
    ARRAY_FREE(&made);
    lifecycle->nesting--;
    return true;
}
