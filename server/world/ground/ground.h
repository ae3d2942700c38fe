// Where bodies may be: the world's wall, a map's walls, and the solid outlines of actors.
//
// The ground holds no state of its own. Whoever owns an outline places it again after a restore,
// and no answer depends on the order in which things were placed. Questions change nothing, so
// several threads may ask at once, each with its own scratch array.

#pragma once

#include "base/ids.h"
#include "geometry/edge.h"

typedef struct Ground Ground;

// A body, as the ground sees it.
typedef struct Ball {
    Motion motion;
    float radius;
    Slot slot; // its own outline, and those that spare it, are not in its way; or NO_SLOT
} Ball;

// How far a body may overlap an outline and still count as having room: a little more than a
// walker does in the tightest door that a path leads through.
#define GROUND_SQUEEZE_CM 0.8f

// The motion that goes from one point to the other in a tick.
static inline Motion step_between(Vec2 from, Vec2 to)
{
    return (Motion){from, vec2_scale(vec2_subtract(to, from), TICKS_PER_SECOND)};
}

// The walls must outlive the ground.
Ground *ground_create(Vec2 world_size, const WallChunk *walls, uint32_t wall_count);
void ground_destroy(Ground *ground);

// Puts a copy of an actor's outline in place of the one that it had. One that is not solid just
// removes the old one. `spared` is a body that it never blocks, or NO_SLOT.
void ground_place(Ground *ground, Slot owner, const Outline *outline, Vec2 position, float heading,
                  Slot spared);
// Does nothing if the actor has no outline here.
void ground_remove(Ground *ground, Slot owner);

// False if the box is clear of every edge and of the world's wall; true if it may not be. One call
// for a box round many bodies can spare them all the questions below.
bool ground_is_near(const Ground *ground, Box box);

// At least all that is in the body's way within the box. The edges are in `scratch`.
Barriers ground_barriers(const Ground *ground, Box box, Slot body, Edges *scratch);

// The same, but of actors' outlines only those whose owners pass the test.
typedef bool OwnerTest(const void *context, Slot owner);
Barriers ground_some_barriers(const Ground *ground, Box box, Slot body, OwnerTest *test,
                              const void *context, Edges *scratch);

// edge_slide() and edge_foresight(), against whatever is there.
Motion ground_slide(const Ground *ground, Ball ball, Edges *scratch);
Vec2 ground_foresight(const Ground *ground, Ball ball, float foresight_s, EdgeTurn *turn,
                      Edges *scratch);
// edge_clearance(), but no more than `most_cm`.
float ground_clearance(const Ground *ground, Ball ball, float most_cm, Edges *scratch);

// Whether the point is inside a wall, or a filled shape that is in the body's way.
bool ground_is_filled(const Ground *ground, Vec2 point, Slot body);
// Whether a ball there is within the world, and neither overlaps an edge nor is inside an outline.
bool ground_is_free(const Ground *ground, Vec2 position, float radius, Slot body);

// Sorts what is in the body's way within the box: the edges of the filled shapes that `position` is
// inside, and the others. Returns how many such shapes there are; a map's walls count as one.
uint32_t ground_sort_edges(const Ground *ground, Box box, Vec2 position, Slot body,
                           Edges *enclosing, Edges *others);

// The spot itself if it is free, or else the nearest free one that the ball can get to in one or
// two straight lines: it crosses no edge but to leave a shape that it is inside, and passes no gap
// that is too narrow for it. The search can miss a pocket that is small for its distance. False if
// it meets none.
bool ground_way_out(const Ground *ground, Vec2 position, float radius, Slot body, Vec2 *spot);
// For a ball that is being put there: the way out. One that is put inside something solid is on no
// side of that, so failing a way out it may pass through other solids too, but never a fence.
bool ground_nearest_free(const Ground *ground, Vec2 position, float radius, Slot body, Vec2 *spot);

Vec2 ground_size(const Ground *ground);
