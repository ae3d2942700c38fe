// The vehicle component: takes every vehicle through the steps that driver.h lists and moves it,
// keeps it in step with what else happens to its actor, and shows and restores it.

#include "world/vehicle/vehicle.h"

#include "geometry/trig.h"
#include "world/actor/details.h"
#include "world/attachment/attachments.h"
#include "world/flock/bodies.h"
#include "world/vehicle/wheel.h"

// Less brake than this lights no lamp.
static const float LAMP_BRAKE = 0.02f;
// A carried vehicle leaves its followers a corner this often.
static const float CARRIED_CORNER_CM = 300;

static void prepare(World *world, Driver *driver, Vehicle *vehicle)
{
    Slot slot = vehicle->slot;
    driver->vehicle = vehicle;
    driver->tactics = tactics_of(world, slot);
    driver->root = attachment_root(world, slot);
    driver->struck = NULL;
    driver->def = &actor_def(world, slot)->vehicle;
    driver->pose = (Pose){actor_position(world, slot), trig_direction(world->headings.items[slot])};
    driver->max_speed = actor_at(world, slot)->max_speed;
    bool is_carried = actor_is_carried(world, slot);
    driver->is_driving = actor_at(world, slot)->stage == STAGE_PLAYING && !is_carried &&
                         actor_is_active(world, slot, COMPONENT_VEHICLE);
    driver->is_steered = driver->is_driving && seat_of(world, slot);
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
    tactics_load(world, driver);
    // However soon it is to stand, it needs the way that full brakes take.
    float most_cm = float_max(driver->stop_cm, chassis_stopping_cm(vehicle->speed) / 2);
    if (driver->is_steered) {
        wheel_plan(world, driver);
    } else if (driver->manoeuvre.count == 0) {
        plan_make(&driver->plan, &driver->line, driver->pose, driver->max_speed, most_cm);
    } else {
        bool rejoins = driver->tactics->purpose == PURPOSE_REJOIN && driver->line.count > 0;
        plan_make_after(&driver->plan, &driver->manoeuvre, rejoins ? &driver->line : NULL,
                        driver->pose, driver->max_speed, most_cm);
    }
}

static void move(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    if (driver->is_driving) {
        (driver->is_steered ? wheel_move : contacts_move)(world, driver);
    }
    float step_cm = vehicle->speed * TICK_SECONDS;
    vehicle->claim_cm = float_max(0, vehicle->claim_cm - step_cm);
    vehicle->parking_cm = float_max(0, vehicle->parking_cm - step_cm);
    uint32_t stood = vehicle->standing_ticks;
    vehicle->standing_ticks = vehicle->speed > 0 ? 0 : stood + (stood < UINT32_MAX);
    course_advance(world, driver);
    tactics_advance(world, driver);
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
    placing_settle(world);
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
        alleys_take_turn(world, driver);
        if (driver->is_steered) {
            wheel_decide(world, driver);
            continue;
        }
        claims_ask(world, driver);
        driver->vehicle->controls = driver->is_driving ? tasks_run(driver) : (Controls){0};
        parking_update(world, driver);
        meeting_update(world, driver);
    }
    jams_resolve(world);
    for (Driver *driver = drivers; driver < &drivers[count]; driver++) {
        move(world, driver);
        show_brake_lights(world, driver->vehicle);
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
    (void)TABLE_ADD(&vehicles_of(world)->tactics, slot);
    vehicles_of(world)->by_slot.count = 0;
}

static void vehicle_begin_play(World *world, Slot slot)
{
    Vehicle *vehicle = TABLE_GET(&vehicles_of(world)->rows, slot);
    course_restart(world, vehicle);
    tactics_of(world, slot)->was_placed = true;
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
    heap_free(&world->heap, &tactics_of(world, slot)->arcs);
    heap_free(&world->heap, &tactics_of(world, slot)->detour);
    TABLE_REMOVE(&vehicles->tactics, slot);
    TABLE_REMOVE(&vehicles->rows, slot);
    vehicles->by_slot.count = 0;
}

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    seats_note_change(world, slot, changes);
    Vehicle *vehicle = TABLE_FIND(&vehicles_of(world)->rows, slot);
    // It has no trail until it begins play.
    if (!vehicle || vehicle->trail.size == 0) {
        return;
    }
    if (changes & CHANGE_PROPERTIES) {
        count_passengers(world, vehicle);
    }
    if (changes & (CHANGE_MOVED | CHANGE_TELEPORTED | CHANGE_ATTACHMENT)) {
        tactics_of(world, slot)->was_placed = true;
    }
    if (changes & (CHANGE_TELEPORTED | CHANGE_ATTACHMENT)) {
        vehicle->speed = 0;
        alleys_give_up(tactics_of(world, slot));
        course_restart(world, vehicle);
    }
}

