// The two manoeuvres that get a vehicle out of a jam, as goals for the search: to get on along its
// own line, and to get off another's.
//
// The search avoids only what stands still. What moves is left to the claims, to which a manoeuvre
// is one more crossing: that is how a vehicle waits for a gap before it passes.

#include "geometry/trig.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

// How far a manoeuvre may lead, along x and y.
static const float RANGE_CM = 9000;
// How far along its line it looks for what is in its way.
static const float SIGHT_CM = 4500;
// A manoeuvre is worth making for this much progress, and needs this much clear road after it.
static const float LEAST_GAIN_CM = 300, RUN_OUT_CM = 400;
// A body that is slower than this stands.
static const float RESTING_SPEED = 50;
static const float BODY_DETOUR_CM = 2500;
// What it takes to turn by a radian, roughly.
static const float TURN_CM = 400;
static const float SAME_WAY_COSINE = 0.7071f;

static bool is_avoided(const Driver *driver, Regard regard)
{
    bool could_make_way = driver->hold.reason != HOLD_NONE && driver->def->give_way;
    return driver->tactics->held_ticks > 0 && !(regard == REGARD_FIXED && could_make_way);
}

// True if it is left out only for being able to make way.
static bool add_body(World *world, const Driver *driver, Slot slot, Regard regard)
{
    Vehicles *vehicles = vehicles_of(world);
    Motion motion = world->motions.items[slot];
    if (attachment_root(world, slot) == driver->root) {
        return false;
    }
    if (!actor_has(world, slot, COMPONENT_VEHICLE)) {
        if (vec2_length(motion.velocity) < RESTING_SPEED) {
            float radius = actor_at(world, slot)->radius + BODY_CLEARANCE_CM;
            surroundings_add_edge(&vehicles->around,
                                  (Edge){motion.position, motion.position, radius});
        }
        return false;
    }
    const Driver *other = driver_of(world, slot);
    if (is_avoided(other, regard) &&
        !chassis_touches(driver->pose, other->pose, CHASSIS_HALF_SIZE)) {
        surroundings_add_vehicle(&vehicles->around, other->pose);
        ARRAY_PUSH(&vehicles->standing, other);
    }
    return is_avoided(other, REGARD_ALL) && !is_avoided(other, regard);
}

// False if disregarding those that wait changes nothing, so that there is no use in searching
// again.
static bool survey(World *world, const Driver *driver, Regard regard)
{
    Vehicles *vehicles = vehicles_of(world);
    Surroundings *around = &vehicles->around;
    Box range = box_grow((Box){driver->pose.position, driver->pose.position}, RANGE_CM);
    // One that is against the world's edge needs a hair's breadth to leave it.
    Box bounds = box_grow(world_bounds(world), 1);
    around->start = driver->pose;
    around->bounds = (Box){box_clamp(bounds, range.min), box_clamp(bounds, range.max)};
    around->all.count = vehicles->standing.count = vehicles->found.count = 0;

    Barriers barriers =
        ground_barriers(world_ground(world), range, driver->vehicle->slot, &vehicles->edges);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        // The ground may give more than it is asked for, and how much more is not state.
        if (box_overlaps(range, edge_bounds(barriers.edges[i]))) {
            surroundings_add_edge(around, barriers.edges[i]);
        }
    }
    bodies_in_box(world, box_grow(range, CHASSIS_REACH_CM), &vehicles->found);
    bool is_worth_it = regard == REGARD_ALL;
    for (uint32_t i = 0; i < vehicles->found.count; i++) {
        is_worth_it |= add_body(world, driver, vehicles->found.items[i], regard);
    }
    // Looking round counts toward the tick's budget, even if no search follows.
    vehicles->search.steps += 1 + around->all.count;
    return is_worth_it;
}

// The count of tries stops at a limit, and the attempts must go on differing.
static uint32_t attempt_of(const World *world, const Driver *driver)
{
    return driver->tactics->tries < 2 ? 0 : (uint32_t)world->tick;
}

