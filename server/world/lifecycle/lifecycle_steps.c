// The named steps of an actor's life, and who hears of each: the trace, the systems that serve the
// actor's components, and its script.

#include "world/actor.h"
#include "world/events.h"
#include "world/lifecycle/lifecycle_state.h"

const char *const STEP_NAMES[STEP_COUNT] = {
    [STEP_POST_LOAD] = "post_load",           [STEP_COMPONENT_CREATED] = "component_created",
    [STEP_PRE_REGISTER] = "pre_register",     [STEP_REGISTER] = "register",
    [STEP_POST_REGISTER] = "post_register",   [STEP_POST_CREATED] = "post_created",
    [STEP_CONSTRUCT] = "construct",           [STEP_ON_CONSTRUCTION] = "on_construction",
    [STEP_PRE_INITIALIZE] = "pre_initialize", [STEP_ACTIVATE] = "activate",
    [STEP_INITIALIZE] = "initialize",         [STEP_POST_INITIALIZE] = "post_initialize",
    [STEP_BEGIN_PLAY] = "begin_play",         [STEP_END_PLAY] = "end_play",
};

void step_trace(World *world, Slot slot, LifeStep step)
{
    if (world->options.report_lifecycle) {
        event_emit(world, EVENT_LIFECYCLE, slot, NO_SLOT, STEP_NAMES[step]);
    }
}

// Only scripts follow every step, and asking them alone keeps a plain sheep's birth cheap.
static void tell_step(World *world, Slot slot, LifeStep step, ComponentId component)
{
    if (actor_has(world, slot, COMPONENT_SCRIPT)) {
        world->systems[COMPONENT_SCRIPT]->step(world, slot, step, component);
    }
}

void step_take(World *world, Slot slot, LifeStep step)
{
    step_trace(world, slot, step);
    tell_step(world, slot, step, COMPONENT_COUNT);
}

void step_tell_each(World *world, Slot slot, LifeStep step, ComponentSet components)
{
    for (ComponentId component = 0; components >> component; component++) {
        if (components & COMPONENT_BIT(component)) {
            tell_step(world, slot, step, component);
        }
    }
}

void steps_register(World *world, Slot slot, Stage stage)
{
    ComponentSet components = actor_at(world, slot)->components;
    step_take(world, slot, STEP_PRE_REGISTER);
    actor_at(world, slot)->stage = (uint8_t)stage;
    step_trace(world, slot, STEP_REGISTER);
    SERVERS_CALL(components, 0, add, world, slot, actor_def(world, slot))
    step_tell_each(world, slot, STEP_REGISTER, components);
    step_take(world, slot, STEP_POST_REGISTER);
}

void actor_set_active(World *world, Slot slot, ComponentSet components, bool active)
{
    Actor *actor = actor_at(world, slot);
    ComponentSet changing =
        components & actor->components & (active ? ~actor->active : actor->active);
    if (actor->stage < STAGE_PREPARING || !changing) {
        return;
    }
    if (active) {
        step_trace(world, slot, STEP_ACTIVATE);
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

void steps_initialize(World *world, Slot slot)
{
    ComponentSet components = actor_at(world, slot)->components;
    step_take(world, slot, STEP_PRE_INITIALIZE);
    if (!components) {
        step_trace(world, slot, STEP_ACTIVATE);
    }
    actor_set_active(world, slot, components & ~actor_def(world, slot)->inactive, true);
    step_trace(world, slot, STEP_INITIALIZE);
    SERVERS_CALL(components, 0, initialize, world, slot)
    step_tell_each(world, slot, STEP_INITIALIZE, components);
    step_take(world, slot, STEP_POST_INITIALIZE);
}

void steps_begin_play(World *world, Slot slot)
{
    if (actor_at(world, slot)->doom) {
        return;
    }
    actor_at(world, slot)->stage = STAGE_PLAYING;
    step_trace(world, slot, STEP_BEGIN_PLAY);
    if (world->options.report_spawns) {
        event_emit(world, EVENT_SPAWN, slot, NO_SLOT, NULL);
    }
    actor_note_change(world, slot, CHANGE_SPAWNED);
    SERVERS_CALL(actor_at(world, slot)->components, 0, begin_play, world, slot)
    tell_step(world, slot, STEP_BEGIN_PLAY, COMPONENT_COUNT);
}
