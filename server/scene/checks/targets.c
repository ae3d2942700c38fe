// Warns of actions that can do nothing, because the actor that they name lacks the component.

#include "scene/checks/checks.h"
#include "scene/keys/tables.h"
#include "scene/scene.h"

// What a verb works on, if it is not just any actor.
static ComponentId component_for(Verb verb)
{
    switch (verb) {
    case VERB_SPAWN:
        return COMPONENT_SPAWNER;
    case VERB_FIRE:
        return COMPONENT_TRIGGER;
    case VERB_CALL:
        return COMPONENT_SCRIPT;
    case VERB_RESHAPE:
        return COMPONENT_OBSTACLE;
    case VERB_GO_NEXT:
    case VERB_TELEPORT_NEXT:
    case VERB_OVERRIDE:
        return COMPONENT_ROUTE;
    default:
        return COMPONENT_COUNT;
    }
}

static void check_action(const Directory *directory, const Action *action)
{
    Problems *problems = directory->binder->problems;
    ComponentId needs = component_for(action->verb);
    if (needs == COMPONENT_COUNT) {
        return;
    }
    for (uint32_t i = 0; i < action->actors.count; i++) {
        const ActorDef *target = directory_find(directory, action->actors.items[i]);
        if (target && surely_lacks(target, needs)) {
            problems_warn(
                problems, action->place, "\"%s\" does nothing to \"%s\": it has no \"%s\"",
                VERB_NAMES[action->verb], action->actors.items[i], COMPONENT_NAMES[needs]);
        }
    }
    const ActorDef *maker =
        action->spawned_by ? directory_find(directory, action->spawned_by) : NULL;
    if (maker && maker->spawner.actor && surely_lacks(maker->spawner.actor, needs)) {
        problems_warn(problems, action->place,
                      "\"%s\" does nothing to what \"%s\" makes: that has no \"%s\"",
                      VERB_NAMES[action->verb], action->spawned_by, COMPONENT_NAMES[needs]);
    }
}

static void check_list(void *directory, ActionList actions)
{
    for (uint32_t i = 0; i < actions.count; i++) {
        check_action(directory, &actions.items[i]);
    }
}

void check_targets(const Directory *directory)
{
    scene_visit_actions(directory->binder->scene, check_list, (void *)directory);
}
