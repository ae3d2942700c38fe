// How systems, scripts and the trace hear of each step in an actor's life. It is for this folder.

#pragma once

#include "world/actor/actor.h"
#include "world/actor/events.h"

// Calls one hook of every system that serves any of `components` and none of `except`.
#define SERVERS_CALL(components, except, hook, ...)                                                \
    for (const System *const *system_ = SYSTEMS; *system_; system_++) {                            \
        if ((*system_)->hook && (*system_)->serves & (components) &&                               \
            !((*system_)->serves & (except))) {                                                    \
            (*system_)->hook(__VA_ARGS__);                                                         \
        }                                                                                          \
    }

static inline void trace_step(World *world, Slot slot, LifeStep step)
{
    if (world->options.report_lifecycle) {
        event_emit(world, EVENT_LIFECYCLE, slot, NO_SLOT, STEP_NAMES[step]);
    }
}

// Only scripts follow every step, and asking them alone keeps a plain sheep's birth cheap.
static inline void tell_step(World *world, Slot slot, LifeStep step, ComponentId component)
{
    if (actor_has(world, slot, COMPONENT_SCRIPT)) {
        world->systems[COMPONENT_SCRIPT]->step(world, slot, step, component);
    }
}

static inline void take_step(World *world, Slot slot, LifeStep step)
{
    trace_step(world, slot, step);
    tell_step(world, slot, step, COMPONENT_COUNT);
}

static inline void tell_each_component(World *world, Slot slot, LifeStep step,
                                       ComponentSet components)
{
    for (ComponentId component = 0; components >> component; component++) {
        if (components & COMPONENT_BIT(component)) {
            tell_step(world, slot, step, component);
        }
    }
}
