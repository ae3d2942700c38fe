// The steering follows Coulter, "Implementation of the Pure Pursuit Path Tracking Algorithm"
// (1992).

#include "world/vehicle/plan.h"

#include "geometry/box_grid.h"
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
    line->ahead_cm = line->offset_cm = line->keep_right_cm = 0;
}

bool line_extend(Line *line, Vec2 to, float reach_cm, Vec2 vehicle)
{
    assert(line->count < LINE_MOST_SEGMENTS);
    LineSegment *last = line->count > 0 ? &line->segments[line->count - 1] : NULL;
    Pose end = last ? (Pose){last->to, last->direction} : line->start;
    LineSegment *added = &line->segments[line->count++];
    *added = (LineSegment){end.position,
                           to,
                           vec2_direction_or(vec2_subtract(to, end.position), end.facing),
                           vec2_distance(end.position, to),
                           reach_cm,
                           true};
    if (last) {
        last->has_sharp_end = vec2_dot(last->direction, added->direction) < HAIRPIN_COSINE;
    }
    line->ahead_cm += added->length_cm - (last ? 0 : segment_progress_cm(added, vehicle));
    return line->count < LINE_MOST_SEGMENTS && line->ahead_cm < USEFUL_CM;
}

bool line_is_passed(const Line *line, uint32_t segment, Vec2 position)
{
    // A rounded corner is passed at its bisector.
    const LineSegment *own = &line->segments[segment];
    assert(segment + !own->has_sharp_end < line->count);
    Vec2 onward = own->has_sharp_end ? own->direction : vec2_add(own->direction, own[1].direction);
    return vec2_dot(vec2_subtract(position, own->to), onward) >= 0;
}

bool line_is_done(const Line *line, uint32_t segment, Vec2 position, float leeway_cm)
{
    const LineSegment *own = &line->segments[segment];
    float off_cm = vec2_distance(position, own->to) - own->reach_cm;
    return off_cm <= 0 || (off_cm <= leeway_cm && line_is_passed(line, segment, position));
}

Pose line_pose_at(const Line *line, float along_cm)
{
    const LineSegment *segment = line->segments;
    for (; segment < &line->segments[line->count - 1] && along_cm > segment->length_cm + 1;
         segment++) {
        along_cm -= segment->length_cm;
    }
    Vec2 local = {along_cm, line_offset_at(line, segment, along_cm)};
    return (Pose){vec2_add(segment->from, vec2_rotate(local, segment->direction)),
                  segment->direction};
}

float line_offset_at(const Line *line, const LineSegment *segment, float along_cm)
{
    const float return_cm = 1000;
    bool keeps_right = segment == line->segments && along_cm < segment->length_cm - return_cm;
    return line->offset_cm + (keeps_right ? line->keep_right_cm : 0);
}

// Where the line leaves a circle about the axle or, from farther off, a point diagonally ahead.
static Vec2 lookahead_point(const Line *line, const LineSegment *segment, Vec2 axle, float reach_cm)
{
    float squared = reach_cm * reach_cm;
    while (!segment->has_sharp_end && vec2_distance_squared(axle, segment->to) < squared) {
        segment++;
    }
    Vec2 local = pose_to_local((Pose){segment->from, segment->direction}, axle);
    float offset_cm = line_offset_at(line, segment, local.x + reach_cm),
          off_cm = local.y - offset_cm;
    float along_cm = local.x + sqrtf(float_max(squared - off_cm * off_cm, squared / 2));
    along_cm = float_clamp(along_cm, 0, segment->has_sharp_end ? along_cm : segment->length_cm);
    return vec2_add(segment->from, vec2_rotate((Vec2){along_cm, offset_cm}, segment->direction));
}

float line_pursue(const Line *line, uint32_t segment, Pose pose, float speed)
{
    assert(segment < line->count && line->segments[line->count - 1].has_sharp_end);
    Pose axle = {vec2_add_scaled(pose.position, pose.facing, -CHASSIS_WHEELBASE_CM / 2),
                 pose.facing};
    Vec2 aim = pose_to_local(
        axle, lookahead_point(line, &line->segments[segment], axle.position, 300 + speed / 2));
    if (aim.x <= 0) {
        // It makes a U-turn to the left unless right is clearly shorter, so that a tiny error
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
    assert(line->count > 0);
    const LineSegment *segments = line->segments;
    // It stays slow until it is nearly straight again: being 40 degrees off its line counts as a
    // right angle, and under 10 as nothing.
    float off = degrees_between(pose.facing, segments[0].direction);
    float speed = turn_speed(float_max(0, off - 10) * 3, 0);
    float corner_cm = -segment_progress_cm(&segments[0], pose.position);
    for (uint32_t i = 0; i + 1 < line->count; i++) {
        corner_cm += segments[i].length_cm;
        float span_cm = 0;
        for (uint32_t j = i + 1; j < line->count && span_cm < CORNER_SPAN_CM; j++) {
            float distance_cm = corner_cm + span_cm - CORNER_SPAN_CM;
            if (distance_cm >= CORNER_SIGHT_CM) {
                break;
            }
            float degrees = degrees_between(segments[i].direction, segments[j].direction);
            speed = float_min(speed, turn_speed(degrees, distance_cm));
            span_cm += segments[j].length_cm;
        }
    }
    return speed;
}

float line_straight_cm(const Line *line, Vec2 position)
{
    assert(line->count > 0);
    const float most_bend_cm = 30;
    Pose first = {line->segments[0].from, line->segments[0].direction};
    float end_cm = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        Vec2 local = pose_to_local(first, line->segments[i].to);
        if (fabsf(local.y) > most_bend_cm || local.x < end_cm) {
            break;
        }
        end_cm = local.x;
    }
    return end_cm - pose_to_local(first, position).x;
}

