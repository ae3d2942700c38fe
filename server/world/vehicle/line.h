// The line that a vehicle steers by: straight stretches from the last corner that it passed.

#pragma once

#include <stdint.h>

#include "world/vehicle/chassis.h"

// Through a right angle, or anything sharper.
#define LINE_CORNER_SPEED 450.0f

enum {
    LINE_MOST_STRETCHES = 48
};

typedef struct Stretch {
    Vec2 from, to, direction;
    float length_cm;
    // It is driven to its very end, as the last one is and one before a hairpin. Other corners
    // are rounded off.
    bool is_driven_out;
} Stretch;

typedef struct Line {
    Pose start;
    uint32_t count;
    float ahead_cm;  // from the vehicle to the end
    float offset_cm; // how far to its right the vehicle is to drive
    Stretch stretches[LINE_MOST_STRETCHES];
} Line;

void line_begin(Line *line, Vec2 from, Pose vehicle);
// Adds a corner, and says whether there is any use in adding more.
bool line_extend(Line *line, Vec2 to, Vec2 vehicle);

static inline float stretch_progress_cm(const Stretch *stretch, Vec2 position)
{
    return vec2_dot(vec2_subtract(position, stretch->from), stretch->direction);
}

// The rest need at least one stretch.

// Whether a vehicle on that stretch has left it behind.
bool line_is_passed(const Line *line, uint32_t stretch, Vec2 position);
// Pure pursuit: the curvature that takes the rear axle to a point some way along the line.
float line_pursue(const Line *line, uint32_t stretch, Pose pose, float speed);
// The most speed that the corners ahead allow.
float line_corner_speed(const Line *line, Pose pose);
// How far the line runs straight on from the vehicle.
float line_straight_cm(const Line *line, Vec2 position);
