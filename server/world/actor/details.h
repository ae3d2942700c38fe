// What only some actors have: properties, tags, an owner and an outline. An actor with none of
// them has no row here.

#pragma once

#include "world/state/core.h"

// Text that is read from here is valid until the heap grows, and must be copied before it is set.

bool property_get(const World *world, Slot slot, const char *name, Value *value);
// Fails on a change of type, a limit, text that is not UTF-8, a number that is not finite, or a
// name that belongs to a component.
bool property_set(World *world, Slot slot, const char *name, Value value, Error *error);
// Shows clients one of a component's values. The name is "component.what".
void property_show(World *world, Slot slot, const char *name, Value value);

// In the order that they were first set, the shown ones among them.
uint32_t property_count(const World *world, Slot slot);
ViewProperty property_at(const World *world, Slot slot, uint32_t index);

bool actor_has_tag(const World *world, Slot slot, Symbol tag);
const Symbol *actor_tags(const World *world, Slot slot, uint32_t *count);
// For actor_set_tags() of lookup.h alone.
void details_store_tags(World *world, Slot slot, NameList tags);

PlayerId actor_owner(const World *world, Slot slot);
void actor_set_owner(World *world, Slot slot, PlayerId owner);
// Appends what the player owns, in no useful order.
void actors_owned_by(const World *world, PlayerId owner, SlotList *found);

// Its count is 0 if there is none. The points are valid until the heap grows.
Outline actor_outline(const World *world, Slot slot);
// The points are copied.
void actor_set_outline(World *world, Slot slot, Outline outline);
void actor_set_outline_solid(World *world, Slot slot, bool solid);

bool details_exist(const World *world, Slot slot);
