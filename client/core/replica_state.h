// What is behind replica.h, and how a session writes to it.

#pragma once

#include "common/int_map.h"
#include "common/reckoning.h"
#include "common/slot_map.h"
#include "core/replica.h"
#include "proto/codec.h"

enum {
    // One for each tick from the drawn one to the newest.
    COURSES_KEPT = REPLICA_DELAY_TICKS + 1
};

// What only some actors have. It owns its texts and points.
typedef struct ActorDetails {
    ARRAY(Property) properties;
    Outline outline;
    float outline_radius;
} ActorDetails;

typedef struct Actor {
    ReplicaActor face; // first, so that each can be cast to the other
    ActorDetails *details;
    uint32_t handle;
    uint32_t index; // in Replica.actors
    // The handle of the slot's last tenant, if word that it has gone is still on its way.
    uint32_t older_in_slot;
    uint32_t notice : 28; // an index + 1 into Replica.notices, or 0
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

typedef struct HeldParcel {
    uint64_t number;
    Bytes packed; // its Details
} HeldParcel;

typedef ARRAY(Actor *) Actors;

typedef struct KnownName {
    char *text;
    uint32_t number;
    bool is_kind; // appearances point to its text, so it is never forgotten
} KnownName;

struct Replica {
    ReplicaEvents events;
    ReplicaWorld world;
    ARRAY(WallChunk) walls;
    Arena scene_arena;
    int32_t position_step, velocity_step;

    Actors actors, by_handle, outlined, spare;
    SlotMap by_slot; // the handle of its newest tenant
    ARRAY(Notice) notices;

    Appearance palette[WIRE_PALETTE_SIZE]; // with no kind where a place is empty
    IntMap name_indices;
    ARRAY(KnownName) names;
    IntMap parcel_indices; // by handle
    ARRAY(HeldParcel) parcels;
};

// replica.c
Replica replica_create(ReplicaEvents events);
void replica_free(Replica *replica);
static inline Actor *replica_at(const Replica *replica, uint64_t handle)
{
    return handle < replica->by_handle.count ? replica->by_handle.items[handle] : NULL;
}
Actor *replica_add(Replica *replica, uint32_t handle, ActorId id);
void replica_remove(Replica *replica, Actor *actor, Departure reason);
Notice *replica_notice(Replica *replica, Actor *actor);

// replica_prefetch.c
void replica_prefetch(const Replica *replica, const WireFrame *frame);

// replica_motion.c
// Gives the actor a new course, for the caller to fill in: one that is made apart and then copied
// stalls the processor. `parent` is a handle for a ride, and otherwise 0.
Course *replica_begin_course(Replica *replica, Actor *actor, Tick tick, CourseType type,
                             bool jumped, uint32_t parent);
// Turns the courses that ride on the actor into courses of their own, along the same way.
void replica_let_off_riders(Replica *replica, const Actor *parent);

// These return false if the message breaks the protocol. The replica is still fit to read.

// replica_frames.c
bool replica_apply_frame(Replica *replica, const WireFrame *frame, Arena *arena);
bool replica_apply_call(const Replica *replica, const WireCall *wire, bool reliable, Arena *arena);

// replica_details.c
// As replica_name(), and the text then lasts as long as the replica.
const char *replica_kind(Replica *replica, uint32_t number);
bool replica_learn_names(Replica *replica, WireName *const *names, size_t count);
// Null if there is no such name.
const char *replica_name(const Replica *replica, uint32_t number);
bool replica_apply_details(Replica *replica, const WireDetails *details, Arena *arena);
bool replica_hold_parcel(Replica *replica, const WireParcel *parcel);
void replica_drop_details(Replica *replica, Actor *actor);

// replica_scene.c
bool replica_apply_scene(Replica *replica, const WireScene *scene);
bool replica_apply_wall_chunk(Replica *replica, const WireWallChunk *wire);
bool replica_apply_standing(Replica *replica, const WireStanding *wire);
