// A Nav, with a plain list of what stands in it for the tests to check it against.

#pragma once

#include "base/random.h"
#include "nav/nav.h"

enum {
    YARD_SLOTS = 64,
    YARD_CORNERS = 12,
};

// In world coordinates.
typedef struct Prop {
    Vec2 points[YARD_CORNERS];
    uint32_t count; // 0 for an empty slot
    float thickness;
} Prop;

typedef struct Yard {
    Vec2 size;
    Nav *nav;
    Prop props[YARD_SLOTS];
} Yard;

Yard yard_make(float width, float height);
// The same props, placed in a new Nav from the last to the first.
Yard yard_afresh(const Yard *yard);

Outline prop_outline(const Prop *prop);
Prop prop_box(float left, float top, float right, float bottom);
// A box, a diamond, a star or a fence, in the yard or off it. Many have their corners on a coarse
// grid, so that they touch each other and lie along the seams of tiles.
Prop prop_random(Random *random, Vec2 size);
// Half of these are on the same grid.
Vec2 yard_random_spot(const Yard *yard, Random *random);

void yard_put(Yard *yard, Slot slot, Prop prop);
NavPath yard_path(const Yard *yard, Vec2 from, Vec2 to, float radius);
NavPath yard_approach(const Yard *yard, Vec2 from, Vec2 to, float radius);

// How near the path comes to a prop or to the yard's edge; negative if it goes into one.
double yard_clearance(const Yard *yard, NavPath path);
// Of every cell of the mesh.
uint64_t yard_mesh_hash(const Yard *yard, float radius);
