// Right of way, with no junctions and no lights.
//
// A vehicle owns the start of its plan, and drives so that it can stop within what it owns. Each
// tick it asks for a little more. Three rules decide:
//
// - Safety. It gets nothing that conflicts with what another owns, unless one is in line behind the
//   other there.
// - No deadlock. A claim never ends on another's plan. A crossing is thus taken whole or not at
//   all, and only with room to leave it; whoever is refused waits in nobody's way.
// - A bounded wait. One that has been refused for a while reserves its crossing, and all that came
//   later stay out of it. At first it does so only while what blocks it is on the move.
//
// The last two rules can themselves close a ring of waiting, and jams.c then waives them.

#include "world/vehicle/driver.h"

enum {
    // Until then, a line of vehicles may keep its right of way.
    PATIENCE_TICKS = 3 * TICKS_PER_SECOND,
    // After so long it reserves even a crossing that is not about to clear.
    INSISTENCE_TICKS = 12 * TICKS_PER_SECOND,
    // In vehicles.
    LONGEST_RING = 64,
    // One that has stood so long is not about to get out of the way.
    STALLED_TICKS = TICKS_PER_SECOND / 2,
};

// It asks for this much more than it needs to stop in.
static const float SPARE_CM = 300;
// A ring is joined only if it has room for one more, and for two besides.
static const float RING_SLACK_CM = 3 * QUEUE_SPACING_CM;
// Of two vehicles in line, poses that are this near along the line are on one piece of road. Those
// that meet from farther apart are where the road crosses itself.
static const float SAME_ROAD_CM = 1000;
// Two plans have merged where they are this near and this well aligned.
static const float MERGED_CM = 200;
static const float MERGED_COSINE = 0.9f;

// Why a pose cannot simply be claimed.
typedef enum Conflict {
    CONFLICT_CROSSING = 1 << 0, // it is on another's plan, so no claim may end there
    CONFLICT_TAKEN = 1 << 1,    // another owns it, or has reserved it
    CONFLICT_STALLED = 1 << 2,  // and that one is not moving
    CONFLICT_OWNED = 1 << 3,    // and has more than a reservation
} Conflict;

struct Rival {
    const Driver *driver;
    float ahead_cm, behind_cm; // in line, or INFINITY
    uint32_t owned, reserved;  // so many of its poses
    bool is_stalled;
};

typedef struct Request {
    Driver *driver;
    Rival *rivals;
    uint32_t rival_count;
    float room_cm; // short of whatever is ahead of it in its own lane
    bool room_may_grow;
    const Driver *leader; // that is there, if it is a vehicle
} Request;

float claims_lead_cm(const Driver *driver, const Driver *other)
{
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        if (driver->neighbours.items[i].driver == other) {
            return driver->neighbours.items[i].ahead_cm;
        }
    }
    return INFINITY;
}

static bool has_waited_longer(const Vehicle *other, const Vehicle *own)
{
    return own->waiting_since == 0 || other->waiting_since < own->waiting_since ||
           (other->waiting_since == own->waiting_since && other < own);
}

static bool is_same_road(const Rival *rival, uint32_t own_index, uint32_t their_index)
{
    float lead_cm = (float)((int)own_index - (int)their_index) * PLAN_STEP_CM;
    return fabsf(lead_cm - rival->ahead_cm) < SAME_ROAD_CM ||
           fabsf(lead_cm + rival->behind_cm) < SAME_ROAD_CM;
}

static unsigned conflicts_with(const Rival *rival, Pose pose, uint32_t index)
{
    assert(2 * vec2_length(CONFLICT_HALF_SIZE) <= CONFLICT_REACH_CM);
    const Plan *plan = &rival->driver->plan;
    unsigned found = 0;
    bool has_merged = false;
    for (PoseSet met = plan_touching(plan, pose, CONFLICT_HALF_SIZE, CONFLICT_REACH_CM); met;) {
        uint32_t i = pose_set_pop(&met);
        if (is_same_road(rival, index, i)) {
            continue;
        }
        Pose theirs = plan->poses[i];
        found |= plan->count > 1 ? CONFLICT_CROSSING : 0;
        has_merged |= vec2_dot(pose.facing, theirs.facing) > MERGED_COSINE &&
                      vec2_distance_squared(pose.position, theirs.position) < MERGED_CM * MERGED_CM;
        if (i < rival->owned) {
            found |= CONFLICT_TAKEN | CONFLICT_OWNED | (rival->is_stalled ? CONFLICT_STALLED : 0);
        } else if (i < rival->reserved) {
            found |= CONFLICT_TAKEN;
        }
    }
    // Past a merge, whichever comes second just follows the first.
    return has_merged ? found & ~(unsigned)CONFLICT_CROSSING : found;
}

