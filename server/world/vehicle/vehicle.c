// The vehicle component: keeps a vehicle in step with what else happens to its actor, and shows and
// restores it. driver.h says how it drives.

#include "world/vehicle/vehicle.h"

#include "geometry/trig.h"
#include "world/details.h"
#include "world/flock/bodies.h"
#include "world/vehicle/driver.h"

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
    senses_forget_plans(vehicles_of(world));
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
    senses_forget_plans(vehicles);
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
    .phases = {[PHASE_MOVE] = driving_tick, [PHASE_ATTACH] = contacts_stop_herders},
    .publish = publish_controls,
};
