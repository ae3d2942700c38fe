// How actors and players are referred to.
//
// An actor's id is a slot and that slot's generation, so an id that outlives its actor never finds
// the slot's next tenant. The 53 bits fit a double, and so JSON, exactly.

#pragma once

#include <stdint.h>

typedef uint64_t ActorId;
typedef uint32_t Slot;
typedef uint32_t PlayerId;

enum {
    SLOT_BITS = 21
};

// Generations and players count from 1.
#define NO_ACTOR ((ActorId)0)
#define NO_PLAYER ((PlayerId)0)
#define NO_SLOT ((Slot)UINT32_MAX)

static inline ActorId id_make(Slot slot, uint32_t generation)
{
    return (ActorId)generation << SLOT_BITS | slot;
}

static inline Slot id_slot(ActorId id)
{
    return (Slot)(id & ((1U << SLOT_BITS) - 1));
}

static inline uint32_t id_generation(ActorId id)
{
    return (uint32_t)(id >> SLOT_BITS);
}
