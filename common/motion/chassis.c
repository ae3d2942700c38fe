#include "motion/chassis.h"

#include "geometry/edge.h"
#include "geometry/trig.h"

static const float ENGINE_CM_PER_S2 = 400;
static const float BRAKES_CM_PER_S2 = 1200;
static const float DRAG_PER_S = 0.1f;
static const double FULL_LOCK_RADIANS = 35 * TRIG_PI / 180;

float chassis_next_speed(float speed, float max_speed, Controls controls)
{
    bool reverses = speed < 0 || (speed == 0 && controls.throttle < 0);
    float way = reverses ? -1 : 1, pace = fabsf(speed);
    float top = reverses ? float_min(max_speed, CHASSIS_REVERSE_SPEED) : max_speed;
    float acceleration = ENGINE_CM_PER_S2 * controls.throttle * way -
                         BRAKES_CM_PER_S2 * controls.brake - DRAG_PER_S * pace;
    return way * float_clamp(pace + acceleration * TICK_SECONDS, 0, float_max(pace, top));
}

Chassis chassis_step(Chassis chassis, Controls controls, float max_speed)
{
    float speed = chassis_next_speed(chassis.speed, max_speed, controls);
    if (speed == 0) {
        return (Chassis){.motion.position = chassis.motion.position, .heading = chassis.heading};
    }
    // The step is taken from the origin, so that the velocity is as exact far from it as near.
    Pose step = {.facing = trig_direction(chassis.heading)};
    float turn = chassis_roll(&step, chassis_curvature(controls.steer), speed * TICK_SECONDS);
    return (Chassis){{vec2_add(chassis.motion.position, step.position),
                      vec2_scale(step.position, TICKS_PER_SECOND)},
                     trig_wrap_degrees(chassis.heading + turn * (float)(180 / TRIG_PI)),
                     speed};
}

Controls chassis_cap_speed(Controls controls, float speed, float cap)
{
    // The most that engine and brakes together may give.
    float most = (cap - speed) * TICKS_PER_SECOND + DRAG_PER_S * speed;
    float throttle = (most + BRAKES_CM_PER_S2 * controls.brake) / ENGINE_CM_PER_S2;
    controls.throttle = float_clamp(throttle, 0, controls.throttle);
    controls.brake = float_clamp(-most / BRAKES_CM_PER_S2, controls.brake, 1);
    return controls;
}

float chassis_speed_within(float distance_cm, float final_speed)
{
    // Without this it would close in on a spot for ever.
    const float near_enough_cm = 2;
    float room_cm = distance_cm < near_enough_cm ? 0 : distance_cm;
    return sqrtf(final_speed * final_speed + BRAKES_CM_PER_S2 * room_cm);
}

float chassis_stopping_cm(float speed)
{
    return speed * speed / BRAKES_CM_PER_S2;
}

float chassis_curvature(float steer)
{
    double angle = steer * FULL_LOCK_RADIANS;
    return (float)(trig_sin(angle) / trig_cos(angle)) / CHASSIS_WHEELBASE_CM;
}

float chassis_steer(float curvature_per_cm)
{
    return (float)(trig_atan2(curvature_per_cm * CHASSIS_WHEELBASE_CM, 1) / FULL_LOCK_RADIANS);
}

float chassis_curvature_through(Vec2 local)
{
    // The centre and the point are equally far from the pivot, which is in line with the rear axle.
    return 2 * local.y / (vec2_dot(local, local) + CHASSIS_WHEELBASE_CM * local.x);
}

bool chassis_touches_ball(Pose pose, Vec2 centre, float radius)
{
    Vec2 local = pose_to_local(pose, centre);
    Vec2 nearest = box_clamp(box_around((Vec2){0, 0}, CHASSIS_HALF_SIZE), local);
    return vec2_distance_squared(local, nearest) <= radius * radius;
}

bool chassis_touches_edge(Pose pose, Edge edge)
{
    Vec2 a = pose_to_local(pose, edge.a), b = pose_to_local(pose, edge.b),
         along = vec2_subtract(b, a);
    Box body = box_grow(box_around((Vec2){0, 0}, CHASSIS_HALF_SIZE), edge.radius);
    return box_overlaps(body, box_include((Box){a, a}, b)) &&
           fabsf(vec2_cross(a, along)) <= body.max.x * fabsf(along.y) + body.max.y * fabsf(along.x);
}

bool chassis_is_blocked(Pose from, Pose to, Edge edge)
{
    return chassis_touches_edge(to, edge) &&
           (!chassis_touches_edge(from, edge) ||
            edge_distance(edge, to.position) < edge_distance(edge, from.position));
}

Vec2 chassis_keep_within(Pose pose, Box box)
{
    float x = fabsf(pose.facing.x), y = fabsf(pose.facing.y);
    Vec2 half = {CHASSIS_HALF_LENGTH_CM * x + CHASSIS_HALF_WIDTH_CM * y,
                 CHASSIS_HALF_LENGTH_CM * y + CHASSIS_HALF_WIDTH_CM * x};
    return box_clamp((Box){vec2_add(box.min, half), vec2_subtract(box.max, half)}, pose.position);
}
