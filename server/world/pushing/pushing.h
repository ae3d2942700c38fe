// Keeps bodies and outlines apart: an outline that moves pushes the bodies in its way, and a body
// that is left with no room is moved to some.

#pragma once

#include "world/state/core.h"

// One tick of an actor's continuous motion.
typedef struct Stride {
    Slot slot;
    Motion motion;
    float heading;
    bool is_held; // the answer: it stands where it was
} Stride;

// Moves actors and their riders, whose outlines push bodies ahead of them. One that would crush a
// body is held instead. One that is itself a body slides along what it meets.
void world_take_strides(World *world, Stride *strides, uint32_t count);

// Whether a fence that appeared there would land on a body that cannot just step aside.
bool world_outline_would_crush(World *world, const Outline *outline, Vec2 position, float heading);

// Notes a body that is to be moved to free ground, unless it is on some or rides on something.
void world_check_room(World *world, Slot slot);
// How many bodies have no room and no way out.
uint32_t world_trapped_count(const World *world);
