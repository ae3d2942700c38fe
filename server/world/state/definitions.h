// Lets state refer to read-only descriptions by number.
//
// Most are the scene's. The rest are made while the world runs, from a script's or an admin's
// keys: state holds those keys as text, and they are bound again on restoring. A made definition
// lasts while something holds it, and at least to the end of the tick.

#pragma once

#include "world/state/core.h"

// Valid for as long as the actor exists.
const ActorDef *actor_def(const World *world, Slot slot);

const ActorDef *definition_actor(const World *world, DefId id);
const Action *definition_action(const World *world, DefId id);

// `keys` go over those of `base`, or if that is null of the kind that they name. The same keys give
// the same definition. The nodes are needed only for the call.
const ActorDef *definition_make_actor(World *world, const ActorDef *base, const Node *keys,
                                      Error *error);
bool definition_make_action(World *world, const Node *keys, DefId *id, Error *error);

// For an id from a save. Holds are counted afresh on restoring, so each holder takes its own again.
bool definition_is_actor(const World *world, DefId id);
bool definition_is_action(const World *world, DefId id);

void definition_hold(World *world, DefId id);
void definition_release(World *world, DefId id);
