// Actors that ride on others, keeping an offset and a heading in their parent's frame.

#pragma once

#include "world/state/core.h"

// The parent's slot, or NO_SLOT.
Slot attachment_parent(const World *world, Slot slot);
// The one at the bottom of all that it rides on, or itself. It remembers, so it is not for workers.
Slot attachment_root(const World *world, Slot slot);
bool attachment_has_riders(const World *world, Slot slot);
// Whether `other` is that actor, or rides on it at any remove.
bool attachment_carries(const World *world, Slot slot, Slot other);

// `how->to` is not read. Fails if it would make a cycle.
bool attachment_attach(World *world, Slot slot, Slot parent, const AttachDef *how, Error *error);
// It stays where it is. A child that is detached no longer goes with its parent.
void attachment_detach(World *world, Slot slot);

// Makes it one of the parent's `children`, which go when the parent does.
void attachment_adopt(World *world, Slot slot, Slot parent, const ActorDef *def);
// Applies its definition's `attach` key, if it has one.
void attachment_follow_def(World *world, Slot slot);
// It has been moved by something else: its offset becomes where it now is.
void attachment_keep_pose(World *world, Slot slot);

// Makes an actor jump, and stand.
void actor_teleport(World *world, Slot slot, Vec2 position, float heading);

// Whether an attachment or a glide moves it, so that its body must not. A change of this is told
// as CHANGE_ATTACHMENT.
bool actor_is_carried(const World *world, Slot slot);

// Whether it is a body that edges stop and push, as every one is but a rider.
bool body_is_on_ground(const World *world, Slot slot);

// Moves every rider to its place.
void attachments_update(World *world);
// Detaches those whose parent is about to be freed.
void attachments_release_orphans(World *world);

// Fills the parent and the offsets, if it has a parent.
void attachment_describe(const World *world, Slot slot, ViewDetail *detail);
