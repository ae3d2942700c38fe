// Finds the vehicles whose wait will not end by itself, and has them do something about it.
//
// Each that is held up waits for one thing. Following who waits for whom leads to a vehicle that
// moves, to something that will not, or round a ring. This is deadlock detection by a wait-for
// graph, and as each vehicle has one edge it takes one pass.
//
// One that is jammed tries to get on by a manoeuvre. In a ring, failing that, it makes way for the
// one that waits for it. If others that wait leave it no room for either, it adopts the manoeuvre
// that it would make without them. It then waits for the first of those, who finds itself in a ring
// and makes way in its turn: so a whole queue backs out of a lane, last first.

#include "world/actor/events.h"
#include "world/flock/flock.h"
#include "world/vehicle/driver.h"

enum {
    // How long it waits before it acts.
    GROUND_PATIENCE_TICKS = TICKS_PER_SECOND / 3,
    RING_PATIENCE_TICKS = TICKS_PER_SECOND,
    STANDING_PATIENCE_TICKS = 4 * TICKS_PER_SECOND,
    MANOEUVRE_PATIENCE_TICKS = 6 * TICKS_PER_SECOND, // for others to make way for it
    QUEUE_PATIENCE_TICKS = 10 * TICKS_PER_SECOND,
    // Each failure adds a second to that, up to so many.
    MOST_TRIES = 6,
    OVERDUE_TICKS = 20 * TICKS_PER_SECOND,
    // How long a waiver lets it move up onto a crossing.
    PRESS_TICKS = TICKS_PER_SECOND,
    // It reports `blocked` after so long whatever holds it.
    HOPELESS_TICKS = 60 * TICKS_PER_SECOND,
    // Once the searches of a tick have taken so many steps, the others wait for the next.
    STEPS_PER_TICK = 2000,
    // A search that fails costs the most. So those that are blocked share one tick in so many.
    RETRY_EVERY_TICKS = 8,
};

// It is held by what is this near.
static const float HOLDING_CM = 400;
// How far on it may rejoin its line. In a ring of more than two, a long way round holds up many.
static const float NEAR_REJOIN_CM = 1800, FAR_REJOIN_CM = 8000;
// Round anything smaller, it would rather come back to its own line.
static const float LONG_WAY_ROUND_CM = 1000;
// Beside a herder's mere presence.
static const float HORN_SECONDS = 1.5f, HORN_REACH = 1, HORN_STRENGTH = 3;

// Bodies that are caught between two vehicles cannot leave until one of those backs out.
static Hold look_past_body(const Driver *driver, Hold hold)
{
    float nearest_cm = INFINITY;
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *neighbour = &driver->neighbours.items[i];
        const Driver *other = neighbour->driver;
        if (neighbour->gap_cm < nearest_cm && other->tactics->held_ticks > 0 &&
            other->plan.count > 1 && neighbour->ahead_cm == INFINITY) {
            nearest_cm = neighbour->gap_cm;
            hold = (Hold){.reason = HOLD_VEHICLE, .by = other};
        }
    }
    return hold;
}

