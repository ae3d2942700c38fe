// Telling the view, and the other systems, that something happened.
//
// Emitting only queues, so a system can emit from the middle of a loop over its own rows.

#pragma once

#include "world/state/core.h"

// Either slot may be NO_SLOT, and the text null. The text is copied.
void event_emit(World *world, EventType type, Slot slot, Slot other, const char *text);
// With the other actor's name as the text.
void event_emit_naming(World *world, EventType type, Slot slot, Slot other);
// Reports something that a scene, a script or an admin asked for and that could not be done.
void event_refuse(World *world, Slot slot, Place place, const char *reason);

// Hands what is queued to the systems' `event` hooks.
void events_deliver(World *world);

// Sends a call to clients. It is copied.
void event_call_clients(World *world, const Call *call, bool to_owner);
// Those who see the actor hear it; with NO_SLOT, everyone does.
void event_play_sound(World *world, Slot slot, const char *sound);