// A push rolls it only forward.
static void vehicle_pushed(World *world, Slot slot)
{
    Vehicle *vehicle = TABLE_FIND(&vehicles_of(world)->rows, slot);
    if (vehicle) {
        Vec2 ahead = trig_direction(world->headings.items[slot]);
        Vec2 *velocity = &world->motions.items[slot].velocity;
        vehicle->speed = float_max(vec2_dot(*velocity, ahead), 0);
        *velocity = vec2_scale(ahead, vehicle->speed);
        tactics_of(world, slot)->is_reversing = false;
    }
}

static void vehicles_publish(World *world, View *view)
{
    seats_publish(world, view);
    Vehicles *vehicles = vehicles_of(world);
    SlotList *slots = &vehicles->by_slot;
    if (slots->count != vehicles->rows.count) {
        slots->count = 0;
        for (uint32_t i = 0; i < vehicles->rows.count; i++) {
            ARRAY_PUSH(slots, vehicles->rows.items[i].slot);
        }
        qsort(slots->items, slots->count, sizeof *slots->items, slots_compare);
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
    Vehicles *vehicles = vehicles_of(world);
    for (uint32_t i = 0; i < vehicles->rows.count; i++) {
        const Vehicle *vehicle = &vehicles->rows.items[i];
        if (actor_at(world, vehicle->slot)->stage == STAGE_PLAYING && vehicle->trail.size == 0) {
            return state_refuse(error, "vehicles");
        }
        // A save with no tactics is from when vehicles could drive into each other.
        if (!TABLE_FIND(&vehicles->tactics, vehicle->slot)) {
            TABLE_ADD(&vehicles->tactics, vehicle->slot)->was_placed = true;
        }
    }
    return seats_are_sound(world) || state_refuse(error, "vehicles' drivers");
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
    ARRAY_FREE(&vehicles->parked);
    ARRAY_FREE(&vehicles->around.all);
    ARRAY_FREE(&vehicles->standing);
    search_free(&vehicles->search);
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

static const StateRule ARC_RULES[] = {
    {RULE_FLOATS(Arc, curvature_per_cm, -0.01, 0.01)},
    {RULE_FLOATS(Arc, length_cm, -1e6, 1e6)},
    {0},
};

static const StateRule TACTICS_RULES[] = {
    {RULE_FLOATS(Tactics, keep_right_cm, 0, 1000)},
    {RULE_BLOCK(Tactics, detour, Vec2, MOST_DETOUR_CORNERS, POINT_RULES)},
    {RULE_BLOCK(Tactics, arcs, Arc, MANOEUVRE_MOST_ARCS, ARC_RULES)},
    {RULE_ID(Tactics, favoured)},
    {RULE_FLOATS(Tactics, leeway_cm, 0, 1000)},
    {RULE_WHOLE(Tactics, tries, 0, 100)},
    {RULE_WHOLE(Tactics, purpose, PURPOSE_NONE, PURPOSE_MAKE_WAY)},
    {RULE_FLAG(Tactics, has_turn)},
    {RULE_FLAG(Tactics, was_stopped)},
    {RULE_FLAG(Tactics, is_reversing)},
    {RULE_FLAG(Tactics, must_reach)},
    {RULE_FLAG(Tactics, is_blocked)},
    {RULE_FLAG(Tactics, was_placed)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Vehicles, rows), .rules = VEHICLE_RULES,
     .for_each = COMPONENT_BIT(COMPONENT_VEHICLE)},
    {STATE_TABLE(2, Vehicles, tactics), .rules = TACTICS_RULES,
     .only_for = COMPONENT_BIT(COMPONENT_VEHICLE)},
    {STATE_TABLE(3, Vehicles, seats), .rules = SEAT_RULES,
     .only_for = COMPONENT_BIT(COMPONENT_VEHICLE)},
    {0},
};

const System VEHICLE_SYSTEM = {
    .id = COMPONENT_VEHICLE,
    .size = sizeof(Vehicles),
    .fields = FIELDS,
    .close = vehicles_close,
    .restored = vehicles_restored,
    .scene_loading = scene_loading,
    .scene_loaded = placing_settle,
    .serves = COMPONENT_BIT(COMPONENT_VEHICLE),
    .add = vehicle_add,
    .begin_play = vehicle_begin_play,
    .remove = vehicle_remove,
    .forget = seats_forget,
    .changed = actor_changed,
    .pushed = vehicle_pushed,
    .phases = {[PHASE_MOVE] = vehicles_drive,
               [PHASE_ATTACH] = contacts_stop_herders,
               [PHASE_DESPAWN] = placing_settle},
    .publish = vehicles_publish,
    .verbs = {[VERB_DRIVE] = seats_drive, [VERB_ALIGHT] = seats_alight},
};
