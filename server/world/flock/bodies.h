// Steers and moves all solid bodies, and finds them by where they are.
//
// A body with an active flock or route is moved here, by the crowd's rules and the pulls that it is
// given. The rest are driven: herders and vehicles by their own systems, carried actors by what
// carries them, and stopped ones by nothing. Others yield to a driven body all the same.

#pragma once

#include "geometry/outline.h"
#include "world/state/core.h"

// Each appends the bodies in play whose centres are now in the area, in the order of their slots.
void bodies_in_box(World *world, Box box, SlotList *found);
void bodies_in_circle(World *world, Vec2 centre, float radius, SlotList *found);

// No body's radius is larger: what to grow an area by to find those that overlap it.
float bodies_largest_radius(const World *world);

// Catches up with which of the actor's components are active. A body's component calls this as it
// starts and stops; changes that are told through actor.h need no call.
void bodies_refresh(World *world, Slot slot);

// Pulls the body toward a velocity, in the next motion and that one alone. A rate of
// TICKS_PER_SECOND gets there at once, but also undoes each tick what contact and foresight did in
// the last. A body that does not flock has no damping, so it coasts when nothing pulls it.
void bodies_want_velocity(World *world, Slot slot, Vec2 velocity, float rate_per_s);

// Whether its last step was close by an edge, with no other body changing its velocity.
bool bodies_met_only_ground(const World *world, Slot slot);

// Makes others meet a driven body as a row of circles along its heading, whose centres reach
// `half_length` to either side of its own.
void bodies_set_hull(World *world, Slot slot, float radius, float half_length);

// Visits each driven body, with the shape that others meet it as. One that rides on a free body is
// left out, since the two give way together.
typedef void HullVisitor(void *context, Slot slot, Edge hull);
void bodies_visit_driven(const World *world, HullVisitor *visit, void *context);

// The rest is about where bodies were when the crowd was sorted: the starts of the steps that they
// then took by themselves. A driven body's circles are there too, under the slot of its carrier.
typedef void StartVisitor(void *context, Slot slot, Vec2 start);

// Visits at least those whose step may have touched the box.
void body_search_starts(const World *world, Box box, StartVisitor *visit, void *context);

// For a body that nothing has moved since its own step. Its position, if it was not in the crowd.
Vec2 body_search_start(const World *world, Slot slot);

// Sorts the list from `first` on, and drops what is there twice.
void body_search_tidy(SlotList *found, uint32_t first);