static Rival make_rival(const Driver *driver, const Neighbour *neighbour)
{
    const Driver *other = neighbour->driver;
    const Vehicle *theirs = other->vehicle;
    Rival rival = {.driver = other,
                   .ahead_cm = neighbour->ahead_cm,
                   .behind_cm = claims_lead_cm(other, driver),
                   .owned = plan_index(&other->plan, theirs->claim_cm) + 1,
                   .is_stalled = theirs->standing_ticks >= STALLED_TICKS};
    // It squeezes past one that stands clear of its path, if that one is staying or it has waited.
    bool is_staying = other->plan.count == 1 || driver->manoeuvre.count > 0 ||
                      driver->vehicle->standing_ticks >= STALLED_TICKS;
    if (rival.owned == 1 && rival.is_stalled && is_staying && neighbour->gap_cm == INFINITY) {
        rival.owned = 0;
    }
    if (theirs->reserved_cm > 0 && has_waited_longer(theirs, driver->vehicle)) {
        // One that is already in the way is of most help by going on.
        uint32_t end = plan_index(&driver->plan, driver->vehicle->claim_cm);
        rival.reserved = plan_index(&other->plan, theirs->reserved_cm) + 1;
        if (conflicts_with(&rival, driver->plan.poses[end], end) & CONFLICT_TAKEN) {
            rival.reserved = 0;
        }
    }
    return rival;
}

static Request open_request(Driver *driver, Rival *rivals)
{
    Request request = {driver, rivals, 0, driver->clear_cm - STAND_OFF_CM, false, NULL};
    if (driver->alley_user && driver->alley_cm < request.room_cm) {
        request.room_cm = driver->alley_cm;
        request.leader = driver->alley_user;
    }
    Box near = box_grow(driver->plan.bounds, CONFLICT_REACH_CM);
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *neighbour = &driver->neighbours.items[i];
        if (neighbour->is_overlapping || !box_overlaps(near, neighbour->driver->plan.bounds)) {
            continue;
        }
        Rival rival = rivals[request.rival_count++] = make_rival(driver, neighbour);
        float room_cm = rival.ahead_cm + rival.driver->vehicle->claim_cm - QUEUE_SPACING_CM;
        if (room_cm < request.room_cm) {
            request.room_cm = room_cm;
            request.room_may_grow = !rival.is_stalled;
            request.leader = rival.driver;
        }
    }
    return request;
}

static unsigned conflicts_at(const Request *request, uint32_t index)
{
    assert(index < request->driver->plan.count);
    unsigned found = 0;
    for (uint32_t i = 0; i < request->rival_count; i++) {
        found |= conflicts_with(&request->rivals[i], request->driver->plan.poses[index], index);
    }
    return found;
}

// A run of poses with conflicts, and the two clear ones after it, between which a vehicle can
// stand.
typedef struct Crossing {
    uint32_t first, last;
    float end_cm;
    unsigned conflicts;
    bool lacks_room;
} Crossing;

static Crossing measure_crossing(const Request *request, uint32_t first, unsigned conflicts)
{
    const Plan *plan = &request->driver->plan;
    uint32_t clear = 0;
    for (uint32_t i = first + 1; i < plan->count; i++) {
        unsigned found = conflicts_at(request, i);
        conflicts |= found;
        clear = found ? 0 : clear + 1;
        if (clear == 2) {
            return (Crossing){first, i, (float)(i - 1) * PLAN_STEP_CM, conflicts, false};
        }
    }
    return (Crossing){first, plan->count - 1, plan->length_cm, conflicts, false};
}

static const Driver *first_with(const Request *request, Crossing crossing, Conflict conflict)
{
    for (uint32_t i = crossing.first; i <= crossing.last && crossing.conflicts & conflict; i++) {
        for (uint32_t j = 0; j < request->rival_count; j++) {
            if (conflicts_with(&request->rivals[j], request->driver->plan.poses[i], i) & conflict) {
                return request->rivals[j].driver;
            }
        }
    }
    return NULL;
}