// Whether one that waits would have to drive through that pose, other than behind it.
static bool is_in_anyones_way(const Vehicles *vehicles, Pose pose)
{
    const Vec2 half = vec2_add(PASSING_HALF_SIZE, (Vec2){20, 20});
    for (uint32_t i = 0; i < vehicles->standing.count; i++) {
        const Driver *other = vehicles->standing.items[i];
        PoseSet met =
            other->plan.count > 1 ? plan_touching(&other->plan, pose, half, CONFLICT_REACH_CM) : 0;
        while (met) {
            Vec2 facing = other->plan.poses[pose_set_pop(&met)].facing;
            if (vec2_dot(facing, pose.facing) < SAME_WAY_COSINE || other->manoeuvre.count > 0) {
                return true;
            }
        }
    }
    return false;
}

// Getting on. Distances along the line count from its start, and a stage is a segment.
typedef struct Onward {
    const World *world;
    const Vehicles *vehicles;
    Slot slot;
    Regard regard;
    Line line;
    float starts_cm[LINE_MOST_SEGMENTS + 1];
    float least_cm, most_cm; // between which it may rejoin the line
    float leeway_cm;
    bool is_to_the_end; // where it stops, and does not rejoin
} Onward;

// A queue that will move on is no obstruction: there is nothing to gain by passing that.
static const Obstruction *find_obstruction(const Surroundings *around, const Driver *driver,
                                           Pose pose)
{
    for (uint32_t i = 0; i < around->all.count; i++) {
        const Obstruction *thing = &around->all.items[i];
        bool is_queue =
            thing->is_vehicle &&
            (driver->hold.outcome != OUTCOME_DEAD_END || driver->hold.reason == HOLD_GROUND) &&
            vec2_dot(thing->pose.facing, pose.facing) > SAME_WAY_COSINE;
        if (!is_queue && obstruction_blocks(thing, around->start, pose)) {
            return thing;
        }
    }
    return NULL;
}

static bool is_wall_between(const Onward *onward, Vec2 a, Vec2 b)
{
    return reach_is_walled_off(onward->world, onward->slot, a, b,
                               &vehicles_of(onward->world)->edges);
}

static bool has_room_on_line(const Onward *onward, float along_cm)
{
    float end_cm = float_min(along_cm + RUN_OUT_CM, onward->starts_cm[onward->line.count]);
    for (int i = 0; along_cm + (float)i * PLAN_STEP_CM <= end_cm; i++) {
        Pose pose = line_pose_at(&onward->line, along_cm + (float)i * PLAN_STEP_CM);
        if (!surroundings_are_clear(&onward->vehicles->around, pose)) {
            return false;
        }
    }
    Pose pose = line_pose_at(&onward->line, along_cm);
    Vec2 centre =
        vec2_add_scaled(pose.position, vec2_perp(pose.facing), -onward->line.keep_right_cm);
    return !is_in_anyones_way(onward->vehicles, pose) &&
           !is_wall_between(onward, pose.position, centre);
}

