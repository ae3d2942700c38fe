// The ground system from the inside, for the files of this folder.

#pragma once

#include "world/ground/box_grid.h"
#include "world/ground/world_ground.h"

typedef enum Shift {
    SHIFT_NONE,
    SHIFT_SWEPT, // it went the whole way, and pushes what it met
    SHIFT_JUMPED,
} Shift;

STATE_TYPES_BEGIN
// An actor with an outline, as it was when bodies last made room for it.
typedef struct Footprint {
    Slot slot;
    Slot spared; // what it rides on, in the end
    Vec2 position;
    float heading;
    Box bounds;
    uint32_t shift; // what it has done since
} Footprint;

typedef struct Bearer {
    Slot slot;
} Bearer;
STATE_TYPES_END

typedef ARRAY(ActorId) ActorIds;

typedef struct WorldGround {
    TABLE(Footprint) footprints;
    TABLE(Bearer) bearers; // bodies with outlines of their own, which move with no word to anyone
    ActorIds shifted;      // those whose footprints have a shift
    ActorIds misplaced;    // bodies that may be where there is no room for them

    Ground *ground;
    Nav *nav;
    Openings openings;
    Edges own_edges, other_edges;
    SlotList nearby;
} WorldGround;

static inline WorldGround *ground_state(const World *world)
{
    return world->states[SYSTEM_GROUND];
}

// Notes a body that is to be moved to free ground, unless it is on some or is being carried.
void ground_check_body(World *world, Slot slot);
// Moves bodies out of the way of the outlines that have shifted, and of all others.
void ground_make_room(World *world);
