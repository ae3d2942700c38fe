// A vehicle's shape, and how it rolls: a rectangle on the kinematic bicycle model, as in
// Rajamani, "Vehicle Dynamics and Control", chapter 2. It knows nothing of the world, so a
// client can predict a vehicle with the very step that the server takes.

#pragma once

#include "geometry/outline.h"
#include "geometry/vec2.h"

#define CHASSIS_HALF_LENGTH_CM 225.0f
#define CHASSIS_HALF_WIDTH_CM 90.0f
#define CHASSIS_HALF_SIZE ((Vec2){CHASSIS_HALF_LENGTH_CM, CHASSIS_HALF_WIDTH_CM})
#define CHASSIS_WHEELBASE_CM 270.0f
// No corner is farther than this from the centre.
#define CHASSIS_REACH_CM 245.0f
// The curvature of the rear axle's path at full lock: tan(35 degrees) over the wheelbase.
#define CHASSIS_TIGHTEST_PER_CM (0.70020754f / CHASSIS_WHEELBASE_CM)

#define CHASSIS_REVERSE_SPEED 450.0f

typedef struct Pose {
    Vec2 position; // of the centre
    Vec2 facing;   // a unit vector
} Pose;

typedef struct Controls {
    float throttle; // -1 to 1; negative is the reverse gear
    float brake;    // 0 to 1
    float steer;    // -1 to 1; positive turns the wheels right
} Controls;

typedef struct Chassis {
    Motion motion;
    float heading;
    float speed; // negative in reverse
} Chassis;

// One tick of driving. The engine never takes it past `max_speed`, or past CHASSIS_REVERSE_SPEED
// backward. A throttle against the way that it rolls slows it, and it stands before it turns back.
Chassis chassis_step(Chassis chassis, Controls controls, float max_speed);

// A point in the vehicle's frame: x ahead, and y to the right.
static inline Vec2 pose_to_local(Pose pose, Vec2 point)
{
    return vec2_unrotate(vec2_subtract(point, pose.position), pose.facing);
}

// The speed that the step would give.
float chassis_next_speed(float speed, float max_speed, Controls controls);
// Eases the throttle, and then brakes, so that the next speed is at most the cap if it can be.
// This and the next two are for speeds and throttles that are not negative.
Controls chassis_cap_speed(Controls controls, float speed, float cap);
// The speed from which half of the brakes' strength slows it to `final_speed` within a distance.
float chassis_speed_within(float distance_cm, float final_speed);
// The distance in which half of the brakes' strength stops it.
float chassis_stopping_cm(float speed);

// From a steer to the curvature of the rear axle's path, and back.
float chassis_curvature(float steer);
float chassis_steer(float curvature_per_cm);
// The curvature that takes the centre over a point in its frame, whatever the lock allows.
float chassis_curvature_through(Vec2 local);

// Rolls the centre some way along an arc, and returns the radians by which it has turned.
static inline float chassis_roll(Pose *pose, float curvature_per_cm, float distance_cm)
{
    // The centre is ahead of the rear axle, so it slips toward the inside of the turn.
    float slip = curvature_per_cm * (CHASSIS_WHEELBASE_CM / 2);
    float axle_cm = distance_cm / sqrtf(1 + slip * slip);
    float half = axle_cm * curvature_per_cm / 2, square = half * half;
    // A step turns so little that a short Taylor series serves for the cosine and sine.
    Vec2 half_turn = {1 - square * (0.5f - square * (1.0f / 24)), half * (1 - square * (1.0f / 6))};
    Vec2 midway = vec2_rotate(pose->facing, half_turn);
    pose->position = vec2_add(pose->position, vec2_rotate((Vec2){axle_cm, axle_cm * slip}, midway));
    pose->facing = vec2_rotate(midway, half_turn);
    return 2 * half;
}

// Whether two rectangles of this half length and half width touch, by the separating axis test.
static inline bool chassis_touches(Pose a, Pose b, Vec2 half)
{
    float cosine = fabsf(vec2_dot(a.facing, b.facing));
    float sine = fabsf(vec2_cross(a.facing, b.facing));
    float along_cm = half.x * (1 + cosine) + half.y * sine;
    float across_cm = half.y * (1 + cosine) + half.x * sine;
    Vec2 from_a = pose_to_local(a, b.position), from_b = pose_to_local(b, a.position);
    // With no branch, so that a loop over poses can use vectors.
    return (fabsf(from_a.y) <= across_cm) & (fabsf(from_a.x) <= along_cm) &
           (fabsf(from_b.y) <= across_cm) & (fabsf(from_b.x) <= along_cm);
}

bool chassis_touches_ball(Pose pose, Vec2 centre, float radius);
bool chassis_touches_edge(Pose pose, Edge edge);
// Whether an edge blocks the way from one pose to another. One that it already touches at the first
// lets it move away.
bool chassis_is_blocked(Pose from, Pose to, Edge edge);
// The nearest position at which the rectangle is within the box.
Vec2 chassis_keep_within(Pose pose, Box box);