static Hold find_hold(const Driver *driver)
{
    const Tactics *tactics = driver->tactics;
    if (tactics->held_ticks == 0 || driver->line.count == 0 || driver->stop_cm < STAND_OFF_CM) {
        return (Hold){.reason = HOLD_NONE};
    }
    if (course_needs_manoeuvre(driver)) {
        const Driver *occupant = course_find_occupant(driver, driver->line.segments);
        return (Hold){.reason = occupant ? HOLD_VEHICLE : HOLD_GROUND, .by = occupant};
    }
    if (driver->alley_user && driver->alley_cm < STAND_OFF_CM && driver->manoeuvre.count == 0) {
        return (Hold){.reason = HOLD_VEHICLE, .by = driver->alley_user};
    }
    Hold hold = {.reason = HOLD_NONE};
    float nearest_cm = driver->def->give_way ? HOLDING_CM : driver->def->sensor_range + HOLDING_CM;
    if (driver->clear_cm < HOLDING_CM) {
        nearest_cm = driver->clear_cm;
        hold.reason = driver->obstructing_body == NO_SLOT ? HOLD_GROUND : HOLD_BODY;
    }
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        float gap_cm = float_min(other->gap_cm, other->ahead_cm - 2 * CHASSIS_HALF_LENGTH_CM);
        if (gap_cm < nearest_cm) {
            nearest_cm = gap_cm;
            hold = (Hold){.reason = HOLD_VEHICLE, .by = other->driver};
        }
    }
    if (hold.reason == HOLD_NONE && tactics->was_stopped) {
        hold.reason = HOLD_GROUND;
    }
    hold = hold.reason == HOLD_NONE ? driver->refusal : hold;
    bool has_waited = tactics->held_ticks > STANDING_PATIENCE_TICKS + RING_PATIENCE_TICKS;
    return hold.reason == HOLD_BODY && has_waited ? look_past_body(driver, hold) : hold;
}

static Driver *holder_of(const Vehicles *vehicles, const Driver *driver)
{
    Driver *drivers = vehicles->drivers.items;
    return driver->hold.by ? &drivers[driver->hold.by - drivers] : NULL;
}

// Follows the waits from one driver, and gives all on the way their outcome.
static void follow_waits(const Vehicles *vehicles, Driver *first)
{
    Driver *end = first;
    while (end->hold.outcome == OUTCOME_UNKNOWN && end->hold.by) {
        end->hold.outcome = OUTCOME_PENDING;
        end = holder_of(vehicles, end);
    }
    if (end->hold.outcome == OUTCOME_UNKNOWN) {
        end->hold.outcome = end->tactics->held_ticks > 0 ? OUTCOME_DEAD_END : OUTCOME_FLOWS;
        end->hold.root = end;
    }
    for (Driver *at = end; at->hold.outcome == OUTCOME_PENDING; at = holder_of(vehicles, at)) {
        at->hold.outcome = OUTCOME_RING;
        holder_of(vehicles, at)->hold.waiter = at;
    }
    for (Driver *at = first; at->hold.outcome == OUTCOME_PENDING; at = holder_of(vehicles, at)) {
        at->hold.outcome =
            end->hold.outcome == OUTCOME_RING ? OUTCOME_BEHIND_RING : end->hold.outcome;
        at->hold.root = end->hold.root;
    }
}

static bool is_jammed(const World *world, const Driver *driver)
{
    const Hold *hold = &driver->hold;
    if (hold->reason == HOLD_NONE || hold->outcome == OUTCOME_FLOWS) {
        return false;
    }
    // A queue is passed only if its head is not about to go.
    return !hold->root || hold->root == driver ||
           (hold->root->tactics->held_ticks >= RING_PATIENCE_TICKS &&
            !course_is_queueing_behind(world, driver, hold->root));
}

// It stands of its own accord, which one that is just about to drive off does not.
static bool is_staying(const Driver *driver)
{
    bool is_free_to_go = driver->vehicle->controls.throttle != 0;
    return driver->hold.reason == HOLD_NONE && !is_free_to_go &&
           driver->tactics->held_ticks >= STANDING_PATIENCE_TICKS;
}

static bool is_first_in_queue(const Driver *driver)
{
    const Hold *hold = &driver->hold;
    return hold->outcome == OUTCOME_DEAD_END && hold->root->tactics->pause_ticks == 0 &&
           (hold->root == driver || (hold->by == hold->root && is_staying(hold->by)));
}

static uint32_t patience_ticks(const Driver *driver)
{
    const Tactics *tactics = driver->tactics;
    uint32_t ticks = QUEUE_PATIENCE_TICKS;
    if (driver->hold.outcome == OUTCOME_RING) {
        ticks = driver->manoeuvre.count > 0 ? MANOEUVRE_PATIENCE_TICKS : RING_PATIENCE_TICKS;
    } else if (driver->hold.outcome == OUTCOME_BEHIND_RING) {
        ticks = 3 * QUEUE_PATIENCE_TICKS;
    } else if (is_first_in_queue(driver)) {
        ticks =
            driver->hold.reason == HOLD_GROUND ? GROUND_PATIENCE_TICKS : STANDING_PATIENCE_TICKS;
    }
    return ticks + tactics->tries * TICKS_PER_SECOND;
}

