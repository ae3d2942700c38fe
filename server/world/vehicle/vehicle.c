// The vehicle component: takes every vehicle through the steps that driver.h lists and moves it,
// keeps it in step with what else happens to its actor, and shows and restores it.

#include "world/vehicle/vehicle.h"

#include "geometry/trig.h"
#include "world/actor/details.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/vehicle/driver.h"

// Less brake than this lights no lamp.
static const float LAMP_BRAKE = 0.02f;
// A carried vehicle leaves its followers a corner this often.
static const float CARRIED_CORNER_CM = 300;

static void prepare(World *world, Driver *driver, Vehicle *vehicle)
{
    Slot slot = vehicle->slot;
    driver->vehicle = vehicle;
    driver->def = &actor_def(world, slot)->vehicle;
    driver->pose = (Pose){actor_position(world, slot), trig_direction(world->headings.items[slot])};
    driver->max_speed = actor_at(world, slot)->max_speed;
    bool is_carried = actor_is_carried(world, slot);
    driver->is_driving = actor_at(world, slot)->stage == STAGE_PLAYING && !is_carried &&
                         actor_is_active(world, slot, COMPONENT_VEHICLE);
    if (!driver->is_driving) {
        vehicle->speed = 0;
    }
    if (!is_carried && !driver->is_driving) {
        world->motions.items[slot].velocity = (Vec2){0, 0};
    }
    if (is_carried && vehicle->trail.size > 0 &&
        vec2_distance(vehicle->corner, driver->pose.position) > CARRIED_CORNER_CM) {
        course_restart(world, vehicle);
    }

    course_build_line(world, driver);
    // However soon it is to stand, it needs the way that full brakes take.
    float most_cm = float_max(driver->stop_cm, chassis_stopping_cm(vehicle->speed) / 2);
    plan_make(&driver->plan, &driver->line, driver->pose, driver->max_speed, most_cm);
}

// Braking keeps it clear of edges. This holds when one has come too suddenly for that.
static bool meets_edge(World *world, Slot slot, Pose from, Pose to)
{
    Box box =
        box_grow(box_include((Box){from.position, from.position}, to.position), CHASSIS_REACH_CM);
    Barriers barriers = ground_barriers(world_ground(world), box, slot, &vehicles_of(world)->edges);
    for (uint32_t i = 0; i < barriers.edge_count; i++) {
        if (chassis_is_blocked(from, to, barriers.edges[i])) {
            return true;
        }
    }
    // Neither end of a long step need be the nearer to an edge that it leaps.
    Motion step = step_between(from.position, to.position);
    return barriers.edge_count > 0 &&
           !vec2_equal(edge_slide(step, 0, &barriers).velocity, step.velocity);
}

static void move(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    Slot slot = vehicle->slot;
    vehicle->speed = chassis_next_speed(vehicle->speed, driver->max_speed, vehicle->controls);
    world->motions.items[slot].velocity = (Vec2){0, 0};
    if (vehicle->speed == 0) {
        return;
    }
    Pose pose = driver->pose;
    float step_cm = vehicle->speed * TICK_SECONDS;
    // The step is taken from the origin, so that the velocity is as exact far from it as near.
    Pose step = {.facing = pose.facing};
    float turn = chassis_roll(&step, chassis_curvature(vehicle->controls.steer), step_cm);
    Pose next = {vec2_add(pose.position, step.position), step.facing};
    Vec2 within = chassis_keep_within(next, world_bounds(world));
    step.position = vec2_add(step.position, vec2_subtract(within, next.position));
    next.position = within;
    if (meets_edge(world, slot, pose, next)) {
        vehicle->speed = 0;
        return;
    }
    driver->pose = next;
    world->motions.items[slot] = (Motion){within, vec2_scale(step.position, TICKS_PER_SECOND)};
    world->headings.items[slot] =
        trig_wrap_degrees(world->headings.items[slot] + turn * (float)(180 / TRIG_PI));
    vehicle->claim_cm = float_max(0, vehicle->claim_cm - step_cm);
    vehicle->parking_cm = float_max(0, vehicle->parking_cm - step_cm);
}

static void show_brake_lights(World *world, Vehicle *vehicle)
{
    bool is_braking = vehicle->controls.brake > LAMP_BRAKE;
    if (is_braking != vehicle->shows_braking) {
        vehicle->shows_braking = is_braking;
        property_show(world, vehicle->slot, "vehicle.braking", value_boolean(is_braking));
    }
}

