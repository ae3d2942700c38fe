// A step that ends in an edge is moved out again by the shortest way, found by the separating axis
// test. That keeps its turn, so a vehicle with its nose to a wall can still steer off it.

#include "motion/driving.h"

#include "geometry/trig.h"

// A steer within 40 degrees of straight behind selects reverse, so one of eight keys always does.
// Reverse then holds out to 75 degrees, so that the next key steers the tail.
static const float REVERSE_COSINE = -0.766f, STILL_REVERSE_COSINE = -0.259f;
// Full lock from 24 degrees off. Above that speed it is gentler, or it would overshoot in a tick.
static const float STEER_GAIN = 2.5f, STEER_GAIN_SPEED = 1200;
// The share of the wanted speed that is left in a turn of a right angle or more.
static const float TURNING_SHARE = 0.6f;
// At full lock, the wheels keep this speed against an edge. Below the second, they stop.
static const float SCRAPING_SPEED = 300, STALLING_SPEED = 10;
static const float NO_DEPTH_CM = 0.01f, NO_STEP_CM = 0.1f;

enum {
    MOST_CONTACTS = 4,
    WORLD_SIDES = 4,
};

static float top_speed(bool reverses, float max_speed)
{
    return reverses ? float_min(max_speed, CHASSIS_REVERSE_SPEED) : max_speed;
}

Controls driving_controls(Chassis chassis, Steer steer, float max_speed)
{
    Vec2 wanted = steer_to_vector(steer);
    float share = vec2_length(wanted), pace = fabsf(chassis.speed);
    if (share == 0) {
        return (Controls){.brake = 1};
    }
    Vec2 local = vec2_unrotate(vec2_scale(wanted, 1 / share), trig_direction(chassis.heading));
    bool reverses = local.x < (chassis.speed < 0 ? STILL_REVERSE_COSINE : REVERSE_COSINE);
    if (pace > 0 && reverses != (chassis.speed < 0)) {
        return (Controls){.brake = 1};
    }
    float onward = float_max(0, reverses ? -local.x : local.x);
    float sine = onward > 0 ? local.y : copysignf(1, local.y);
    float gain = STEER_GAIN * STEER_GAIN_SPEED / float_max(pace, STEER_GAIN_SPEED);
    float cap =
        share * top_speed(reverses, max_speed) * (TURNING_SHARE + (1 - TURNING_SHARE) * onward);
    Controls controls = {.throttle = 1, .steer = float_clamp(sine * gain, -1, 1)};
    controls = chassis_cap_speed(controls, pace, cap);
    controls.throttle *= reverses ? -1 : 1;
    return controls;
}

// The way out of an edge.
typedef struct Contact {
    Vec2 normal;
    float depth_cm; // not positive if they are apart
} Contact;

static Contact shallower(Contact a, Contact b)
{
    return b.depth_cm < a.depth_cm ? b : a;
}

static Contact find_contact(Pose pose, Edge edge)
{
    Vec2 a = pose_to_local(pose, edge.a), b = pose_to_local(pose, edge.b);
    float margin_cm = edge.radius + DRIVING_SKIN_CM;
    Vec2 half = vec2_add(CHASSIS_HALF_SIZE, (Vec2){margin_cm, margin_cm});
    Vec2 across = vec2_perp(vec2_direction_or(vec2_subtract(b, a), (Vec2){1, 0}));
    across = vec2_scale(across, vec2_dot(across, a) > 0 ? -1 : 1);

    Contact contact = {across,
                       half.x * fabsf(across.x) + half.y * fabsf(across.y) + vec2_dot(across, a)};
    contact = shallower(contact, (Contact){{-1, 0}, half.x - float_min(a.x, b.x)});
    contact = shallower(contact, (Contact){{1, 0}, half.x + float_max(a.x, b.x)});
    contact = shallower(contact, (Contact){{0, -1}, half.y - float_min(a.y, b.y)});
    contact = shallower(contact, (Contact){{0, 1}, half.y + float_max(a.y, b.y)});
    return (Contact){vec2_rotate(contact.normal, pose.facing), contact.depth_cm};
}

// A tie goes by the normal, so that the order of the edges makes no difference.
static bool is_deeper(Contact a, Contact b)
{
    return a.depth_cm != b.depth_cm   ? a.depth_cm > b.depth_cm
           : a.normal.x != b.normal.x ? a.normal.x > b.normal.x
                                      : a.normal.y > b.normal.y;
}

// The barriers' edges, and then the world's sides.
static Edge edge_at(const Barriers *barriers, uint32_t index)
{
    if (index < barriers->edge_count) {
        return barriers->edges[index];
    }
    Vec2 size = barriers->world_size;
    const Vec2 corners[WORLD_SIDES + 1] = {{0, 0}, {size.x, 0}, size, {0, size.y}, {0, 0}};
    index -= barriers->edge_count;
    return (Edge){corners[index], corners[index + 1], 0};
}

