// The actors that one client has, or is about to have, and what it is still owed about each.
//
// What is owed is a set of bits and never a queue of values: whatever is sent is read afresh, so a
// loss or a short budget costs no memory, and the newest value is the one that arrives.

#pragma once

#include <stdbool.h>

#include "common/array.h"
#include "common/ids.h"
#include "common/int_map.h"
#include "common/units.h"

// An index into Knowledge.actors, and the actor's name on the wire.
typedef uint32_t Handle;
#define NO_HANDLE ((Handle)INT_MAP_ABSENT)

typedef enum Owed {
    OWED_COURSE = 1 << 0,
    OWED_JUMP = 1 << 1,
    OWED_SPAWN = 1 << 2, // or, once the client has the actor, its new appearance
    OWED_OUTLINE = 1 << 3,
    OWED_PROPERTIES = 1 << 4,
    OWED_PARCEL = 1 << 5, // the word to open it
    OWED_DESPAWN = 1 << 6,
} Owed;

// Times are beats.
typedef struct Known {
    Slot slot;
    uint32_t generation; // 0 while the handle is free
    uint8_t owed;
    uint8_t departure;
    bool relevant : 1;
    bool retired : 1;   // it has left, and the handle waits for the client to say that it knows
    bool announced : 1; // a spawn has been sent
    bool confirmed : 1; // and acknowledged
    bool owned : 1;
    bool parcel_has_properties : 1;
    uint32_t owed_since;          // the low bits
    uint64_t announced_in;        // a frame's sequence
    Tick since;                   // frames from before this speak of the handle's last actor
    Tick properties_acknowledged; // the client has them as of then; 0 if it needs them all
    Tick properties_since;        // those sent before this were for another owner
    uint64_t parcel;              // the number of one that has not been opened, or 0
    Tick parcel_sent;
} Known;

typedef struct Knowledge {
    ARRAY(Known) actors;
    ARRAY(Handle) free_handles;
    IntMap by_slot;        // of those that have not retired
    ARRAY(uint64_t) owing; // a bit for each handle that may be owed something
} Knowledge;

static inline Handle knowledge_find(const Knowledge *knowledge, Slot slot)
{
    return int_map_get(&knowledge->by_slot, slot);
}

static inline void knowledge_owe(Knowledge *knowledge, Handle handle, uint32_t owed, Tick beat)
{
    Known *known = &knowledge->actors.items[handle];
    known->owed_since = known->owed ? known->owed_since : (uint32_t)beat;
    known->owed |= owed;
    knowledge->owing.items[handle / 64] |= (uint64_t)(owed != 0) << handle % 64;
}

// The actor is owed its spawn.
Handle knowledge_add(Knowledge *knowledge, Slot slot, uint32_t generation, Tick beat);
// The actor is owed its despawn, if the client may have it.
void knowledge_retire(Knowledge *knowledge, Handle handle, Tick beat);

// What a frame of that beat said about the handle has arrived, or has not.
void knowledge_confirm(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_beat);
void knowledge_lose(Knowledge *knowledge, Handle handle, uint32_t sent, Tick sent_beat, Tick beat);

void knowledge_free(Knowledge *knowledge);
