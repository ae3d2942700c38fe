#include "world/vehicle/plan.h"

static void draw_boxes(Plan *plan)
{
    plan->bounds = (Box){plan->poses[0].position, plan->poses[0].position};
    for (uint32_t first = 0; first < plan->count; first += PLAN_PIECE_POSES) {
        Box box = {plan->poses[first].position, plan->poses[first].position};
        for (uint32_t i = first + 1; i < first + PLAN_PIECE_POSES && i < plan->count; i++) {
            box = box_include(box, plan->poses[i].position);
        }
        plan->pieces[first / PLAN_PIECE_POSES] = box;
        plan->bounds = box_include(box_include(plan->bounds, box.min), box.max);
    }
}

// Whether steering would keep it as it is for the next step, which saves working that out.
static bool runs_true(const Line *line, const Stretch *stretch, Pose pose)
{
    const float unaffected_cm = 600;
    Vec2 end = pose_sees((Pose){pose.position, stretch->direction}, stretch->to);
    return end.x > unaffected_cm && fabsf(end.y + line->offset_cm) < 3 &&
           vec2_dot(pose.facing, stretch->direction) > 0.9999f;
}

void plan_make(Plan *plan, const Line *line, Pose pose, float max_speed, float most_cm)
{
    const float horizon_cm = (PLAN_MOST_POSES - 1) * PLAN_STEP_CM;
    // Its path depends on its speed only in corners, so all of it is planned at their speed.
    float speed = float_min(max_speed, LINE_CORNER_SPEED);
    float end_cm = most_cm;
    uint32_t on = 0;
    for (plan->count = 0;;) {
        float driven_cm = (float)plan->count * PLAN_STEP_CM;
        plan->poses[plan->count++] = pose;
        while (on + 1 < line->count && line_is_passed(line, on, pose.position)) {
            on++;
        }
        const Stretch *stretch = &line->stretches[on];
        if (on + 1 == line->count) {
            float left_cm = stretch->length_cm - stretch_progress_cm(stretch, pose.position);
            end_cm = float_min(most_cm, driven_cm + left_cm);
        }
        if (plan->count == PLAN_MOST_POSES || end_cm < driven_cm + PLAN_STEP_CM / 2) {
            break;
        }
        if (line->count == 0 || runs_true(line, stretch, pose)) {
            pose.facing = line->count > 0 ? stretch->direction : pose.facing;
            pose.position = vec2_add_scaled(pose.position, pose.facing, PLAN_STEP_CM);
        } else {
            chassis_roll(&pose, line_pursue(line, on, pose, speed), PLAN_STEP_CM);
        }
    }
    plan->ends = end_cm < horizon_cm;
    plan->length_cm = float_clamp(end_cm, 0, horizon_cm);
    draw_boxes(plan);
}

PlanRange plan_near(const Plan *plan, Vec2 point, float reach_cm)
{
    Box near = box_grow((Box){point, point}, reach_cm);
    PlanRange range = {0, 0};
    if (!box_overlaps(near, plan->bounds)) {
        return range;
    }
    for (uint32_t first = 0; first < plan->count; first += PLAN_PIECE_POSES) {
        if (box_overlaps(near, plan->pieces[first / PLAN_PIECE_POSES])) {
            range = (PlanRange){range.end > 0 ? range.first : first, first + PLAN_PIECE_POSES};
        }
    }
    range.end = range.end < plan->count ? range.end : plan->count;
    return range;
}

float plan_gap_cm(const Plan *plan, Pose other, Vec2 half_size)
{
    // In a turn the nose swings wide between two poses, so a near miss is looked at more finely.
    const int parts = 5;
    const Vec2 near_size = vec2_add(half_size, (Vec2){PLAN_STEP_CM * 0.6f, PLAN_STEP_CM * 0.5f});
    if (chassis_touches(plan->poses[0], other, half_size)) {
        return 0;
    }
    PlanRange range = plan_near(plan, other.position, 2 * vec2_length(near_size));
    for (uint32_t i = range.first > 0 ? range.first : 1; i < range.end; i++) {
        Pose from = plan->poses[i - 1], to = plan->poses[i];
        if (!chassis_touches(to, other, near_size)) {
            continue;
        }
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