static void compute_bounds(Plan *plan)
{
    assert(plan->count >= 1 && plan->count <= PLAN_MOST_POSES);
    for (uint32_t i = plan->count; i % PLAN_CHUNK_POSES != 0; i++) {
        plan->poses[i] = plan->poses[i - 1];
    }
    Box bounds = {plan->poses[0].position, plan->poses[0].position};
    for (uint32_t chunk = 0; chunk < PLAN_MOST_CHUNKS; chunk++) {
        Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        if (chunk * PLAN_CHUNK_POSES < plan->count) {
            for (uint32_t i = 0; i < PLAN_CHUNK_POSES; i++) {
                box = box_include(box, plan->poses[chunk * PLAN_CHUNK_POSES + i].position);
            }
            bounds = box_join(bounds, box);
        }
        plan->chunks[chunk] = box;
    }
    plan->bounds = bounds;
}

// Whether steering would keep it as it is for the next step, which saves working that out.
static bool is_on_line(const Line *line, const LineSegment *segment, Pose pose)
{
    const float unaffected_cm = 600;
    Vec2 end = pose_to_local((Pose){pose.position, segment->direction}, segment->to);
    float offset_cm = line_offset_at(line, segment, segment->length_cm - end.x + unaffected_cm);
    return end.x > unaffected_cm && fabsf(end.y + offset_cm) < 3 &&
           vec2_dot(pose.facing, segment->direction) > 0.9999f;
}

static void finish(Plan *plan, float end_cm)
{
    const float horizon_cm = (PLAN_MOST_POSES - 1) * PLAN_STEP_CM;
    plan->ends = end_cm < horizon_cm;
    plan->length_cm = float_clamp(end_cm, 0, horizon_cm);
    compute_bounds(plan);
}

// Adds this pose, which is on that segment, and those that steering leads to from it.
static void follow_line(Plan *plan, const Line *line, uint32_t on, Pose pose, float max_speed,
                        float most_cm)
{
    // Its path depends on its speed only in corners, so all of it is planned at their speed.
    float speed = float_min(max_speed, LINE_CORNER_SPEED);
    float end_cm = most_cm;
    for (;;) {
        float driven_cm = (float)plan->count * PLAN_STEP_CM;
        plan->poses[plan->count++] = pose;
        while (on + 1 < line->count && line_is_passed(line, on, pose.position)) {
            on++;
        }
        const LineSegment *segment = &line->segments[on];
        if (on + 1 == line->count) {
            float left_cm = segment->length_cm - segment_progress_cm(segment, pose.position);
            end_cm = float_min(most_cm, driven_cm + left_cm);
        }
        if (plan->count == PLAN_MOST_POSES || end_cm < driven_cm + PLAN_STEP_CM / 2) {
            break;
        }
        if (line->count == 0 || is_on_line(line, segment, pose)) {
            pose.facing = line->count > 0 ? segment->direction : pose.facing;
            pose.position = vec2_add_scaled(pose.position, pose.facing, PLAN_STEP_CM);
        } else {
            chassis_roll(&pose, line_pursue(line, on, pose, speed), PLAN_STEP_CM);
        }
    }
    finish(plan, float_max(end_cm, float_min(plan->manoeuvre_cm, most_cm)));
}

void plan_make(Plan *plan, const Line *line, Pose pose, float max_speed, float most_cm)
{
    plan->count = 0;
    plan->manoeuvre_cm = 0;
    follow_line(plan, line, 0, pose, max_speed, most_cm);
}

// Rolls through some of a manoeuvre, and returns what that was too short by. The pose that it is
// left at faces the way that it goes.
static float roll_through(Manoeuvre *rest, Pose *pose, float distance_cm, Pose *going)
{
    while (rest->count > 0 && distance_cm > 0) {
        Arc arc = manoeuvre_take(rest, float_min(distance_cm, fabsf(rest->arcs[0].length_cm)));
        chassis_roll(pose, arc.curvature_per_cm, arc.length_cm);
        distance_cm -= fabsf(arc.length_cm);
        *going = (Pose){pose->position, vec2_scale(pose->facing, arc.length_cm < 0 ? -1 : 1)};
    }
    return distance_cm;
}

