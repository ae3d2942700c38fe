// Runs actions, alone or as lists that take time. The verbs themselves belong to the systems.
//
// An action can do anything, scripts included, so callers hold no pointer into a table across one.

#pragma once

#include "world/core.h"

struct ActionContext {
    ActorId subject; // whom it applies to if it names nobody; may be NO_ACTOR
    ActorId holder;  // whose list it is in: the trigger, the point; may be NO_ACTOR
    // The list is the subject's own. It has one at a time, and a `go_next` for it ends it.
    bool is_own;
};

// Starts a list that is a member of `def`, or of a struct within it. What has no delay runs now.
void actions_start(World *world, const ActorDef *def, const ActionList *list,
                   ActionContext context);

// Ends an actor's own list.
void actions_cancel(World *world, Slot slot);

// Checks one action's keys and does it, now or after its delay. `subject` may be NO_SLOT.
bool action_do(World *world, const Node *keys, Slot subject, Error *error);

// Whether one more action may be started from inside those that are running.
bool actions_can_nest(const World *world);
