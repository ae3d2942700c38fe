#include "motion/reckoning.h"

#include "geometry/trig.h"

static const float FARTHEST_CM = 1e8f;
static const float FASTEST_CM_PER_S = 32000;

float course_heading(const Course *course, double ticks_on)
{
    if (course->type == COURSE_MOVE) {
        return atan2f(course->vy, course->vx) * (float)(180 / TRIG_PI);
    }
    double turns = (course->heading + course->turn * ticks_on) / COURSE_UNITS_PER_TURN;
    return (float)((turns - ceil(turns - 0.5)) * 360);
}

int32_t course_round_length(float length_cm, int32_t step)
{
    double units = (double)float_clamp(length_cm, -FARTHEST_CM, FARTHEST_CM) * COURSE_UNITS_PER_CM;
    return (int32_t)lrint(units / step) * step;
}

int16_t course_round_speed(float cm_per_s, int32_t step)
{
    return (int16_t)(lrintf(float_clamp(cm_per_s, -FASTEST_CM_PER_S, FASTEST_CM_PER_S) / step) *
                     step);
}

int16_t course_round_angle(float degrees)
{
    return (int16_t)(uint16_t)lrint(trig_wrap_degrees(degrees) * (COURSE_UNITS_PER_TURN / 360.0));
}
