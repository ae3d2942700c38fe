// The world's own Ground and Nav, kept in step with the outlines of its actors.

#pragma once

#include "world/core.h"
#include "world/ground/ground.h"
#include "world/nav/nav.h"

// How much thinner a body on a path may make itself, so that it fits wherever the path leads.
#define PATH_SQUEEZE_CM (NAV_MARGIN_CM + 0.15f)

const Ground *world_ground(const World *world);
// It holds the map's walls, pens' fences and every registered obstacle, solid or not.
Nav *world_nav(const World *world);

// One tick of an actor's continuous motion.
typedef struct Stride {
    Slot slot;
    Motion motion;
    float heading;
    bool is_held; // the answer: it stands where it was
} Stride;

// Moves actors and their riders, whose outlines push bodies ahead of them. One that would crush a
// body is held instead.
void world_take_strides(World *world, Stride *strides, uint32_t count);

// Whether a fence that appeared there would land on a body that cannot just step aside.
bool world_outline_would_crush(World *world, const Outline *outline, Vec2 position, float heading);

enum {
    MOST_OPENINGS = 16
};

// Places where a way may have opened, since an outline went, jumped, changed shape or ended a
// glide. When there are too many, the last covers the rest.
typedef struct Openings {
    Box boxes[MOST_OPENINGS];
    uint32_t count;
} Openings;

// Those since the last call. They are not saved, so take them before a tick ends.
Openings world_take_openings(World *world);