// Of all that keeps it out of a crossing, what is least likely to go by itself.
static Hold find_refusal(const Request *request, Crossing crossing)
{
    const Driver *driver = request->driver, *by = first_with(request, crossing, CONFLICT_STALLED);
    bool waits_its_turn = driver->alley_user && request->leader == driver->alley_user;
    if (crossing.lacks_room && (!by || waits_its_turn)) {
        by = request->leader;
        if (!by) {
            return (Hold){.reason = driver->obstructing_body == NO_SLOT ? HOLD_GROUND : HOLD_BODY};
        }
    }
    by = by ? by : first_with(request, crossing, CONFLICT_OWNED);
    return (Hold){.reason = HOLD_VEHICLE,
                  .by = by ? by : first_with(request, crossing, CONFLICT_TAKEN),
                  .is_reserved = !by};
}

// How far into a crossing it could go, if it may stop there.
static float untaken_cm(const Request *request, Crossing crossing)
{
    uint32_t i = crossing.first;
    while (i <= crossing.last && (float)i * PLAN_STEP_CM < request->room_cm + PLAN_STEP_CM &&
           !(conflicts_at(request, i) & CONFLICT_TAKEN)) {
        i++;
    }
    return float_min(((float)i - 1) * PLAN_STEP_CM, float_min(crossing.end_cm, request->room_cm));
}

static void wait_for(const World *world, const Request *request, Crossing crossing)
{
    Vehicle *vehicle = request->driver->vehicle;
    if (request->driver->tactics->held_ticks > 0) {
        request->driver->refusal = find_refusal(request, crossing);
        request->driver->refusal.can_move_up =
            request->driver->manoeuvre.count == 0 &&
            untaken_cm(request, crossing) > vehicle->claim_cm + PLAN_STEP_CM;
    }
    if (vehicle->waiting_since == 0) {
        // All the time that it has been held counts, though it was for some other way.
        Tick held = request->driver->tactics->held_ticks;
        vehicle->waiting_since = world->tick > held ? world->tick - held : 1;
    }
    bool will_clear = !(crossing.conflicts & CONFLICT_STALLED) &&
                      (crossing.end_cm <= request->room_cm || request->room_may_grow);
    Tick patience = will_clear ? PATIENCE_TICKS : INSISTENCE_TICKS;
    if ((world->tick - vehicle->waiting_since >= patience && !request->driver->alley_user) ||
        request->driver->manoeuvre.count > 0) {
        vehicle->reserved_cm = crossing.end_cm;
    }
}

static void grant(Vehicle *vehicle, float claim_cm)
{
    vehicle->claim_cm = float_max(vehicle->claim_cm, claim_cm);
}

// Those behind need room to leave too. By claiming clear road beyond the crossing, it lets them
// come through with it, and not each only when the last is across.
static void make_room_behind(const Request *request, Crossing crossing)
{
    const Plan *plan = &request->driver->plan;
    float most_cm = float_min(crossing.end_cm + 2 * QUEUE_SPACING_CM + SPARE_CM, request->room_cm);
    Vehicle *vehicle = request->driver->vehicle;
    for (uint32_t i = crossing.last + 1;
         i < plan->count && vehicle->claim_cm < most_cm && !conflicts_at(request, i); i++) {
        grant(vehicle, float_min((float)(i - 1) * PLAN_STEP_CM, most_cm));
    }
}

static const Neighbour *next_in_line(const Driver *driver)
{
    const Neighbour *next = NULL;
    for (uint32_t i = 0; i < driver->neighbours.count; i++) {
        const Neighbour *other = &driver->neighbours.items[i];
        next = other->ahead_cm < (next ? next->ahead_cm : INFINITY) ? other : next;
    }
    return next;
}

// Whether the queue that it would join leads round to its own tail, as on a roundabout, and would
// have no room left to move in.
static bool would_fill_ring(const Request *request)
{
    const Driver *at = request->leader;
    float slack_cm = 0;
    for (int i = 0; at && i < LONGEST_RING && slack_cm < RING_SLACK_CM; i++) {
        const Neighbour *next = next_in_line(at);
        if (!next || next->driver == request->driver) {
            return false;
        }
        slack_cm += next->ahead_cm - QUEUE_SPACING_CM;
        at = next->driver;
        if (at == request->leader) {
            return slack_cm < RING_SLACK_CM;
        }
    }
    return false;
}

