// Blind alleys. Where a vehicle's line ends or turns back between walls that leave no room to turn
// past another, it has to back out, and so would all that had followed it in. So they go in one at
// a time, and wait well short of the mouth. Nobody authors an alley: it is measured along the line.

#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

enum {
    // One that has stood so long with nowhere to go is not waited for.
    PARKED_TICKS = 20 * TICKS_PER_SECOND
};

static const float WIDEST_CM = 800, LONGEST_CM = 10000, PROBE_SPACING_CM = 200;
// Where the line does not show the way on, a wall this near beyond its end does.
static const float BLIND_CM = 2000;
// The room that is left before the mouth, for the one that comes out to turn in.
static const float APRON_CM = 1300;

typedef struct Alley {
    Vec2 end, mouth;
    float mouth_cm; // along the line from the vehicle
} Alley;

// How far a ray goes before it meets an edge, up to a limit.
static float cast(World *world, Slot slot, Pose ray, float most_cm)
{
    Box box = box_include((Box){ray.position, ray.position},
                          vec2_add_scaled(ray.position, ray.facing, most_cm));
    Barriers barriers = ground_barriers(world_ground(world), box, slot, &vehicles_of(world)->edges);
    float nearest_cm = most_cm;
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        Vec2 a = pose_to_local(ray, barriers.edges[i].a),
             b = pose_to_local(ray, barriers.edges[i].b);
        if ((a.y < 0) != (b.y < 0)) {
            float ahead_cm = vec2_lerp(a, b, a.y / (a.y - b.y)).x;
            nearest_cm = ahead_cm >= 0 ? float_min(nearest_cm, ahead_cm) : nearest_cm;
        }
    }
    return nearest_cm;
}

static bool is_narrow(World *world, Slot slot, Pose pose)
{
    Pose right = {pose.position, vec2_perp(pose.facing)};
    Pose left = {pose.position, vec2_scale(right.facing, -1)};
    return cast(world, slot, right, WIDEST_CM) + cast(world, slot, left, WIDEST_CM) < WIDEST_CM;
}

static bool is_inside(const World *world, const Driver *driver, Alley alley)
{
    Vec2 position = driver->pose.position;
    return edge_distance((Edge){alley.mouth, alley.end, 0}, position) < WIDEST_CM / 2 &&
           vec2_distance(position, alley.end) < vec2_distance(alley.mouth, alley.end) &&
           !course_is_walled_off(world, driver, alley.end);
}

// False if there is none ahead, or if it is in it already.
static bool find_alley(World *world, const Driver *driver, Alley *alley)
{
    const Line *line = &driver->line;
    const float own_cm = segment_progress_cm(&line->segments[0], driver->pose.position);
    const LineSegment *last = line->segments;
    float end_cm = last->length_cm;
    while (!last->has_sharp_end) {
        end_cm += (++last)->length_cm;
    }
    bool turns_back = last < &line->segments[line->count - 1];
    Pose beyond = {last->to, last->direction};
    if (end_cm - own_cm > LONGEST_CM ||
        !ground_is_near(world_ground(world), box_grow((Box){last->to, last->to}, WIDEST_CM)) ||
        !(turns_back || cast(world, driver->vehicle->slot, beyond, BLIND_CM) < BLIND_CM)) {
        return false;
    }
    float along_cm = end_cm;
    while (along_cm > float_max(0, end_cm - LONGEST_CM) &&
           is_narrow(world, driver->vehicle->slot, line_pose_at(line, along_cm))) {
        along_cm -= PROBE_SPACING_CM;
    }
    *alley = (Alley){last->to, line_pose_at(line, along_cm).position, along_cm - own_cm};
    return along_cm < end_cm - PROBE_SPACING_CM && !is_inside(world, driver, *alley);
}

static bool is_bound_for(const Driver *driver, Vec2 point)
{
    for (uint32_t i = 0; i < driver->line.count; i++) {
        if (vec2_distance(driver->line.segments[i].to, point) < CHASSIS_HALF_LENGTH_CM) {
            return true;
        }
    }
    return false;
}

static bool is_ahead_in_turn(const Driver *other, const Driver *driver, Alley alley)
{
    return !driver->tactics->has_turn && other->stop_cm > 0 && is_bound_for(other, alley.end) &&
           (other->tactics->has_turn || other->tactics->alley_ticks > driver->tactics->alley_ticks);
}

// One that is inside, or else one that is ahead of it in turn.
static const Driver *find_first(World *world, const Driver *driver, Alley alley)
{
    SlotList *found = &vehicles_of(world)->found;
    found->count = 0;
    bodies_in_box(world,
                  box_grow(box_include((Box){alley.end, alley.end}, alley.mouth), 3 * APRON_CM),
                  found);
    const Driver *first = NULL;
    for (uint32_t i = 0; i < found->count; i++) {
        const Driver *other = driver_find(world, actor_id(world, found->items[i]));
        if (!other || other->root == driver->root ||
            (other->line.count == 0 && other->vehicle->standing_ticks > PARKED_TICKS)) {
            continue;
        }
        if (is_inside(world, other, alley)) {
            return other;
        }
        first = !first && is_ahead_in_turn(other, driver, alley) ? other : first;
    }
    return first;
}

void alleys_take_turn(World *world, Driver *driver)
{
    Tactics *tactics = driver->tactics;
    Alley alley;
    driver->alley_cm = INFINITY;
    driver->alley_user = NULL;
    if (driver->stop_cm <= 0) {
        tactics->has_turn = false;
        return;
    }
    if (!driver->def->give_way || driver->def->follow || !find_alley(world, driver, &alley)) {
        alleys_give_up(tactics);
        return;
    }
    // One that needs a manoeuvre to get any nearer waits where it is.
    bool is_stuck = tactics->held_ticks > 0 && driver->clear_cm < 2 * STAND_OFF_CM &&
                    alley.mouth_cm < 2 * APRON_CM;
    float gate_cm = is_stuck ? 0 : alley.mouth_cm - APRON_CM;
    if (gate_cm > chassis_stopping_cm(driver->vehicle->speed) + 3 * STAND_OFF_CM &&
        tactics->alley_ticks == 0) {
        driver->alley_cm = gate_cm;
        return;
    }
    driver->alley_user = find_first(world, driver, alley);
    tactics->has_turn = !driver->alley_user;
    tactics->alley_ticks += tactics->alley_ticks < UINT32_MAX;
    driver->alley_cm = driver->alley_user ? float_max(0, gate_cm) : INFINITY;
}
