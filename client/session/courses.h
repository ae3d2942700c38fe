// Where actors are, from the last few courses of each.
//
// Being attached is one more kind of course, so a change of parent has a tick like any other change
// of motion, and the past is drawn with the parent of the past.

#pragma once

#include "session/actor_table.h"

// The gap at the start of each course is closed over the `ease_ticks` before it.
Sample courses_sample(const ActorTable *table, const Actor *actor, double tick, double ease_ticks);
Actor *courses_parent(const ActorTable *table, const Actor *actor);
// Gives the actor a new course, for the caller to fill in: one that is made apart and then copied
// stalls the processor. A ride begins at the newest tick, on the handle `parent`; others pass 0.
Course *courses_begin(ActorTable *table, Actor *actor, Tick tick, CourseType type, bool jumped,
                      uint32_t parent);
// Turns the courses that ride on the actor into courses of their own, along the same way.
void courses_detach_riders(ActorTable *table, const Actor *parent, Tick newest);
