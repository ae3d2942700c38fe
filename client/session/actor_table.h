// A replica's actors, by handle and by id, and what the frame in hand has done to them.

#pragma once

#include "base/slot_map.h"
#include "motion/reckoning.h"
#include "proto/codec.h"
#include "session/replica.h"

enum {
    // One for each tick from the drawn one to the newest.
    COURSES_KEPT = REPLICA_DELAY_TICKS + 1
};

typedef struct Actor {
    ReplicaActor base; // first, so that each can be cast to the other
    struct ActorDetails *details;
    uint32_t handle;
    uint32_t index; // in ActorTable.actors
    // The handle of the slot's last actor, if word that it has gone is still on its way.
    uint32_t older_in_slot;
    uint32_t notice : 28; // an index + 1 into ActorTable.notices, or 0
    uint32_t course_count : 3;
    uint32_t has_carried : 1;     // some actor may have a course that rides on it
    Course courses[COURSES_KEPT]; // the newest first
} Actor;

// What a frame has done to an actor, to be announced once all of it is in.
typedef struct Notice {
    Actor *actor; // null if it has gone again
    bool is_spawn;
    uint32_t changes;
} Notice;

typedef ARRAY(Actor *) Actors;

typedef struct ActorTable {
    Actors actors, by_handle, spare;
    SlotMap by_slot; // the handle of its newest actor
    ARRAY(Notice) notices;
} ActorTable;

static inline Actor *actor_table_at(const ActorTable *table, uint64_t handle)
{
    return handle < table->by_handle.count ? table->by_handle.items[handle] : NULL;
}

Actor *actor_table_find(const ActorTable *table, ActorId id);
// The actor that has to go before another may have this slot, or null.
Actor *actor_table_to_evict(const ActorTable *table, Slot slot);
Actor *actor_table_add(ActorTable *table, uint32_t handle, ActorId id, Tick tick);
// Both of these leave the actors' details for the caller to free first.
void actor_table_remove(ActorTable *table, Actor *actor);
void actor_table_free(ActorTable *table);
Notice *actor_table_notice(ActorTable *table, Actor *actor);
// Asks for the memory that the frame, which need not be valid, is about to touch.
void actor_table_prefetch(const ActorTable *table, const WireFrame *frame);
