// Runs actions, alone or as lists that take time. The verbs themselves belong to the systems.
//
// An action can do anything, scripts included, so callers hold no pointer into a table across one.

#pragma once

#include "world/state/core.h"

struct ActionContext {
    ActorId subject; // whom it applies to if it names nobody; may be NO_ACTOR
    ActorId holder;  // whose list it is in: the trigger, the point; may be NO_ACTOR
    // The list is the subject's own. It has one at a time, and a `go_next` for it ends it.
    bool is_own;
};

// These numbers go into saves: add to the end.
typedef enum ListId {
    LIST_LONE_ACTION, // one that was made while the world ran; the others are in an ActorDef
    LIST_TRIGGER_TASKS,
    LIST_POINT_ACTIONS,
    LIST_ROUTE_BEGIN,
    LIST_ID_COUNT,
} ListId;

// Starts one of a definition's lists. What has no delay runs now.
void actions_start(World *world, const ActorDef *def, ListId list, ActionContext context);

// Ends an actor's own list.
void actions_cancel(World *world, Slot slot);

// Checks one action's keys and does it, now or after its delay. `subject` may be NO_SLOT.
bool action_do(World *world, const Node *keys, Slot subject, Error *error);

// Whether one more action may be started from inside those that are running.
bool actions_can_nest(const World *world);

// Such an action applies to no actor.
bool action_is_of_the_world(const Action *action, ActorId subject);
// Appends each actor once, in order of birth, however many of the action's keys name it.
void action_find_targets(World *world, const Action *action, ActorId subject, SlotList *targets);
