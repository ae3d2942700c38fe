#include "world/vehicle/plan.h"

#include "geometry/box_grid.h"

static void draw_boxes(Plan *plan)
{
    for (uint32_t i = plan->count; i % PLAN_PIECE_POSES != 0; i++) {
        plan->poses[i] = plan->poses[i - 1];
    }
    Box bounds = {plan->poses[0].position, plan->poses[0].position};
    for (uint32_t piece = 0; piece < PLAN_MOST_PIECES; piece++) {
        Box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
        if (piece * PLAN_PIECE_POSES < plan->count) {
            for (uint32_t i = 0; i < PLAN_PIECE_POSES; i++) {
                box = box_include(box, plan->poses[piece * PLAN_PIECE_POSES + i].position);
            }
            bounds = box_join(bounds, box);
        }
        plan->pieces[piece] = box;
    }
    plan->bounds = bounds;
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

// The loops over pieces and over poses neither branch nor shift, so that compilers vectorise them.
static const uint32_t BITS[PLAN_MOST_PIECES] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};

// A bit for each piece.
static uint32_t pieces_near(const Plan *plan, Vec2 point, float reach_cm)
{
    Box near = box_grow((Box){point, point}, reach_cm);
    if (!box_overlaps(near, plan->bounds)) {
        return 0;
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < PLAN_MOST_PIECES; i++) {
        Box box = plan->pieces[i];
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
    const PoseSet whole_piece = (1 << PLAN_PIECE_POSES) - 1;
    PoseSet near = 0;
    for (uint32_t pieces = pieces_near(plan, point, reach_cm); pieces; pieces &= pieces - 1) {
        near |= whole_piece << __builtin_ctz(pieces) * PLAN_PIECE_POSES;
    }
    return near & all_poses(plan);
}

PoseSet plan_touching(const Plan *plan, Pose other, Vec2 half_size, float reach_cm)
{
    PoseSet touching = 0;
    for (uint32_t pieces = pieces_near(plan, other.position, reach_cm); pieces;
         pieces &= pieces - 1) {
        uint32_t first = (uint32_t)__builtin_ctz(pieces) * PLAN_PIECE_POSES, found = 0;
        const Pose *poses = &plan->poses[first];
        for (uint32_t i = 0; i < PLAN_PIECE_POSES; i++) {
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
