// Finds actors by name, by tag and by their spawner. Each search appends, in order of birth, those
// that are registered, not deferred and not about to go. Several actors can share a name, as the
// children of one kind do.

#pragma once

#include "world/state/core.h"

void lookup_named(World *world, const char *name, SlotList *found);
void lookup_tagged(World *world, const char *tag, SlotList *found);
void lookup_spawned_by(World *world, const char *spawner, SlotList *found);

// The oldest of that name, or NO_SLOT.
Slot lookup_one(World *world, const char *name);

// For whoever gives an actor its name.
void lookup_note_name(World *world, Slot slot);
void actor_set_tags(World *world, Slot slot, NameList tags);
