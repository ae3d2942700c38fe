// Clips a step to an area. Seen from what carries the area, only the step moves.

#include "geometry/trig.h"
#include "world/trigger/steps.h"

// Seen from a rectangle that turns, a step is a curve. It is cut into chords of at most this turn,
// which stray from it by 0.1% of their distance.
static const float CHORD_DEGREES = 5;

bool step_meets_circle(const Step *step, const Step *carrier, float radius, Interval *interval)
{
    if (step->is_missing || carrier->is_missing) {
        return false;
    }
    Vec2 from = vec2_subtract(step->from, carrier->from), to = vec2_subtract(step->to, carrier->to);
    bool starts_in = vec2_dot(from, from) <= radius * radius;
    bool ends_in = vec2_dot(to, to) <= radius * radius;
    // In doubles, since a step may be a million times as long as the circle is wide.
    double dx = (double)to.x - from.x, dy = (double)to.y - from.y, squared = dx * dx + dy * dy;
    if (squared == 0) {
        *interval = (Interval){0, 1};
        return starts_in;
    }
    double nearest = -(from.x * dx + from.y * dy) / squared, aside = from.x * dy - from.y * dx;
    double depth = (double)radius * radius - aside * aside / squared;
    double half = depth > 0 ? sqrt(depth / squared) : 0;
    *interval = (Interval){starts_in ? 0 : float_clamp((float)(nearest - half), 0, 1),
                           ends_in ? 1 : float_clamp((float)(nearest + half), 0, 1)};
    return starts_in || ends_in || (depth > 0 && nearest > 0 && nearest < 1);
}

// Liang and Barsky's clipping, along one axis.
static bool clip_to_slab(double from, double to, double half, Interval *interval)
{
    if ((from > half && to > half) || (from < -half && to < -half)) {
        return false;
    }
    if (fabs(from) > half) {
        float enters = (float)((copysign(half, from) - from) / (to - from));
        interval->enters = float_max(interval->enters, enters);
    }
    if (fabs(to) > half) {
        float leaves = (float)((copysign(half, to) - from) / (to - from));
        interval->leaves = float_min(interval->leaves, leaves);
    }
    return interval->enters <= interval->leaves;
}

static Vec2 seen_from(Vec2 position, Vec2 centre, float heading)
{
    return vec2_unrotate(vec2_subtract(position, centre), trig_direction(heading));
}

bool step_meets_rectangle(const Step *step, const Step *carrier, Vec2 half_size, Interval *interval)
{
    if (step->is_missing || carrier->is_missing) {
        return false;
    }
    float turn = trig_wrap_degrees(carrier->to_heading - carrier->from_heading);
    int chords = 1 + (int)(fabsf(turn) / CHORD_DEGREES);
    bool meets = false;
    Vec2 from = seen_from(step->from, carrier->from, carrier->from_heading);
    for (int i = 0; i < chords; i++) {
        float share = (float)(i + 1) / (float)chords;
        Vec2 to = i + 1 == chords ? seen_from(step->to, carrier->to, carrier->to_heading)
                                  : seen_from(vec2_lerp(step->from, step->to, share),
                                              vec2_lerp(carrier->from, carrier->to, share),
                                              carrier->from_heading + turn * share);
        Interval part = {0, 1};
        if (clip_to_slab(from.x, to.x, half_size.x, &part) &&
            clip_to_slab(from.y, to.y, half_size.y, &part)) {
            interval->enters = meets ? interval->enters : ((float)i + part.enters) / (float)chords;
            interval->leaves = ((float)i + part.leaves) / (float)chords;
            meets = true;
        }
        from = to;
    }
    return meets;
}