void plan_make_after(Plan *plan, const Manoeuvre *manoeuvre, const Line *line, Pose pose,
                     float max_speed, float most_cm)
{
    Manoeuvre rest = *manoeuvre;
    Pose going = {pose.position, vec2_scale(pose.facing, manoeuvre_reverses(&rest) ? -1 : 1)};
    uint32_t on = 0;
    plan->poses[0] = going;
    plan->manoeuvre_cm = manoeuvre_length_cm(manoeuvre);
    for (plan->count = 1; rest.count > 0 && plan->count < PLAN_MOST_POSES; plan->count++) {
        // A step with a change of gear in it shows that, which is as far as the vehicle gets.
        float shown_cm = float_min(PLAN_STEP_CM, manoeuvre_cusp_cm(&rest));
        float left_cm = roll_through(&rest, &pose, shown_cm, &going);
        plan->poses[plan->count] = going;
        left_cm += roll_through(&rest, &pose, PLAN_STEP_CM - shown_cm, &going);
        while (line && on + 1 < line->count &&
               line_is_done(line, on, pose.position, PASSING_LEEWAY_CM)) {
            on++;
        }
        if (rest.count == 0 && line && shown_cm == PLAN_STEP_CM &&
            vec2_dot(going.facing, pose.facing) > 0) {
            chassis_roll(&pose, 0, left_cm);
            follow_line(plan, line, on, pose, max_speed, most_cm);
            return;
        }
    }
    finish(plan, float_min(plan->manoeuvre_cm, most_cm));
}

// The loops over chunks and over poses neither branch nor shift, so that compilers vectorise them.
static const uint32_t BITS[PLAN_MOST_CHUNKS] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};

// A bit for each chunk.
static inline uint32_t chunks_near(const Plan *plan, Vec2 point, float reach_cm)
{
    Box near = box_grow((Box){point, point}, reach_cm);
    if (!box_overlaps(near, plan->bounds)) {
        return 0;
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < PLAN_MOST_CHUNKS; i++) {
        Box box = plan->chunks[i];
        found |= BITS[i] & -(uint32_t)((near.min.x <= box.max.x) & (box.min.x <= near.max.x) &
                                       (near.min.y <= box.max.y) & (box.min.y <= near.max.y));
    }
    return found;
}

static PoseSet all_poses(const Plan *plan)
{
    return ((PoseSet)1 << plan->count) - 1;
}

PoseSet plan_near(const Plan *plan, Vec2 point, float reach_cm)
{
    const PoseSet whole_chunk = (1 << PLAN_CHUNK_POSES) - 1;
    PoseSet near = 0;
    for (uint32_t chunks = chunks_near(plan, point, reach_cm); chunks; chunks &= chunks - 1) {
        near |= whole_chunk << __builtin_ctz(chunks) * PLAN_CHUNK_POSES;
    }
    return near & all_poses(plan);
}

PoseSet plan_touching(const Plan *plan, Pose other, Vec2 half_size, float reach_cm)
{
    PoseSet touching = 0;
    for (uint32_t chunks = chunks_near(plan, other.position, reach_cm); chunks;
         chunks &= chunks - 1) {
        uint32_t first = (uint32_t)__builtin_ctz(chunks) * PLAN_CHUNK_POSES, found = 0;
        const Pose *poses = &plan->poses[first];
        for (uint32_t i = 0; i < PLAN_CHUNK_POSES; i++) {
            found |= BITS[i] & -(uint32_t)chassis_touches(poses[i], other, half_size);
        }
        touching |= (PoseSet)found << first;
    }
    return touching & all_poses(plan);
}

float plan_gap_cm(const Plan *plan, Pose other, Vec2 half_size)
{
    // In a turn the nose swings wide between two poses, so a near miss is looked at more finely.
    const int parts = 5;
    const Vec2 near_size = vec2_add(half_size, (Vec2){PLAN_STEP_CM * 0.6f, PLAN_STEP_CM * 0.5f});
    if (chassis_touches(plan->poses[0], other, half_size)) {
        return 0;
    }
    PoseSet near = plan_touching(plan, other, near_size, 2 * vec2_length(near_size));
    for (near &= ~(PoseSet)1; near;) {
        uint32_t i = pose_set_pop(&near);
        Pose from = plan->poses[i - 1], to = plan->poses[i];
        from.facing = vec2_scale(from.facing, vec2_dot(from.facing, to.facing) < 0 ? -1 : 1);
        for (int part = 1; part <= parts; part++) {
            float share = (float)part / (float)parts;
            Pose between = {vec2_lerp(from.position, to.position, share),
                            vec2_direction_or(vec2_lerp(from.facing, to.facing, share), to.facing)};
            if (chassis_touches(between, other, half_size)) {
                return ((float)(i - 1) + share - 0.5f / (float)parts) * PLAN_STEP_CM;
            }
        }
    }
    return INFINITY;
}