// Nothing here runs an action or a script, so no row comes or goes under the drivers' pointers.
static void vehicles_drive(World *world)
{
    Vehicles *vehicles = vehicles_of(world);
    const uint32_t count = vehicles->rows.count;
    if (count == 0) {
        return;
    }
    if (vehicles->drivers.count < count) {
        ARRAY_RESIZE(&vehicles->drivers, count);
    }
    Driver *drivers = vehicles->drivers.items;
    vehicles->largest_radius = bodies_largest_radius(world);
    for (uint32_t i = 0; i < count; i++) {
        prepare(world, &drivers[i], &vehicles->rows.items[i]);
    }
    sensors_index_plans(world);
    for (uint32_t i = 0; i < count; i++) {
        sensors_scan(world, &drivers[i]);
    }
    for (Driver *driver = drivers; driver < &drivers[count]; driver++) {
        claims_ask(world, driver);
        driver->vehicle->controls = driver->is_driving ? tasks_run(driver) : (Controls){0};
        parking_update(world, driver);
    }
    for (Driver *driver = drivers; driver < &drivers[count]; driver++) {
        Vehicle *vehicle = driver->vehicle;
        if (driver->is_driving) {
            move(world, driver);
        }
        uint32_t stood = vehicle->standing_ticks;
        vehicle->standing_ticks = vehicle->speed > 0 ? 0 : stood + (stood < UINT32_MAX);
        course_advance(world, driver);
        show_brake_lights(world, vehicle);
    }
    for (uint32_t i = 0; i < count; i++) {
        contacts_report_crashes(world, &drivers[i]);
    }
    assert(vehicles->rows.count == count && drivers->vehicle == vehicles->rows.items);
}

bool vehicles_have_room_at(World *world, Vec2 spot)
{
    // Its own length, a neighbour's, and some to spare.
    const float room_cm = 600, farthest_claim_cm = 2000;
    Vehicles *vehicles = vehicles_of(world);
    vehicles->found.count = 0;
    bodies_in_circle(world, spot, room_cm + farthest_claim_cm, &vehicles->found);
    for (uint32_t i = 0; i < vehicles->found.count; i++) {
        Slot slot = vehicles->found.items[i];
        const Vehicle *vehicle = TABLE_FIND(&vehicles->rows, slot);
        Edge way = {actor_position(world, slot), actor_position(world, slot), 0};
        if (vehicle) {
            way.b = vec2_add_scaled(way.a, trig_direction(world->headings.items[slot]),
                                    vehicle->claim_cm);
        }
        if (edge_distance(way, spot) < room_cm) {
            return false;
        }
    }
    return true;
}

static void count_passengers(const World *world, Vehicle *vehicle)
{
    Value passengers;
    vehicle->is_empty = property_get(world, vehicle->slot, "passengers", &passengers) &&
                        passengers.type == VALUE_NUMBER && passengers.number <= 0;
}

static void vehicle_add(World *world, Slot slot, const ActorDef *def)
{
    (void)def;
    (void)TABLE_ADD(&vehicles_of(world)->rows, slot);
    vehicles_of(world)->by_slot.count = 0;
}

static void vehicle_begin_play(World *world, Slot slot)
{
    Vehicle *vehicle = TABLE_GET(&vehicles_of(world)->rows, slot);
    course_restart(world, vehicle);
    count_passengers(world, vehicle);
    // Circles a little wider than the body, so that they cover most of its corners.
    const float radius = CHASSIS_HALF_WIDTH_CM + 15;
    bodies_set_hull(world, slot, radius, CHASSIS_HALF_LENGTH_CM - 70);
    property_show(world, slot, "vehicle.braking", value_boolean(false));
    property_show(world, slot, "vehicle.sensor_range",
                  value_number(actor_def(world, slot)->vehicle.sensor_range));
}

static void vehicle_remove(World *world, Slot slot)
{
    Vehicles *vehicles = vehicles_of(world);
    heap_free(&world->heap, &TABLE_GET(&vehicles->rows, slot)->trail);
    heap_free(&world->heap, &TABLE_GET(&vehicles->rows, slot)->wrecks);
    TABLE_REMOVE(&vehicles->rows, slot);
    vehicles->by_slot.count = 0;
}

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    Vehicle *vehicle = TABLE_FIND(&vehicles_of(world)->rows, slot);
    // It has no trail until it begins play.
    if (!vehicle || vehicle->trail.size == 0) {
        return;
    }
    if (changes & CHANGE_PROPERTIES) {
        count_passengers(world, vehicle);
    }
    if (changes & (CHANGE_TELEPORTED | CHANGE_ATTACHMENT)) {
        vehicle->speed = 0;
        course_restart(world, vehicle);
    }
}