// Goes along the plan from the end of the claim, granting as it goes.
static void extend_claim(const World *world, const Request *request, float wanted_cm)
{
    const Plan *plan = &request->driver->plan;
    Vehicle *vehicle = request->driver->vehicle;
    const uint32_t first = plan_index(plan, vehicle->claim_cm);
    const float most_cm = float_min(wanted_cm, request->room_cm);
    for (uint32_t i = first; i < plan->count; i++) {
        unsigned found = conflicts_at(request, i);
        if (!found) {
            bool is_last = i + 1 == plan->count;
            float clear_cm = is_last ? plan->length_cm : ((float)i - 1) * PLAN_STEP_CM;
            grant(vehicle, float_min(clear_cm, most_cm));
        } else {
            Crossing crossing = measure_crossing(request, i, found);
            bool is_taken = crossing.conflicts & CONFLICT_TAKEN;
            if (i > first && would_fill_ring(request)) {
                // It neither reserves nor moves up, either of which would stop those in the ring.
                request->driver->refusal = (Hold){.reason = HOLD_VEHICLE, .by = request->leader};
                return;
            }
            crossing.lacks_room = crossing.end_cm > request->room_cm;
            if (is_taken || crossing.lacks_room) {
                // One that a new plan has caught inside a crossing moves up with its queue.
                grant(vehicle,
                      i == first && !is_taken ? float_min(request->room_cm, crossing.end_cm) : 0);
                if (request->driver->tactics->press_ticks > 0) {
                    grant(vehicle, untaken_cm(request, crossing));
                }
                wait_for(world, request, crossing);
                return;
            }
            grant(vehicle, crossing.end_cm);
            make_room_behind(request, crossing);
            i = crossing.last;
        }
        if (i > first && vehicle->claim_cm >= most_cm) {
            break;
        }
    }
    vehicle->waiting_since = 0;
}

// A manoeuvre is one crossing from end to end. True if it owns all of that.
static bool claim_manoeuvre(const World *world, const Request *request)
{
    const Plan *plan = &request->driver->plan;
    Vehicle *vehicle = request->driver->vehicle;
    float end_cm = float_min(plan->manoeuvre_cm, plan->length_cm);
    if (vehicle->claim_cm >= end_cm - 1) {
        grant(vehicle, end_cm);
        return true;
    }
    Crossing crossing = {plan_index(plan, vehicle->claim_cm),
                         plan_index(plan, end_cm + PLAN_STEP_CM / 2), end_cm, 0, false};
    for (uint32_t i = crossing.first; i <= crossing.last; i++) {
        crossing.conflicts |= conflicts_at(request, i);
    }
    if (crossing.conflicts & CONFLICT_TAKEN) {
        wait_for(world, request, crossing);
        return false;
    }
    grant(vehicle, end_cm);
    vehicle->waiting_since = 0;
    return true;
}

void claims_ask(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    float wanted_cm = SPARE_CM + chassis_stopping_cm(vehicle->speed);
    // What it owns and cannot use may be just what another needs to get out of its way.
    bool is_idle = vehicle->standing_ticks >= STALLED_TICKS;
    vehicle->claim_cm = is_idle ? 0 : float_min(vehicle->claim_cm, driver->plan.length_cm);
    vehicle->reserved_cm = 0;
    driver->refusal = (Hold){.reason = HOLD_NONE};
    if (!driver->def->give_way || driver->plan.count == 1) {
        vehicle->claim_cm = float_min(wanted_cm, driver->plan.length_cm);
        vehicle->waiting_since = 0;
        return;
    }
    Vehicles *vehicles = vehicles_of(world);
    ARRAY_RESERVE(&vehicles->rivals, driver->neighbours.count + 1);
    Request request = open_request(driver, vehicles->rivals.items);
    if (driver->manoeuvre.count == 0 ||
        (claim_manoeuvre(world, &request) &&
         vehicle->claim_cm < float_min(wanted_cm, driver->plan.length_cm))) {
        extend_claim(world, &request, wanted_cm);
    }
}
