#include "world/vehicle/line.h"

#include <stddef.h>

#include "geometry/trig.h"

// A plan's length, and as far as its last pose aims.
static const float USEFUL_CM = 4700;
// A turn of more than 120 degrees.
static const float HAIRPIN_COSINE = -0.5f;
// Turns this close together count as one, and the vehicle is slow for as far before them.
static const float CORNER_SPAN_CM = 800;
static const float CORNER_SIGHT_CM = 1500;

void line_begin(Line *line, Vec2 from, Pose vehicle)
{
    line->start = (Pose){from, vehicle.facing};
    line->count = 0;
    line->ahead_cm = line->offset_cm = 0;
}

bool line_extend(Line *line, Vec2 to, Vec2 vehicle)
{
    Stretch *last = line->count > 0 ? &line->stretches[line->count - 1] : NULL;
    Pose end = last ? (Pose){last->to, last->direction} : line->start;
    Stretch *added = &line->stretches[line->count++];
    *added =
        (Stretch){end.position, to, vec2_direction_or(vec2_subtract(to, end.position), end.facing),
                  vec2_distance(end.position, to), true};
    if (last) {
        last->is_driven_out = vec2_dot(last->direction, added->direction) < HAIRPIN_COSINE;
    }
    line->ahead_cm += added->length_cm - (last ? 0 : stretch_progress_cm(added, vehicle));
    return line->count < LINE_MOST_STRETCHES && line->ahead_cm < USEFUL_CM;
}

bool line_is_passed(const Line *line, uint32_t stretch, Vec2 position)
{
    // A rounded corner is passed at the line that halves it.
    const Stretch *own = &line->stretches[stretch];
    Vec2 onward = own->is_driven_out ? own->direction : vec2_add(own->direction, own[1].direction);
    return vec2_dot(vec2_subtract(position, own->to), onward) >= 0;
}

// Where the line leaves a circle about the axle or, from farther off, a point aslant on it.
static Vec2 find_aim(const Line *line, const Stretch *stretch, Vec2 axle, float reach_cm)
{
    float squared = reach_cm * reach_cm;
    while (!stretch->is_driven_out && vec2_distance_squared(axle, stretch->to) < squared) {
        stretch++;
    }
    Vec2 seen = pose_sees((Pose){stretch->from, stretch->direction}, axle);
    float off_cm = seen.y - line->offset_cm;
    float along_cm = seen.x + sqrtf(float_max(squared - off_cm * off_cm, squared / 2));
    along_cm = float_clamp(along_cm, 0, stretch->is_driven_out ? along_cm : stretch->length_cm);
    return vec2_add(stretch->from,
                    vec2_rotate((Vec2){along_cm, line->offset_cm}, stretch->direction));
}

float line_pursue(const Line *line, uint32_t stretch, Pose pose, float speed)
{
    Pose axle = {vec2_add_scaled(pose.position, pose.facing, -CHASSIS_WHEELBASE_CM / 2),
                 pose.facing};
    Vec2 aim =
        pose_sees(axle, find_aim(line, &line->stretches[stretch], axle.position, 300 + speed / 2));
    if (aim.x <= 0) {
        // It turns about to the left unless right is clearly shorter, so that a hair's breadth
        // cannot send it the other way than it planned.
        return aim.y > -0.3f * aim.x ? CHASSIS_TIGHTEST_PER_CM : -CHASSIS_TIGHTEST_PER_CM;
    }
    return float_clamp(2 * aim.y / vec2_dot(aim, aim), -CHASSIS_TIGHTEST_PER_CM,
                       CHASSIS_TIGHTEST_PER_CM);
}

static float degrees_between(Vec2 a, Vec2 b)
{
    const float cosine_of_one_degree = 0.99985f;
    return vec2_dot(a, b) > cosine_of_one_degree ? 0 : fabsf(trig_heading(vec2_unrotate(b, a)));
}

static float turn_speed(float degrees, float distance_cm)
{
    return degrees < 1 ? INFINITY
                       : chassis_speed_within(distance_cm, 1200 - (1200 - LINE_CORNER_SPEED) *
                                                                      float_min(1, degrees / 90));
}

float line_corner_speed(const Line *line, Pose pose)
{
    const Stretch *stretches = line->stretches;
    // It stays slow until it is nearly straight again: being 40 degrees off its line counts as a
    // right angle, and under 10 as nothing.
    float off = degrees_between(pose.facing, stretches[0].direction);
    float speed = turn_speed(float_max(0, off - 10) * 3, 0);
    float corner_cm = -stretch_progress_cm(&stretches[0], pose.position);
    for (uint32_t i = 0; i + 1 < line->count; i++) {
        corner_cm += stretches[i].length_cm;
        float span_cm = 0;
        for (uint32_t j = i + 1; j < line->count && span_cm < CORNER_SPAN_CM; j++) {
            float distance_cm = corner_cm + span_cm - CORNER_SPAN_CM;
            if (distance_cm >= CORNER_SIGHT_CM) {
                break;
            }
            float degrees = degrees_between(stretches[i].direction, stretches[j].direction);
            speed = float_min(speed, turn_speed(degrees, distance_cm));
            span_cm += stretches[j].length_cm;
        }
    }
    return speed;
}

float line_straight_cm(const Line *line, Vec2 position)
{
    const float most_bend_cm = 30;
    Pose first = {line->stretches[0].from, line->stretches[0].direction};
    float end_cm = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        Vec2 seen = pose_sees(first, line->stretches[i].to);
        if (fabsf(seen.y) > most_bend_cm || seen.x < end_cm) {
            break;
        }
        end_cm = seen.x;
    }
    return end_cm - pose_sees(first, position).x;
}
