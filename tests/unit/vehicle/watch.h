// Watches the vehicles of a world from outside, through its view alone. Its geometry shares no code
// with theirs.

#pragma once

#include "unit/world/rig.h"

enum {
    TEN_MINUTES = 600 * TICKS_PER_SECOND
};

typedef struct Watch {
    uint32_t overlaps;      // times that two rectangles came to overlap
    uint32_t crashes;       // those, and the crashes that the world reported
    double longest_leg_s;   // without arriving anywhere, of any that has not finished its route
    double longest_stand_s; // of any that has not finished its route
    double mean_speed, slowest_mean_speed;
    // From a line that runs along x or y, of those that are 15 m from both of its ends.
    double most_off_line_cm;
    uint32_t straight_samples;
} Watch;

// The vehicles are those in play at the start.
Watch watch_run(Rig *rig, uint32_t ticks);
// Opens the scene, watches it and closes it. No two vehicles may overlap.
Watch watch_scene(const char *scene, uint32_t ticks);

// How many pairs overlap now.
uint32_t watch_overlaps(const Rig *rig);
double watch_speed(const Rig *rig, const char *name);
// "throttle", "brake" or "steer".
double watch_reading(const Rig *rig, const char *name, const char *reading);
// From a point to the vehicle's rectangle.
double watch_distance(const Rig *rig, const char *name, Vec2 point);