// It has stood so much longer than the other that it is not to be passed over again.
static bool is_overdue(const Driver *driver, const Driver *other)
{
    return driver->tactics->held_ticks > other->tactics->held_ticks + OVERDUE_TICKS;
}

static bool break_ring(World *world, Driver *driver)
{
    // All of a ring try one thing before any tries the next.
    const Driver *waiter = driver->hold.waiter;
    const uint32_t tries = driver->tactics->tries;
    bool is_pair = waiter == driver->hold.by;
    // Getting on is quicker, but one that has been passed over for long must have its turn.
    if (is_pair && is_overdue(waiter, driver) && escape_aside(world, driver, waiter, REGARD_ALL)) {
        return true;
    }
    return escape_onward(world, driver, REGARD_ALL,
                         is_pair || tries > 2 ? FAR_REJOIN_CM : NEAR_REJOIN_CM) ||
           (tries > 0 && escape_aside(world, driver, waiter, REGARD_ALL)) ||
           (tries > 1 && escape_aside(world, driver, waiter, REGARD_FIXED));
}

static bool get_past(World *world, Driver *driver)
{
    // One that only has to turn would rather wait for room near by than go far to find it.
    bool is_at_wall = driver->hold.reason == HOLD_GROUND;
    float farthest_cm = is_at_wall && driver->tactics->tries == 0 ? NEAR_REJOIN_CM : FAR_REJOIN_CM;
    if ((is_at_wall && detour_find(world, driver, LONG_WAY_ROUND_CM)) ||
        escape_onward(world, driver, REGARD_ALL, farthest_cm)) {
        return true;
    }
    if (!is_first_in_queue(driver)) {
        return false;
    }
    if (driver->hold.reason == HOLD_BODY &&
        actor_has(world, driver->obstructing_body, COMPONENT_FLOCK)) {
        flock_frighten(world, driver->vehicle->slot, HORN_SECONDS, HORN_REACH, HORN_STRENGTH);
        event_play_sound(world, driver->vehicle->slot, "horn");
        return false;
    }
    return escape_onward(world, driver, REGARD_FIXED, farthest_cm) ||
           (is_at_wall && detour_find(world, driver, 0)) ||
           (driver->hold.by && driver->tactics->tries > 0 &&
            detour_find_past_parked(world, driver));
}

static bool try_to_get_out(World *world, Driver *driver)
{
    if (!driver->def->give_way) {
        return course_needs_manoeuvre(driver) &&
               escape_onward(world, driver, REGARD_ALL, FAR_REJOIN_CM);
    }
    return (driver->hold.outcome == OUTCOME_RING ? break_ring : get_past)(world, driver);
}

// For one that has just failed to find any. A sheep gets time to heed the horn.
static bool has_no_way(const Driver *driver)
{
    if (is_first_in_queue(driver)) {
        return driver->tactics->tries >= (driver->hold.reason == HOLD_BODY ? 2 : 1);
    }
    return (driver->hold.root && driver->hold.root->tactics->is_blocked) ||
           driver->tactics->held_ticks > HOPELESS_TICKS;
}

static void report_blocked(World *world, const Driver *driver)
{
    if (!driver->tactics->is_blocked) {
        driver->tactics->is_blocked = true;
        event_emit_naming(world, EVENT_BLOCKED, driver->vehicle->slot, course_goal(world, driver));
    }
}

// One manoeuvre is enough to open a ring.
static void excuse_the_others(const Vehicles *vehicles, const Driver *driver)
{
    for (Driver *at = holder_of(vehicles, driver); at != driver; at = holder_of(vehicles, at)) {
        at->tactics->jammed_ticks = 0;
    }
}

