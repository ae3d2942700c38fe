// Sine and arctangent from additions, multiplications, divisions and roots alone. The C library's
// differ in the last bit from one processor to the next, and the world must not.

#pragma once

#include "geometry/vec2.h"

#define TRIG_PI 3.14159265358979323846

// In radians.
double trig_sin(double angle);
double trig_cos(double angle);
double trig_atan2(double y, double x);

// The unit vector along a heading in degrees; exact at quarter turns.
Vec2 trig_direction(float heading);

// The heading of v, above -180 and up to 180; 0 for a zero vector.
float trig_heading(Vec2 v);

// The same heading, above -180 and up to 180.
float trig_wrap_degrees(float heading);
