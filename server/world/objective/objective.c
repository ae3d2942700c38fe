// The objective component tells bots what a level wants of them. It changes nothing in the world:
// it only shows its keys to clients, so a bot knows no more than any player could.

#include "world/actor/actor.h"
#include "world/actor/details.h"

static void show_whether_open(World *world, Slot slot)
{
    bool is_open = actor_is_active(world, slot, COMPONENT_OBJECTIVE);
    property_show(world, slot, "objective.open", value_boolean(is_open));
}

static void objective_initialize(World *world, Slot slot)
{
    const ObjectiveDef *def = &actor_def(world, slot)->objective;
    property_show(world, slot, "objective.reach", value_number(def->reach));
    property_show(world, slot, "objective.range", value_number(def->range));
    property_show(world, slot, "objective.crew", value_number(def->crew));
    property_show(world, slot, "objective.driving", value_boolean(def->driving));
    if (def->press) {
        property_show(world, slot, "objective.press", value_text(def->press));
    }
    show_whether_open(world, slot);
}

const System OBJECTIVE_SYSTEM = {
    .id = COMPONENT_OBJECTIVE,
    .serves = COMPONENT_BIT(COMPONENT_OBJECTIVE),
    .initialize = objective_initialize,
    .start = show_whether_open,
    .stop = show_whether_open,
};
