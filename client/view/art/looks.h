// A drawing for every look. The sun is at the top left, and everything is seen from above.

#pragma once

#include "view/art/roll.h"
#include "view/paint/brush.h"

// All that a drawing depends on.
typedef struct Pose {
    Look look;
    Colour colour; // or NO_COLOUR for the look's own
    uint64_t seed; // for the small differences between two of a kind
    Vec2 position;
    Vec2 facing; // a unit vector
    float radius;
    Roll roll;
    float stride; // the distance that it has come, in radii
    float pace;   // from 0 at rest to 1 at a run
    bool braking;
} Pose;

// All shadows are drawn before any body, so that none falls on a neighbour.
void looks_draw_shadow(Brush world, const Pose *pose);
void looks_draw(Brush world, const Pose *pose);

// The colour that stands for it where it is only a dot.
Colour looks_colour(const Pose *pose);
