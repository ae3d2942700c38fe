// Moves outlines from their footprints to their actors' poses, and pushes the bodies that they
// meet.

#pragma once

#include "world/ground/world_ground.h"

// An outline that has shifted.
typedef struct Mover {
    Slot root, slot;
    bool has_jumped;
} Mover;

// A zeroed one is ready. It keeps nothing from one sweep to the next but its memory.
typedef struct Sweeper {
    Edges own_edges, other_edges;
    SlotList nearby;
    ARRAY(Mover) passed_on;
    ARRAY(struct Push) pushes;
    ARRAY(struct Undo) undos;
} Sweeper;

// Has the footprints of one family catch up, and pushes the bodies in their way. If that would
// crush one, it changes nothing and returns false.
bool sweep_family(World *world, Sweeper *state, const Mover *movers, uint32_t count);
void sweeper_free(Sweeper *state);

// Moves a body, which keeps its velocity and heading.
void sweep_nudge(World *world, Slot slot, Vec2 position);
