// An actor that has no outline, or is a body: its look's picture, centred on it.

#pragma once

#include "view/art/gallery.h"

// All that a picture depends on.
typedef struct Pose {
    Look look;
    Colour colour; // or NO_COLOUR for the look's own
    uint64_t id;
    Vec2 position;
    Vec2 facing; // a unit vector
    float radius;
    float walked;
    bool is_walking, braking;
} Pose;

void looks_draw(const Gallery *gallery, Brush world, const Pose *pose);

// What it is tinted with, which may be NO_COLOUR.
Colour looks_tint(const Gallery *gallery, const Pose *pose);
// The colour that stands for it where it is only a dot.
Colour looks_colour(const Gallery *gallery, const Pose *pose);
