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
// An actor with an outline, where the ground and the mesh have it.
typedef struct Footprint {
    Slot slot;
    Slot spared; // what it rides on, in the end
    Vec2 position;
    float heading;
    Box bounds;
    uint32_t shift; // what it has done since
} Footprint;

typedef struct Listed {
    Slot slot;
} Listed;
STATE_TYPES_END

// An outline that has shifted.
typedef struct Mover {
    Slot root, slot;
    bool has_jumped;
} Mover;

// The root of a family whose step would crush a body.
typedef struct Held {
    Slot slot;
    Slot witness; // one of the family, whose footprint shows where the step began
} Held;

typedef struct Push {
    Slot slot;
    Vec2 to;
} Push;

// Where a body, or a footprint, was before a sweep that may yet be undone.
typedef struct Undo {
    Slot slot;
    bool is_footprint;
    Vec2 position;
    float heading;
} Undo;

typedef ARRAY(ActorId) ActorIds;

typedef struct WorldGround {
    TABLE(Footprint) footprints;
    TABLE(Listed) bearers; // bodies with outlines of their own, which move with no word to anyone
    ActorIds shifted;      // those whose footprints have a shift
    ActorIds misplaced;    // bodies that may have been put where there is no room for them
    TABLE(Listed) jumpers; // actors that have jumped, and whose riders may not have followed yet
    TABLE(Listed) trapped; // bodies that an outline has landed on, and that have found no way out

    Ground *ground;
    Nav *nav;
    Openings openings;
    Edges own_edges, other_edges;
    SlotList nearby;
    ARRAY(Mover) movers, passed_on;
    TABLE(Held) held;
    ARRAY(Push) pushes;
    ARRAY(Undo) undos;
} WorldGround;

static inline WorldGround *ground_state(const World *world)
{
    return world->states[SYSTEM_GROUND];
}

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

// Notes a body that is to be moved to free ground, unless it is on some or is being carried.
void ground_check_body(World *world, Slot slot);
// Until bodies next make room, its outline and its riders' land where they go, and sweep nothing.
void ground_note_jump(World *world, Slot slot);
// Moves a body, which keeps its velocity and heading.
void ground_nudge(World *world, Slot slot, Vec2 position);
// Moves a body that has no room to the nearest on its own side of everything, or lists it as
// trapped.
void ground_displace(World *world, Slot slot);
// Has the footprints of one family catch up, and pushes the bodies in their way. If that would
// crush one, it changes nothing and returns false.
bool ground_sweep(World *world, const Mover *movers, uint32_t count);
// Moves bodies out of the way of the outlines that have shifted, and of all others.
void ground_make_room(World *world);