// Finds the first place on the line that has room, past whatever obstructs it.
static bool choose_where_to_rejoin(Onward *onward, const Driver *driver, float farthest_cm)
{
    const float length_cm = onward->starts_cm[onward->line.count];
    const LineSegment *first = &onward->line.segments[0];
    float own_cm =
        float_clamp(segment_progress_cm(first, driver->pose.position), 0, first->length_cm);
    onward->least_cm = own_cm + LEAST_GAIN_CM;
    onward->most_cm = own_cm + float_min(driver->leader_cm - QUEUE_SPACING_CM, driver->alley_cm);
    for (int i = 1; (float)i * PLAN_STEP_CM < float_min(SIGHT_CM, length_cm - own_cm); i++) {
        float along_cm = own_cm + (float)i * PLAN_STEP_CM;
        const Obstruction *thing = find_obstruction(&onward->vehicles->around, driver,
                                                    line_pose_at(&onward->line, along_cm));
        // What is farther on, and not what holds it, is another matter for when it gets there.
        bool is_wall = thing && !thing->is_vehicle && !vec2_equal(thing->edge.a, thing->edge.b);
        bool is_near = along_cm < onward->least_cm + 2 * RUN_OUT_CM;
        if (thing && (is_near || (!is_wall && driver->hold.reason != HOLD_GROUND))) {
            onward->least_cm = float_max(onward->least_cm, along_cm);
            onward->leeway_cm = PASSING_LEEWAY_CM;
        }
        if (thing) {
            break;
        }
    }
    while (onward->least_cm < float_min(onward->most_cm, own_cm + farthest_cm)) {
        if (onward->least_cm > length_cm - 2 * RUN_OUT_CM || driver->tactics->must_reach) {
            onward->is_to_the_end = true;
            const Driver *occupant =
                course_find_occupant(driver, &onward->line.segments[onward->line.count - 1]);
            return length_cm < onward->most_cm &&
                   !(occupant && is_avoided(occupant, onward->regard));
        }
        if (has_room_on_line(onward, onward->least_cm)) {
            return true;
        }
        onward->least_cm += PLAN_STEP_CM;
    }
    return false;
}

static bool is_walled_off(const Onward *onward, Waypoint at)
{
    return is_wall_between(onward, at.pose.position, onward->line.segments[at.stage].to);
}

// Near enough, and exact at 0, a right angle and a half turn.
static float radians_between(Vec2 a, Vec2 b)
{
    float cosine = vec2_dot(a, b), sine = fabsf(vec2_cross(a, b));
    return (float)(TRIG_PI / 2) * (1 - cosine / (fabsf(cosine) + sine));
}

static float estimate_onward(const void *context, Waypoint *at)
{
    const Onward *onward = context;
    const Line *line = &onward->line;
    // It leaves some of the leeway for the ticks, which fall elsewhere than the nodes.
    while (at->stage + 1 < line->count &&
           line_is_done(line, at->stage, at->pose.position, onward->leeway_cm - 30) &&
           !is_walled_off(onward, *at)) {
        at->stage++;
    }
    const LineSegment *segment = &line->segments[at->stage];
    float end_cm = onward->starts_cm[at->stage + 1];
    float goal_cm = onward->is_to_the_end ? onward->starts_cm[line->count] : onward->least_cm;
    if (goal_cm >= end_cm) {
        Vec2 way =
            vec2_direction_or(vec2_subtract(segment->to, at->pose.position), at->pose.facing);
        float distance_cm = vec2_distance(at->pose.position, segment->to);
        // Passing a corner must never look like a step back.
        float turns = (float)(goal_cm > end_cm) * 2 + radians_between(way, at->pose.facing);
        return distance_cm + goal_cm - end_cm + float_min(TURN_CM, distance_cm / 2) * turns +
               (goal_cm > end_cm ? TURN_CM : 0);
    }
    Vec2 local = pose_to_local((Pose){segment->from, segment->direction}, at->pose.position);
    local.y -= line_offset_at(line, segment, local.x);
    local.x = float_max(0, goal_cm - onward->starts_cm[at->stage] - local.x);
    return vec2_length(local) + TURN_CM * radians_between(at->pose.facing, segment->direction);
}

// The arc that takes the centre exactly over a point near by, if the lock allows one.
static bool arc_to(Pose pose, Vec2 point, Arc *arc)
{
    const float farthest_cm = 400;
    Vec2 local = pose_to_local(pose, point);
    float chord_cm = vec2_length(local), curvature = chassis_curvature_through(local);
    if (chord_cm > farthest_cm || !(fabsf(curvature) <= CHASSIS_TIGHTEST_PER_CM)) {
        return false;
    }
    float slip = curvature * (CHASSIS_WHEELBASE_CM / 2);
    float sine = chord_cm / 2 * fabsf(curvature) / sqrtf(1 + slip * slip);
    float stretch = sine < 1e-3f ? 1 : (float)trig_atan2(sine, sqrtf(1 - sine * sine)) / sine;
    *arc = (Arc){curvature, copysignf(chord_cm * stretch, local.x + local.y * slip)};
    return true;
}