// Its wheels let it roll only forward.
static void vehicle_pushed(World *world, Slot slot)
{
    Vehicle *vehicle = TABLE_FIND(&vehicles_of(world)->rows, slot);
    if (vehicle) {
        Vec2 ahead = trig_direction(world->headings.items[slot]);
        Vec2 *velocity = &world->motions.items[slot].velocity;
        vehicle->speed = float_max(vec2_dot(*velocity, ahead), 0);
        *velocity = vec2_scale(ahead, vehicle->speed);
    }
}

static int compare_slots(const void *a, const void *b)
{
    Slot first = *(const Slot *)a, second = *(const Slot *)b;
    return (first > second) - (first < second);
}

static void publish_controls(World *world, View *view)
{
    Vehicles *vehicles = vehicles_of(world);
    SlotList *slots = &vehicles->by_slot;
    if (slots->count != vehicles->rows.count) {
        slots->count = 0;
        for (uint32_t i = 0; i < vehicles->rows.count; i++) {
            ARRAY_PUSH(slots, vehicles->rows.items[i].slot);
        }
        qsort(slots->items, slots->count, sizeof *slots->items, compare_slots);
    }
    for (uint32_t i = 0; i < slots->count; i++) {
        Slot slot = slots->items[i];
        Controls controls = TABLE_GET(&vehicles->rows, slot)->controls;
        if (actor_at(world, slot)->stage == STAGE_PLAYING) {
            ARRAY_PUSH(&view->readings, (ViewReading){slot, controls.throttle, "throttle"});
            ARRAY_PUSH(&view->readings, (ViewReading){slot, controls.brake, "brake"});
            ARRAY_PUSH(&view->readings, (ViewReading){slot, controls.steer, "steer"});
        }
    }
}

static void scene_loading(World *world)
{
    sensors_clear_index(vehicles_of(world));
}

static bool vehicles_restored(World *world, Error *error)
{
    const Vehicles *vehicles = vehicles_of(world);
    for (uint32_t i = 0; i < vehicles->rows.count; i++) {
        const Vehicle *vehicle = &vehicles->rows.items[i];
        if (actor_at(world, vehicle->slot)->stage == STAGE_PLAYING && vehicle->trail.size == 0) {
            return state_refuse(error, "vehicles");
        }
    }
    return true;
}

static void vehicles_close(World *world)
{
    Vehicles *vehicles = vehicles_of(world);
    for (uint32_t i = 0; i < vehicles->drivers.count; i++) {
        ARRAY_FREE(&vehicles->drivers.items[i].neighbours);
    }
    sensors_clear_index(vehicles);
    ARRAY_FREE(&vehicles->drivers);
    ARRAY_FREE(&vehicles->by_slot);
    ARRAY_FREE(&vehicles->listed);
    ARRAY_FREE(&vehicles->rivals);
    ARRAY_FREE(&vehicles->found);
    ARRAY_FREE(&vehicles->edges);
}

static const StateRule VEHICLE_RULES[] = {
    {RULE_FLOATS(Vehicle, speed, 0, FARTHEST_CM)},
    {RULE_FLOATS(Vehicle, controls, -2, 2)},
    {RULE_LENGTHS(Vehicle, corner)},
    {RULE_LENGTHS(Vehicle, spot)},
    {RULE_BLOCK(Vehicle, trail, Vec2, UINT32_MAX, POINT_RULES)},
    {RULE_LENGTHS(Vehicle, resting_at)},
    {RULE_FLOATS(Vehicle, claim_cm, 0, FARTHEST_CM)},
    {RULE_FLOATS(Vehicle, reserved_cm, 0, FARTHEST_CM)},
    {RULE_BLOCK(Vehicle, wrecks, ActorId, LIMIT_ACTORS, NULL)},
    {RULE_LENGTHS(Vehicle, parking_cm)},
    {RULE_FLAG(Vehicle, is_empty)},
    {RULE_FLAG(Vehicle, is_followed)},
    {RULE_FLAG(Vehicle, shows_braking)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Vehicles, rows), .rules = VEHICLE_RULES,
     .for_each = COMPONENT_BIT(COMPONENT_VEHICLE)},
    {0},
};

const System VEHICLE_SYSTEM = {
    .id = COMPONENT_VEHICLE,
    .size = sizeof(Vehicles),
    .fields = FIELDS,
    .close = vehicles_close,
    .restored = vehicles_restored,
    .scene_loading = scene_loading,
    .serves = COMPONENT_BIT(COMPONENT_VEHICLE),
    .add = vehicle_add,
    .begin_play = vehicle_begin_play,
    .remove = vehicle_remove,
    .changed = actor_changed,
    .pushed = vehicle_pushed,
    .phases = {[PHASE_MOVE] = vehicles_drive, [PHASE_ATTACH] = contacts_stop_herders},
    .publish = publish_controls,
};
