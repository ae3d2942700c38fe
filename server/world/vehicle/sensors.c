// What a driver knows of its surroundings. One search finds the vehicles that matter to it, and
// every task, the claims and the crash check read that one list.

#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

static const float ON_PATH_CM = 150;
// The cosine of 45 degrees.
static const float SAME_WAY_COSINE = 0.7071f;
// It looks this far beyond where it could stop: enough to see the far side of a crossing.
static const float EXTRA_SIGHT_CM = 1500;
// A body is expected to keep on as it is going for so long, and for so far.
static const float BODY_PREDICTION_S = 1;
static const float BODY_PREDICTION_CM = 500;

void sensors_clear_index(Vehicles *vehicles)
{
    box_grid_free(&vehicles->grid);
    vehicles->grid = (BoxGrid){0};
    vehicles->listed.count = 0;
}

// A plan is listed with room to move, so that it seldom has to be listed anew.
void sensors_index_plans(World *world)
{
    const float slack_cm = 400;
    Vehicles *vehicles = vehicles_of(world);
    if (vehicles->listed.count == 0) {
        sensors_clear_index(vehicles);
        vehicles->grid = box_grid_make(world->scene->size);
    }
    while (vehicles->listed.count > vehicles->rows.count) {
        box_grid_remove(&vehicles->grid, vehicles->listed.items[--vehicles->listed.count]);
    }
    for (uint32_t row = 0; row < vehicles->rows.count; row++) {
        Box bounds = vehicles->drivers.items[row].plan.bounds;
        if (row == vehicles->listed.count) {
            ARRAY_PUSH(&vehicles->listed, (GridItem){0});
        } else {
            GridItem old = vehicles->listed.items[row];
            if (box_contains(old.bounds, bounds.min) && box_contains(old.bounds, bounds.max)) {
                continue;
            }
            box_grid_remove(&vehicles->grid, old);
        }
        vehicles->listed.items[row] = (GridItem){box_grow(bounds, slack_cm), row, 0};
        box_grid_add(&vehicles->grid, vehicles->listed.items[row]);
    }
}

// Of two that are abreast, exactly one is ahead.
static bool is_ahead_of(const Driver *first, const Driver *second)
{
    float lead_cm = vec2_dot(vec2_subtract(first->pose.position, second->pose.position),
                             vec2_add(first->pose.facing, second->pose.facing));
    return lead_cm > 0 || (lead_cm == 0 && first < second);
}

static void place_on_plan(const Driver *driver, Neighbour *other)
{
    const Plan *plan = &driver->plan;
    Pose pose = other->driver->pose;
    // One that is going nowhere can be passed closely. One that is under way may be closing in.
    float lane_cm =
        2 * (other->driver->plan.count > 1 ? CONFLICT_HALF_SIZE.y : CHASSIS_HALF_WIDTH_CM);
    bool can_be_in_line = driver->manoeuvre.count == 0 && other->driver->manoeuvre.count == 0;
    for (PoseSet near = plan_near(plan, pose.position, lane_cm); near;) {
        uint32_t i = pose_set_pop(&near);
        Vec2 local = pose_to_local(plan->poses[i], pose.position);
        if (fabsf(local.x) > PLAN_STEP_CM || fabsf(local.y) > lane_cm) {
            continue;
        }
        other->is_on_path |= vec2_dot(local, local) <= ON_PATH_CM * ON_PATH_CM;
        float ahead_cm = (float)i * PLAN_STEP_CM + local.x;
        if (other->ahead_cm == INFINITY && can_be_in_line &&
            vec2_dot(plan->poses[i].facing, pose.facing) > SAME_WAY_COSINE &&
            (i > 2 || is_ahead_of(other->driver, driver))) {
            other->ahead_cm = ahead_cm;
        }
    }
}

