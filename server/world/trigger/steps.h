// The step that each actor has taken in this tick, for continuous collision detection: what is
// passed between two ticks must not go unnoticed.
//
// A step is a straight line, taken at an even pace while turning evenly. A teleport is no part of
// it, for the actor or for its riders. Steps can be asked for from PHASE_ATTACH to PHASE_OVERLAP.

#pragma once

#include "world/state/core.h"

typedef struct Step {
    Slot slot;
    Vec2 from, to;
    float from_heading, to_heading;
    bool is_missing; // it has just appeared where it is, and so has met nothing
} Step;

typedef ARRAY(Step) StepList;

// When something was within an area, in shares of the tick from 0 to 1.
typedef struct Interval {
    float enters, leaves;
} Interval;

// Whether bodies have moved in this tick, so that what begins now has missed their steps.
bool steps_are_taken(const World *world);

// One that stands has a step too.
Step step_of(const World *world, Slot slot);

// No actor is farther than this from any part of its step. It reads every track, so ask it once.
float steps_longest_cm(const World *world);

// Appends, in no order, at least the bodies that have a step within the box or are there now. Call
// it only once steps are taken, and move nothing between the first call in a tick and the last.
void steps_in_box(World *world, Box box, StepList *found);

// Whether the first ever comes within a circle, or a rectangle, that the second carries. An end of
// the step is within it exactly if the position there is, rounding included.
bool step_meets_circle(const Step *step, const Step *carrier, float radius, Interval *interval);
bool step_meets_rectangle(const Step *step, const Step *carrier, Vec2 half_size,
                          Interval *interval);