// Whether steering by the line would take it on from there.
static bool can_drive_on(const Onward *onward, Waypoint at)
{
    for (int i = 0; (float)i * PLAN_STEP_CM < RUN_OUT_CM; i++) {
        chassis_roll(&at.pose, line_pursue(&onward->line, at.stage, at.pose, LINE_CORNER_SPEED),
                     PLAN_STEP_CM);
        if (!surroundings_are_clear(&onward->vehicles->around, at.pose)) {
            return false;
        }
    }
    return true;
}

static bool has_got_on(const void *context, Waypoint at, Arc *last)
{
    const float off_line_cm = 60, aligned_cosine = 0.95f;
    const Onward *onward = context;
    const LineSegment *segment = &onward->line.segments[at.stage];
    if (onward->is_to_the_end) {
        return at.stage + 1 == onward->line.count &&
               ((vec2_distance(at.pose.position, segment->to) <
                     segment->reach_cm - LEAST_REACH_CM &&
                 !is_walled_off(onward, at)) ||
                arc_to(at.pose, segment->to, last));
    }
    Vec2 local = pose_to_local((Pose){segment->from, segment->direction}, at.pose.position);
    float along_cm = onward->starts_cm[at.stage] + local.x;
    return along_cm >= onward->least_cm && along_cm <= onward->most_cm &&
           local.x < segment->length_cm &&
           fabsf(local.y - line_offset_at(&onward->line, segment, local.x)) < off_line_cm &&
           vec2_dot(at.pose.facing, segment->direction) > aligned_cosine &&
           !is_wall_between(onward, at.pose.position,
                            vec2_add_scaled(segment->from, segment->direction, local.x)) &&
           can_drive_on(onward, at) && !is_in_anyones_way(onward->vehicles, at.pose);
}

static Onward open_onward(const World *world, const Driver *driver, Regard regard)
{
    Vehicles *vehicles = vehicles_of(world);
    Onward onward = {.world = world,
                     .vehicles = vehicles,
                     .slot = driver->vehicle->slot,
                     .regard = regard,
                     .line = driver->line,
                     .leeway_cm = CORNER_LEEWAY_CM};
    Line *line = &onward.line;
    line->offset_cm = line->keep_right_cm = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        const LineSegment *segment = &line->segments[i];
        // It will find its way round a wall on a later leg when it has begun that.
        if (i > 0 && is_wall_between(&onward, segment->from, segment->to)) {
            line->count = i;
            line->segments[i - 1].has_sharp_end = true;
        }
        onward.starts_cm[i + 1] = onward.starts_cm[i] + segment->length_cm;
    }
    return onward;
}

static bool go_onward(World *world, Driver *driver, const Onward *onward)
{
    Vehicles *vehicles = vehicles_of(world);
    Goal goal = {onward, estimate_onward, has_got_on, INFINITY, attempt_of(world, driver)};
    if (driver->hold.reason == HOLD_BODY) {
        // A body is not worth a long way round: it is more likely to move.
        Vec2 rejoins_at = line_pose_at(&onward->line, onward->least_cm).position;
        goal.most_cost_cm = vec2_distance(driver->pose.position, rejoins_at) +
                            BODY_DETOUR_CM * (float)(1 + driver->tactics->tries);
    }
    Manoeuvre found;
    if (!search_manoeuvre(&vehicles->search, &vehicles->around, goal, &found)) {
        return false;
    }
    tactics_begin(world, driver, &found, onward->is_to_the_end ? PURPOSE_REACH : PURPOSE_REJOIN);
    driver->tactics->leeway_cm = onward->leeway_cm;
    driver->tactics->keep_right_cm = onward->line.keep_right_cm;
    return true;
}