static void measure_gap(const Driver *driver, Neighbour *other)
{
    const Plan *plan = &driver->plan;
    Pose pose = other->driver->pose;
    // A manoeuvre was found with a margin of its own.
    other->gap_cm = driver->manoeuvre.count > 0 ? 0 : plan_gap_cm(plan, pose, PASSING_HALF_SIZE);
    if (other->gap_cm == 0) {
        other->gap_cm = plan_gap_cm(plan, pose, CHASSIS_HALF_SIZE);
    }
    if (other->gap_cm == 0 && other->ahead_cm == INFINITY) {
        other->is_overlapping = true;
        other->is_on_path = false;
        other->gap_cm = INFINITY;
    } else if (driver->manoeuvre.count > 0) {
        // The other may have come since the search, to where a corner swings between two poses.
        other->gap_cm =
            float_min(other->gap_cm, manoeuvre_gap_cm(&driver->manoeuvre, driver->pose, pose));
    }
}

typedef struct Scan {
    const World *world;
    Driver *driver;
    Box near_plan;
} Scan;

static bool add_neighbour(void *context, const GridItem *item)
{
    const Scan *scan = context;
    Driver *driver = scan->driver;
    const Driver *other = &vehicles_of(scan->world)->drivers.items[item->owner];
    float squared = vec2_distance_squared(driver->pose.position, other->pose.position);
    bool is_near_plan = box_overlaps(scan->near_plan, other->plan.bounds);
    bool is_sensed = squared <= driver->def->sensor_range * driver->def->sensor_range;
    if (other == driver || !(is_near_plan || is_sensed) ||
        actor_at(scan->world, other->vehicle->slot)->stage != STAGE_PLAYING) {
        return false;
    }
    Neighbour neighbour = {.driver = other,
                           .local = pose_to_local(driver->pose, other->pose.position),
                           .distance_cm = sqrtf(squared),
                           .ahead_cm = INFINITY,
                           .gap_cm = INFINITY};
    if (other->root == driver->root) {
        neighbour.is_overlapping = true;
    } else if (box_contains(scan->near_plan, other->pose.position)) {
        place_on_plan(driver, &neighbour);
        measure_gap(driver, &neighbour);
    }
    // The grid's order depends on its history, which a restored world does not have.
    ARRAY_PUSH(&driver->neighbours, neighbour);
    Neighbour *at = &driver->neighbours.items[driver->neighbours.count - 1];
    for (; at > driver->neighbours.items && at[-1].driver > other; at--) {
        at[0] = at[-1];
    }
    assert(at == driver->neighbours.items || at[-1].driver != other); // each is found once
    *at = neighbour;
    return false;
}

// Pose `touching` is the first to touch something whose near side is that far ahead of the pose
// before.
static float gap_before(uint32_t touching, float near_side_cm)
{
    assert(touching > 0);
    return (float)(touching - 1) * PLAN_STEP_CM +
           float_clamp(near_side_cm - CHASSIS_HALF_LENGTH_CM, 0, PLAN_STEP_CM);
}

static float gap_to_edge(const Plan *plan, uint32_t end, Edge edge)
{
    Box near = box_grow(edge_bounds(edge), CHASSIS_REACH_CM + edge.radius);
    for (uint32_t i = 1; i < end; i++) {
        Pose before = plan->poses[i - 1], pose = plan->poses[i];
        if (!box_contains(near, pose.position)) {
            continue;
        }
        // In a turn, a corner can slip between two poses. The search has seen to a manoeuvre's.
        bool is_steered = (float)(i - 1) * PLAN_STEP_CM >= plan->manoeuvre_cm;
        Pose between = {vec2_lerp(before.position, pose.position, 0.5f),
                        vec2_direction_or(vec2_add(before.facing, pose.facing), pose.facing)};
        if (chassis_is_blocked(plan->poses[0], pose, edge) ||
            (is_steered && chassis_is_blocked(plan->poses[0], between, edge))) {
            Vec2 nose = vec2_add_scaled(before.position, before.facing, CHASSIS_HALF_LENGTH_CM);
            return gap_before(i, pose_to_local(before, edge_nearest_point(edge, nose)).x -
                                     edge.radius);
        }
    }
    return INFINITY;
}

