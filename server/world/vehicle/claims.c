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
//   later stay out of it. It does so only while what blocks it is on the move, so a reservation
//   cannot hold up the very vehicle that it waits for.

#include "world/vehicle/driver.h"

enum {
    // Until then, a line of vehicles may keep its right of way.
    PATIENCE_TICKS = 3 * TICKS_PER_SECOND,
    // One that has stood so long is not about to get out of the way.
    STALLED_TICKS = TICKS_PER_SECOND / 2,
};

// It asks for this much more than it needs to stop in.
static const float SPARE_CM = 300;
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
} Conflict;

struct Rival {
    const Driver *driver;
    float ahead_cm, behind_cm; // in line, or INFINITY
    uint32_t owned, reserved;  // so many of its poses
    bool is_stalled;
};

typedef struct Request {
    const Driver *driver;
    Rival *rivals;
    uint32_t rival_count;
    float room_cm; // short of whatever is ahead of it in its own lane
    bool room_may_grow;
} Request;

static float lead_of(const Driver *driver, const Driver *other)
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
            found |= CONFLICT_TAKEN | (rival->is_stalled ? CONFLICT_STALLED : 0);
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
                   .behind_cm = lead_of(other, driver),
                   .owned = plan_index(&other->plan, theirs->claim_cm) + 1,
                   .is_stalled = theirs->standing_ticks >= STALLED_TICKS};
    // It squeezes past one that stands clear of its path, if that one is staying or it has waited.
    bool is_staying = other->plan.count == 1 || driver->vehicle->standing_ticks >= STALLED_TICKS;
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

static Request open_request(const Driver *driver, Rival *rivals)
{
    Request request = {driver, rivals, 0, driver->clear_cm - STAND_OFF_CM, false};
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
    uint32_t last;
    float end_cm;
    unsigned conflicts;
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
            return (Crossing){i, (float)(i - 1) * PLAN_STEP_CM, conflicts};
        }
    }
    return (Crossing){plan->count - 1, plan->length_cm, conflicts};
}

static void wait_for(const World *world, const Request *request, Crossing crossing)
{
    Vehicle *vehicle = request->driver->vehicle;
    vehicle->waiting_since = vehicle->waiting_since ? vehicle->waiting_since : world->tick;
    bool will_clear = !(crossing.conflicts & CONFLICT_STALLED) &&
                      (crossing.end_cm <= request->room_cm || request->room_may_grow);
    if (will_clear && world->tick - vehicle->waiting_since >= PATIENCE_TICKS) {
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
            if (is_taken || crossing.end_cm > request->room_cm) {
                // One that a new plan has caught inside a crossing moves up with its queue.
                grant(vehicle, i == first && !is_taken ? request->room_cm : 0);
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

void claims_ask(World *world, Driver *driver)
{
    Vehicle *vehicle = driver->vehicle;
    float wanted_cm = SPARE_CM + chassis_stopping_cm(vehicle->speed);
    // What it owns and cannot use may be just what another needs to get out of its way.
    bool is_idle = vehicle->standing_ticks >= STALLED_TICKS;
    vehicle->claim_cm = is_idle ? 0 : float_min(vehicle->claim_cm, driver->plan.length_cm);
    vehicle->reserved_cm = 0;
    if (!driver->def->give_way || driver->plan.count == 1) {
        vehicle->claim_cm = float_min(wanted_cm, driver->plan.length_cm);
        vehicle->waiting_since = 0;
        return;
    }
    Vehicles *vehicles = vehicles_of(world);
    ARRAY_RESERVE(&vehicles->rivals, driver->neighbours.count + 1);
    Request request = open_request(driver, vehicles->rivals.items);
    extend_claim(world, &request, wanted_cm);
}