static void act(World *world, Driver *driver)
{
    Tactics *tactics = driver->tactics;
    const bool had_detour = tactics->detour.size > 0;
    if (!try_to_get_out(world, driver)) {
        tactics_end(world, tactics);
        if (has_no_way(driver)) {
            report_blocked(world, driver);
        }
    } else if (driver->hold.outcome == OUTCOME_RING) {
        excuse_the_others(vehicles_of(world), driver);
    } else if (tactics->held_ticks > HOPELESS_TICKS) {
        report_blocked(world, driver); // it keeps finding ways that it cannot take
    }
    tactics->jammed_ticks = 0;
    // A first detour is no failure: it is a new line to try.
    bool has_new_line = !had_detour && tactics->detour.size > 0;
    tactics->tries += tactics->tries < MOST_TRIES && !has_new_line;
}

// Each that comes to wait at an alley can close the same ring, by standing in the way of the one
// that comes out. So one that is overdue keeps its turn, unless it waits for the very one that
// wants it, or manoeuvres have failed to open the ring.
static bool may_take_turn(const Driver *driver, const Driver *first)
{
    return !is_overdue(first, driver) || first->hold.by == driver || driver->tactics->tries > 2;
}

// A ring is often closed by a courtesy alone: a turn, a reservation, or keeping a crossing clear.
// Then that is waived, and nobody has to leave their line.
static void waive_courtesy(const Driver *driver)
{
    const Hold *hold = &driver->hold;
    if (hold->outcome != OUTCOME_RING) {
        return;
    }
    Tactics *theirs = hold->by->tactics;
    if (hold->by == driver->alley_user && theirs->alley_ticks > 0) {
        if (may_take_turn(driver, hold->by)) {
            driver->tactics->alley_ticks = theirs->alley_ticks + 2;
            theirs->has_turn = false;
        }
    } else if (hold->is_reserved && hold->by->vehicle->waiting_since > 1) {
        driver->vehicle->waiting_since = hold->by->vehicle->waiting_since - 1;
    } else if (hold->can_move_up && hold->by != hold->waiter) {
        driver->tactics->press_ticks = PRESS_TICKS;
    }
}

// It has made way into the way of another.
static void make_way_again(World *world, Driver *driver, const Driver *waiter)
{
    ActorId favoured = driver->tactics->favoured;
    driver->tactics->pause_ticks = 0;
    if (escape_aside(world, driver, waiter, REGARD_ALL)) {
        driver->tactics->favoured = favoured;
    }
}

static bool may_search(const World *world, const Driver *driver)
{
    return vehicles_of(world)->search.steps < STEPS_PER_TICK &&
           (!driver->tactics->is_blocked || world->tick % RETRY_EVERY_TICKS == 0);
}

void jams_resolve(World *world)
{
    Vehicles *vehicles = vehicles_of(world);
    const uint32_t count = vehicles->rows.count;
    Driver *drivers = vehicles->drivers.items;
    for (uint32_t i = 0; i < count; i++) {
        drivers[i].hold = find_hold(&drivers[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        follow_waits(vehicles, &drivers[i]);
    }
    vehicles->search.steps = 0;
    for (uint32_t turn = 0; turn < count; turn++) {
        Driver *driver = &drivers[(turn + world->tick / RETRY_EVERY_TICKS) % count];
        Tactics *tactics = driver->tactics;
        Driver *holder = holder_of(vehicles, driver);
        if (holder && holder->tactics->pause_ticks > 0 &&
            holder->tactics->held_ticks > RING_PATIENCE_TICKS && may_search(world, holder)) {
            make_way_again(world, holder, driver);
        }
        waive_courtesy(driver);
        if (!is_jammed(world, driver)) {
            tactics->jammed_ticks = 0;
        } else if (tactics->jammed_ticks < patience_ticks(driver)) {
            tactics->jammed_ticks++;
        } else if (may_search(world, driver)) {
            act(world, driver);
        }
    }
}