static float gap_to_ball(const Plan *plan, uint32_t end, Vec2 centre, float radius)
{
    float reach_cm = radius + BODY_CLEARANCE_CM;
    // What touches its side or its back is not in its way.
    if (pose_to_local(plan->poses[0], centre).x < CHASSIS_HALF_LENGTH_CM &&
        chassis_touches_ball(plan->poses[0], centre, reach_cm)) {
        return INFINITY;
    }
    PoseSet in_sight = ((PoseSet)1 << end) - 2;
    for (PoseSet near = plan_near(plan, centre, CHASSIS_REACH_CM + reach_cm) & in_sight; near;) {
        uint32_t i = pose_set_pop(&near);
        if (chassis_touches_ball(plan->poses[i], centre, reach_cm)) {
            return gap_before(i, pose_to_local(plan->poses[i - 1], centre).x - radius);
        }
    }
    return INFINITY;
}

static float gap_to_body(const World *world, const Plan *plan, uint32_t end, Slot body)
{
    Motion motion = world->motions.items[body];
    float radius = actor_at(world, body)->radius;
    Vec2 way = vec2_limit(vec2_scale(motion.velocity, BODY_PREDICTION_S), BODY_PREDICTION_CM);
    float gap_cm = gap_to_ball(plan, end, motion.position, radius);
    // Only what is in front can step into its way.
    if (pose_to_local(plan->poses[0], motion.position).x > CHASSIS_HALF_LENGTH_CM) {
        for (int halves = 1; halves <= 2; halves++) {
            Vec2 later = vec2_add_scaled(motion.position, way, (float)halves / 2);
            gap_cm = float_min(gap_cm, gap_to_ball(plan, end, later, radius));
        }
    }
    return gap_cm;
}

float sensors_clear_cm(World *world, Slot slot, const Plan *plan, float sight_cm, Slot *body)
{
    Vehicles *vehicles = vehicles_of(world);
    uint32_t end = plan_index(plan, sight_cm) + 1;
    assert(vec2_length(CHASSIS_HALF_SIZE) <= CHASSIS_REACH_CM);
    Box box = plan->chunks[0];
    for (uint32_t chunk = 1; chunk * PLAN_CHUNK_POSES < end; chunk++) {
        box = box_join(box, plan->chunks[chunk]);
    }
    box = box_grow(box, CHASSIS_REACH_CM + BODY_CLEARANCE_CM);

    float clear_cm = INFINITY;
    Barriers barriers = ground_barriers(world_ground(world), box, slot, &vehicles->edges);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        clear_cm = float_min(clear_cm, gap_to_edge(plan, end, barriers.edges[i]));
    }
    vehicles->found.count = 0;
    bodies_in_box(world, box_grow(box, vehicles->largest_radius + BODY_PREDICTION_CM),
                  &vehicles->found);
    for (uint32_t i = 0; i < vehicles->found.count; i++) {
        Slot other = vehicles->found.items[i];
        if (actor_has(world, other, COMPONENT_VEHICLE) || attachment_carries(world, slot, other)) {
            continue;
        }
        float gap_cm = gap_to_body(world, plan, end, other);
        if (gap_cm < clear_cm && body) {
            *body = other;
        }
        clear_cm = float_min(clear_cm, gap_cm);
    }
    return clear_cm;
}

void sensors_scan(World *world, Driver *driver)
{
    const Vehicle *vehicle = driver->vehicle;
    Scan scan = {world, driver, box_grow(driver->plan.bounds, CONFLICT_REACH_CM)};
    Box sensed =
        box_grow((Box){driver->pose.position, driver->pose.position}, driver->def->sensor_range);
    driver->neighbours.count = 0;
    if (actor_at(world, vehicle->slot)->stage == STAGE_PLAYING) {
        box_grid_search(&vehicles_of(world)->grid, box_join(scan.near_plan, sensed), add_neighbour,
                        &scan);
    }
    float sight_cm = chassis_stopping_cm(vehicle->speed) + EXTRA_SIGHT_CM;
    driver->obstructing_body = NO_SLOT;
    driver->clear_cm = driver->plan.count > 1
                           ? sensors_clear_cm(world, vehicle->slot, &driver->plan, sight_cm,
                                              &driver->obstructing_body)
                           : INFINITY;
}