// An edge that was put on the vehicle does not throw it off. The vehicle may drive away from it.
static Contact deepest_contact(Pose from, Pose to, const Barriers *barriers)
{
    Contact deepest = {{0, 0}, 0};
    for (uint32_t i = 0; i < barriers->edge_count + WORLD_SIDES; i++) {
        Edge edge = edge_at(barriers, i);
        Contact contact = find_contact(to, edge);
        if (is_deeper(contact, deepest) && !chassis_touches_edge(from, edge)) {
            deepest = contact;
        }
    }
    return deepest;
}

// Moves the end of a step out of the edges. Returns the share of its way that they leave it, which
// is 1 if it met none.
static float push_out(Pose from, Pose *to, Vec2 way, const Barriers *barriers)
{
    Vec2 left = way;
    for (int i = 0; i < MOST_CONTACTS; i++) {
        Contact contact = deepest_contact(from, *to, barriers);
        if (contact.depth_cm <= NO_DEPTH_CM) {
            break;
        }
        to->position = vec2_add_scaled(to->position, contact.normal, contact.depth_cm);
        left = vec2_add_scaled(left, contact.normal, -float_min(0, vec2_dot(left, contact.normal)));
    }
    return vec2_equal(left, way) ? 1 : vec2_dot(left, way);
}

static bool is_blocked(Pose from, Pose to, const Barriers *barriers)
{
    for (uint32_t i = 0; i < barriers->edge_count; i++) {
        if (chassis_is_blocked(from, to, barriers->edges[i])) {
            return true;
        }
    }
    // Neither end of a long step need touch an edge that it leaps.
    Motion step = {from.position,
                   vec2_scale(vec2_subtract(to.position, from.position), TICKS_PER_SECOND)};
    return barriers->edge_count > 0 &&
           !vec2_equal(edge_slide(step, 0, barriers).velocity, step.velocity);
}

// No push takes it farther than this, or being wedged between two edges could fling it.
static float longest_step_cm(float speed)
{
    return 2 * fabsf(speed) * TICK_SECONDS + 2 * DRIVING_SKIN_CM;
}

Chassis driving_step(Chassis chassis, Steer steer, float max_speed, const Barriers *barriers)
{
    const Chassis standing = {.motion.position = chassis.motion.position,
                              .heading = chassis.heading};
    Controls controls = driving_controls(chassis, steer, max_speed);
    Chassis next = chassis_step(chassis, controls, max_speed);
    if (next.speed == 0) {
        return standing;
    }
    Pose from = {chassis.motion.position, trig_direction(chassis.heading)};
    Pose to = {next.motion.position, trig_direction(next.heading)};
    float share = push_out(from, &to, vec2_scale(to.facing, next.speed < 0 ? -1 : 1), barriers);
    Vec2 step = vec2_subtract(to.position, from.position);
    if (!vec2_equal(to.position, next.motion.position) &&
        vec2_length(step) > longest_step_cm(next.speed)) {
        return standing;
    }
    to.position = chassis_keep_within(to, (Box){.max = barriers->world_size});
    if (is_blocked(from, to, barriers)) {
        return standing;
    }
    if (!vec2_equal(to.position, next.motion.position)) {
        step = vec2_subtract(to.position, from.position);
        next.motion = (Motion){to.position, vec2_scale(step, TICKS_PER_SECOND)};
    }
    if (share < 1) {
        float cap = float_max(share * top_speed(next.speed < 0, max_speed),
                              SCRAPING_SPEED * fabsf(controls.steer));
        next.speed = cap < STALLING_SPEED ? 0 : float_clamp(next.speed, -cap, cap);
    }
    return next.speed == 0 && vec2_length(step) < NO_STEP_CM ? standing : next;
}

float driving_reach(float speed, float max_speed, uint32_t ticks)
{
    // An edge counts as having square corners, and a vehicle that is put across the world's edge
    // is moved in.
    return 2 * CHASSIS_REACH_CM +
           (float)ticks * longest_step_cm(float_max(fabsf(speed), max_speed));
}

void driving_append_sides(Pose pose, Edges *edges)
{
    const float x = CHASSIS_HALF_LENGTH_CM, y = CHASSIS_HALF_WIDTH_CM;
    const Vec2 corners[] = {{x, y}, {-x, y}, {-x, -y}, {x, -y}, {x, y}};
    for (int i = 0; i < 4; i++) {
        ARRAY_PUSH(edges,
                   (Edge){vec2_add(pose.position, vec2_rotate(corners[i], pose.facing)),
                          vec2_add(pose.position, vec2_rotate(corners[i + 1], pose.facing)), 0});
    }
}
