#include "world/vehicle/manoeuvre.h"

#include <assert.h>
#include <string.h>

static bool is_same_gear(Arc a, Arc b)
{
    return (a.length_cm < 0) == (b.length_cm < 0);
}

bool manoeuvre_append(Manoeuvre *manoeuvre, Arc arc)
{
    Arc *last = manoeuvre->count > 0 ? &manoeuvre->arcs[manoeuvre->count - 1] : NULL;
    if (last && last->curvature_per_cm == arc.curvature_per_cm && is_same_gear(*last, arc)) {
        last->length_cm += arc.length_cm;
    } else if (manoeuvre->count < MANOEUVRE_MOST_ARCS) {
        manoeuvre->arcs[manoeuvre->count++] = arc;
    } else {
        return false;
    }
    return true;
}

float manoeuvre_length_cm(const Manoeuvre *manoeuvre)
{
    float length_cm = 0;
    for (uint32_t i = 0; i < manoeuvre->count; i++) {
        length_cm += fabsf(manoeuvre->arcs[i].length_cm);
    }
    return length_cm;
}

float manoeuvre_cusp_cm(const Manoeuvre *manoeuvre)
{
    float length_cm = 0;
    for (uint32_t i = 0; i < manoeuvre->count; i++) {
        if (!is_same_gear(manoeuvre->arcs[i], manoeuvre->arcs[0])) {
            return length_cm;
        }
        length_cm += fabsf(manoeuvre->arcs[i].length_cm);
    }
    return INFINITY;
}

Arc manoeuvre_take(Manoeuvre *manoeuvre, float distance_cm)
{
    assert(manoeuvre->count > 0 && distance_cm >= 0);
    const Arc first = manoeuvre->arcs[0];
    float taken_cm = 0, turn = 0;
    uint32_t done = 0;
    for (; done < manoeuvre->count && is_same_gear(manoeuvre->arcs[done], first); done++) {
        Arc *arc = &manoeuvre->arcs[done];
        float part_cm = float_clamp(distance_cm - taken_cm, 0, fabsf(arc->length_cm));
        taken_cm += part_cm;
        turn += part_cm * arc->curvature_per_cm;
        if (part_cm < fabsf(arc->length_cm)) {
            arc->length_cm -= copysignf(part_cm, arc->length_cm);
            break;
        }
    }
    manoeuvre->count -= done;
    memmove(manoeuvre->arcs, &manoeuvre->arcs[done], manoeuvre->count * sizeof(Arc));
    return (Arc){done > 0 && taken_cm > 0 ? turn / taken_cm : first.curvature_per_cm,
                 copysignf(taken_cm, first.length_cm)};
}

float manoeuvre_gap_cm(const Manoeuvre *manoeuvre, Pose start, Pose other)
{
    // The margin is more than a corner can reach in between two of the finest steps.
    const float finest_cm = 4, margin_cm = 2;
    Vec2 half = vec2_add(CHASSIS_HALF_SIZE, (Vec2){margin_cm, margin_cm});
    half = chassis_touches(start, other, half) ? CHASSIS_HALF_SIZE : half;
    Pose pose = start;
    float driven_cm = 0;
    for (uint32_t i = 0; i < manoeuvre->count; i++) {
        const Arc arc = manoeuvre->arcs[i];
        float left_cm = fabsf(arc.length_cm);
        while (left_cm > 0) {
            // It takes long strides while the other is far off.
            float apart_cm = vec2_distance(pose.position, other.position) - 2 * CHASSIS_REACH_CM;
            float step_cm = float_min(left_cm, float_clamp(apart_cm / 2, finest_cm, 100));
            chassis_roll(&pose, arc.curvature_per_cm, copysignf(step_cm, arc.length_cm));
            if (chassis_touches(pose, other, half)) {
                return driven_cm + step_cm / 2;
            }
            driven_cm += step_cm;
            left_cm -= step_cm;
        }
    }
    return INFINITY;
}