bool escape_onward(World *world, Driver *driver, Regard regard, float farthest_cm)
{
    if (!survey(world, driver, regard)) {
        return false;
    }
    const Onward blank = open_onward(world, driver, regard);
    Onward centre = blank;
    bool has_room = choose_where_to_rejoin(&centre, driver, farthest_cm);
    // With others coming, there is often room to the right of its line much sooner than on it.
    for (int i = 0; i < MEETING_OFFSET_COUNT && meeting_is_due(driver); i++) {
        Onward right = blank;
        right.line.keep_right_cm = MEETING_OFFSETS_CM[i];
        if (choose_where_to_rejoin(&right, driver, farthest_cm) && !right.is_to_the_end &&
            line_offset_at(&right.line, right.line.segments, right.least_cm + RUN_OUT_CM) > 0 &&
            (!has_room || right.least_cm <= centre.least_cm)) {
            if (go_onward(world, driver, &right)) {
                return true;
            }
            break;
        }
    }
    return has_room && go_onward(world, driver, &centre);
}

// Making way.
typedef struct Aside {
    const Vehicles *vehicles;
    const Driver *waiter;
    const Driver *favoured; // the waiter, or the one that it is making way for in its turn
} Aside;

// A plan shows only 40 m, and a lane that is too narrow to pass in can be longer.
static bool is_on_line_of(const Driver *driver, Pose pose)
{
    for (uint32_t i = 0; i < driver->line.count; i++) {
        const LineSegment *segment = &driver->line.segments[i];
        Edge way = {i == 0 ? driver->vehicle->spot : segment->from, segment->to,
                    CHASSIS_HALF_WIDTH_CM + 30};
        if (chassis_touches_edge(pose, way)) {
            return true;
        }
    }
    return false;
}

static float estimate_aside(const void *context, Waypoint *at)
{
    (void)context;
    (void)at;
    return 0;
}

static bool is_aside(const void *context, Waypoint at, Arc *last)
{
    (void)last;
    const Aside *aside = context;
    const Vec2 half = vec2_add(PASSING_HALF_SIZE, (Vec2){40, 20});
    const Surroundings *around = &aside->vehicles->around;
    return vec2_distance(at.pose.position, around->start.position) >= PLAN_STEP_CM &&
           !plan_touching(&aside->waiter->plan, at.pose, half, CONFLICT_REACH_CM) &&
           !is_on_line_of(aside->favoured, at.pose) && !is_in_anyones_way(aside->vehicles, at.pose);
}

bool escape_aside(World *world, Driver *driver, const Driver *waiter, Regard regard)
{
    Vehicles *vehicles = vehicles_of(world);
    const Driver *favoured = waiter->tactics->purpose == PURPOSE_MAKE_WAY
                                 ? driver_find(world, waiter->tactics->favoured)
                                 : NULL;
    if (waiter->alley_user == driver && driver->tactics->alley_ticks == 0) {
        return false; // it is in an alley that the waiter wants, so only leaving that helps
    }
    Aside aside = {vehicles, waiter, favoured && favoured != driver ? favoured : waiter};
    if (!survey(world, driver, regard)) {
        return false;
    }
    if (regard == REGARD_FIXED) {
        surroundings_add_vehicle(&vehicles->around, waiter->pose);
    }
    Manoeuvre found;
    if (!search_manoeuvre(
            &vehicles->search, &vehicles->around,
            (Goal){&aside, estimate_aside, is_aside, INFINITY, attempt_of(world, driver)},
            &found)) {
        return false;
    }
    tactics_begin(world, driver, &found, PURPOSE_MAKE_WAY);
    driver->tactics->favoured = actor_id(world, aside.favoured->vehicle->slot);
    return true;
}
