// The actors that one client has, or is about to have, and what it is still owed about each.
//
// What is owed is a set of bits and never a queue of values: whatever is sent is read afresh, so a
// loss or a short budget costs no memory, and the newest value is the one that arrives.
//
// A thousand clients' worth of this does not stay in the cache from tick to tick, so it is small.

#pragma once

#include "base/int_map.h"
#include "base/slot_map.h"
#include "replication/names.h"
#include "replication/palette.h"

// An index into Knowledge.actors, and the actor's name on the wire.
typedef uint32_t Handle;
#define NO_HANDLE ((Handle)SLOT_MAP_ABSENT)
typedef ARRAY(Handle) Handles;

typedef enum Owed {
    OWED_COURSE = 1 << 0,
    OWED_JUMP = 1 << 1,
    OWED_SPAWN = 1 << 2, // or, once the client has the actor, its new appearance
    OWED_OUTLINE = 1 << 3,
    OWED_PROPERTIES = 1 << 4,
    OWED_PARCEL = 1 << 5, // the word to open it
    OWED_DESPAWN = 1 << 6,
} Owed;

typedef struct Known {
    Slot slot : SLOT_BITS;
    uint32_t departure : 3;
    uint32_t owed : 8;
    uint32_t generation;   // 0 while the handle is free
    uint32_t owed_since;   // the low bits of a time
    uint32_t details : 24; // an index + 1 into Knowledge.details, or 0
    uint32_t relevant : 1;
    uint32_t retired : 1;       // it has left, and the handle waits for the client to say so
    uint32_t announced : 1;     // a spawn has been sent
    uint32_t announced_now : 1; // in the frame being written
    uint32_t confirmed : 1;     // and acknowledged
    uint32_t owned : 1;
} Known;

// For an actor with properties or an outline. Times are as Turn.now.
typedef struct KnownDetails {
    Tick properties_acknowledged; // the client has them as of then; 0 if it needs them all
    Tick properties_since;        // those sent before this were for another owner
    uint64_t parcel;              // the number of one that has not been opened, or 0
    Tick parcel_sent;
    bool parcel_has_properties;
} KnownDetails;

// In Knowledge.names: the client has the name. Any other value tells which frame last held it.
#define NAME_CONFIRMED 0U

typedef struct Knowledge {
    ARRAY(Known) actors;
    ARRAY(uint32_t) slots; // for each of those, its slot + 1, or 0 once it has retired
    ARRAY(KnownDetails) details;
    ARRAY(uint32_t) free_details;
    ARRAY(Handle) free_handles;
    ARRAY(uint64_t) owing; // a bit for each handle that may be owed something
    SlotMap by_slot;       // the handles that have not retired
    Names names;
    Palette palette;
} Knowledge;

static inline Handle knowledge_find(const Knowledge *knowledge, Slot slot)
{
    return slot_map_get(&knowledge->by_slot, slot);
}

static inline void knowledge_owe(Knowledge *knowledge, Handle handle, uint32_t owed, Tick now)
{
    Known *known = &knowledge->actors.items[handle];
    known->owed_since = known->owed ? known->owed_since : (uint32_t)now;
    known->owed |= owed;
    knowledge->owing.items[handle / 64] |= (uint64_t)(owed != 0) << handle % 64;
}

static inline bool knowledge_may_owe(const Knowledge *knowledge, Handle handle)
{
    return knowledge->owing.items[handle / 64] >> handle % 64 & 1;
}

Knowledge knowledge_create(void);
void knowledge_free(Knowledge *knowledge);

// Makes room for so many actors in all.
void knowledge_reserve(Knowledge *knowledge, uint32_t count);
// The actor is owed its spawn.
Handle knowledge_add(Knowledge *knowledge, Slot slot, uint32_t generation, Tick now);
// The actor is owed its despawn, if the client may have it.
void knowledge_retire(Knowledge *knowledge, Handle handle, Tick now);
// Good until the next call.
KnownDetails *knowledge_details(Knowledge *knowledge, Handle handle);

// What a frame said about the handle has arrived, or has not. Frames are settled in order, and a
// despawn is the last word on a handle, so these never speak of its next actor.
void knowledge_confirm(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_at);
void knowledge_lose(Knowledge *knowledge, Handle handle, uint32_t sent, Tick now);
