// Actors' properties and outlines, the names that they use, and the parcels that bring large ones.

#pragma once

#include "base/int_map.h"
#include "session/actor_table.h"

// What only some actors have. It owns its texts and points.
typedef struct ActorDetails {
    ARRAY(Property) properties;
    Outline outline;
    float outline_radius;
} ActorDetails;

typedef struct HeldParcel {
    uint64_t number;
    Bytes packed; // its Details
} HeldParcel;

typedef struct KnownName {
    char *text;
    uint32_t number;
    bool is_kind; // appearances point to its text, so it is never forgotten
} KnownName;

typedef struct DetailStore {
    Actors outlined;
    IntMap name_indices;
    ARRAY(KnownName) names;
    IntMap parcel_indices; // by handle
    ARRAY(HeldParcel) parcels;
} DetailStore;

// Null if there is no such name. The text lasts as long as the store.
const char *details_kind(DetailStore *store, uint32_t number);
void details_drop(DetailStore *store, Actor *actor);
void details_free(DetailStore *store);

// These return false if the message breaks the protocol. `changes` gains ReplicaChange bits.
bool details_learn_names(DetailStore *store, WireName *const *names, size_t count);
bool details_hold_parcel(DetailStore *store, const WireParcel *parcel);
bool details_apply(DetailStore *store, Actor *actor, const WireDetails *details, Arena *arena,
                   uint32_t *changes);
