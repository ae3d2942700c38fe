// Dead reckoning: a course says where an actor was at some tick and how it was moving, and both
// ends carry it forward with this same code. The server sends a new one when that goes wrong.

#pragma once

#include <stdint.h>

#include "base/units.h"
#include "geometry/vec2.h"

// How far from the truth a course may lead before it is replaced.
#define RECKONING_TOLERANCE_CM 10.0f

enum {
    COURSE_UNITS_PER_CM = 16,
    COURSE_UNITS_PER_TURN = 65536,
};

typedef enum CourseType {
    COURSE_MOVE, // coarse, for a ball on the move: it faces the way that it goes
    COURSE_POSE, // fine, with a heading and a rate of turn
    COURSE_RIDE, // fixed in a parent's frame
} CourseType;

// Whole numbers, exactly as they cross the wire.
typedef struct Course {
    uint64_t tick : 61;
    uint64_t type : 2;
    uint64_t jumped : 1; // the actor did not travel to here from its last course
    int32_t x, y;
    union {
        struct {
            int16_t vx, vy; // centimetres a second
        };
        uint32_t parent; // a handle
    };
    int16_t heading, turn; // the turn in each tick
} Course;

static inline Vec2 course_position(const Course *course, float ticks_on)
{
    Vec2 start = vec2_scale((Vec2){(float)course->x, (float)course->y}, 1.0f / COURSE_UNITS_PER_CM);
    return vec2_add_scaled(start, (Vec2){course->vx, course->vy}, ticks_on * TICK_SECONDS);
}

// In degrees, from -180 to 180.
float course_heading(const Course *course, double ticks_on);

// The nearest multiple of `step` course units; or, out of range, the nearest that there is.
int32_t course_round_length(float length_cm, int32_t step);
int16_t course_round_speed(float cm_per_s, int32_t step);
int16_t course_round_angle(float degrees);
