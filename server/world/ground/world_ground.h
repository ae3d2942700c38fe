// The world's own Ground and Nav, kept in step with the outlines of its actors.

#pragma once

#include "nav/nav.h"
#include "world/ground/ground.h"
#include "world/state/core.h"

// How much thinner a body on a path may make itself, so that it fits wherever the path leads.
#define PATH_SQUEEZE_CM (NAV_MARGIN_CM + 0.15f)

enum {
    MOST_OPENINGS = 16
};

// Places where a way may have opened, since an outline went, jumped, changed shape or ended a
// glide. When there are too many, the last covers the rest.
typedef struct Openings {
    Box boxes[MOST_OPENINGS];
    uint32_t count;
} Openings;

typedef enum Shift {
    SHIFT_NONE,
    SHIFT_SWEPT, // it went the whole way, and pushes what it met
    SHIFT_JUMPED,
} Shift;

STATE_TYPES_BEGIN
// An actor with an outline, where the ground and the mesh have it.
typedef struct Footprint {
    Slot slot;
    Slot spared; // what it rides on, in the end
    Vec2 position;
    float heading;
    Box bounds;
    uint32_t shift; // what it has done since
} Footprint;
STATE_TYPES_END

// This comes first in the state of SYSTEM_GROUND, whose hooks are in pushing.c.
typedef struct WorldGround {
    TABLE(Footprint) footprints;
    ARRAY(ActorId) shifted; // those whose footprints have a shift

    Ground *ground;
    Nav *nav;
    Openings openings;
    Edges edges;
} WorldGround;

static inline WorldGround *ground_state(const World *world)
{
    return world->states[SYSTEM_GROUND];
}

static inline const Ground *world_ground(const World *world)
{
    return ground_state(world)->ground;
}

// Those since the last call. They are not saved, so take them before a tick ends.
Openings world_take_openings(World *world);

// Starts again with the scene's walls alone.
void world_ground_reset(World *world);
// Places the footprints that were saved. False if one has no outline.
bool world_ground_restore(World *world);
void world_ground_close(World *world);

// Of the edges from `first` on, of which there is at least one.
Box edges_bounds(const Edges *edges, uint32_t first);

// Whether its actor has moved or turned away from it.
bool footprint_is_behind(const World *world, const Footprint *footprint);
// How far its actor has turned since.
float footprint_turn(const World *world, const Footprint *footprint);
// Where another actor was at the time of the footprint, if the two have moved as one since.
Vec2 footprint_trace_back(const World *world, const Footprint *footprint, Slot other);
// Moves it, in the ground and the mesh too.
void footprint_move(World *world, Footprint *footprint, Vec2 position, float heading);
void footprint_catch_up(World *world, Footprint *footprint);
// Takes note that the actor's outline has appeared, or has these changes. One that appears, jumps
// or changes shape reaches the ground and the mesh at once; one that moves waits to be swept.
void footprint_update(World *world, Slot slot, uint32_t changes, bool has_jumped);
// Does nothing if the actor has none.
void footprint_remove(World *world, Slot slot);
