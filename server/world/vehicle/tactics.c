// The life of a manoeuvre: begun by a jam, driven over many ticks, and followed by a pause if it
// was to make way.

#include "world/vehicle/driver.h"

enum {
    // One that has made way stays for at least the first, and at most the second.
    SHORTEST_PAUSE_TICKS = 2 * TICKS_PER_SECOND,
    LONGEST_PAUSE_TICKS = 20 * TICKS_PER_SECOND,
    // A manoeuvre that it has waited so long to make was for traffic that has since moved.
    STALE_TICKS = 15 * TICKS_PER_SECOND,
};

// It has come to a change of gear, or to the end, when it stands this near.
static const float NEAR_ENOUGH_CM = 3;
// Below this share of its top speed it is only creeping up to what holds it.
static const float CREEP_SHARE = 0.03f;

static void store(World *world, Tactics *tactics, const Manoeuvre *manoeuvre)
{
    heap_store(&world->heap, &tactics->arcs, manoeuvre->arcs, manoeuvre->count * sizeof(Arc));
}

void tactics_begin(World *world, Driver *driver, const Manoeuvre *manoeuvre, Purpose purpose)
{
    assert(manoeuvre->count > 0);
    store(world, driver->tactics, manoeuvre);
    driver->tactics->purpose = (uint8_t)purpose;
    driver->tactics->leeway_cm = CORNER_LEEWAY_CM;
    driver->tactics->keep_right_cm = 0;
    driver->tactics->pause_ticks = 0;
    driver->vehicle->parking = PARKING_NONE;
    claims_give_up(driver->vehicle);
    // Its plan is the old one until the next tick.
    driver->vehicle->controls = (Controls){.brake = 1};
    driver->manoeuvre.count = 0;
}

void tactics_end(World *world, Tactics *tactics)
{
    heap_free(&world->heap, &tactics->arcs);
    tactics->purpose = PURPOSE_NONE;
}

void tactics_load(World *world, Driver *driver)
{
    Tactics *tactics = driver->tactics;
    bool is_stale = tactics->held_ticks > 0 && tactics->held_ticks % STALE_TICKS == 0;
    if ((driver->stop_cm <= 0 || is_stale) && driver->vehicle->speed == 0 &&
        tactics->arcs.size > 0) {
        tactics_end(world, tactics);
        tactics->tries = 0;
    }
    driver->manoeuvre.count = BLOCK_COUNT(tactics->arcs, Arc);
    if (driver->manoeuvre.count > 0) {
        memcpy(driver->manoeuvre.arcs, heap_at(&world->heap, tactics->arcs), tactics->arcs.size);
    } else if (tactics->pause_ticks > 0) {
        driver->stop_cm = 0;
    }
}

static void advance_manoeuvre(World *world, Driver *driver)
{
    Tactics *tactics = driver->tactics;
    Manoeuvre *manoeuvre = &driver->manoeuvre;
    float speed = driver->vehicle->speed;
    float run_cm = float_min(manoeuvre_cusp_cm(manoeuvre), manoeuvre_length_cm(manoeuvre));
    if (speed == 0 && run_cm < NEAR_ENOUGH_CM) {
        manoeuvre_take(manoeuvre, NEAR_ENOUGH_CM);
    } else if (tactics->is_reversing == manoeuvre_reverses(manoeuvre)) {
        manoeuvre_take(manoeuvre, speed * TICK_SECONDS);
    }
    store(world, tactics, manoeuvre);
    if (manoeuvre->count == 0) {
        tactics->pause_ticks = tactics->purpose == PURPOSE_MAKE_WAY ? LONGEST_PAUSE_TICKS : 0;
        tactics_end(world, tactics);
    }
}

static bool is_yet_to_pass(const Driver *other, const Driver *driver)
{
    return other && other->line.count > 0 &&
           (other->manoeuvre.count > 0 || pose_to_local(other->pose, driver->pose.position).x > 0);
}

void tactics_advance(World *world, Driver *driver)
{
    Tactics *tactics = driver->tactics;
    if (driver->manoeuvre.count > 0 && tactics->arcs.size > 0) {
        advance_manoeuvre(world, driver);
    } else if (tactics->pause_ticks > 0) {
        bool stays = tactics->pause_ticks > LONGEST_PAUSE_TICKS - SHORTEST_PAUSE_TICKS ||
                     is_yet_to_pass(driver_find(world, tactics->favoured), driver);
        tactics->pause_ticks = stays ? tactics->pause_ticks - 1 : 0;
    }
    tactics->press_ticks -= tactics->press_ticks > 0;
    if (driver->vehicle->speed > CREEP_SHARE * float_min(driver->max_speed, 1200)) {
        tactics->held_ticks = 0;
        tactics->tries = 0;
        // Creeping or edging up to the same obstruction is no news.
        tactics->is_blocked &= driver->vehicle->speed < float_min(driver->max_speed, 600) / 2;
    } else {
        tactics->held_ticks += tactics->held_ticks < UINT32_MAX;
    }
}
