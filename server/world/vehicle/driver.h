// What the files of the vehicle component share.
//
// A Vehicle is what lasts from tick to tick. A Driver is all that is worked out for it afresh in a
// tick, in this order: its line (course.c), its plan, what it senses (sensors.c), how far it may go
// (claims.c), and its controls (tasks.c). Only then does any vehicle move.

#pragma once

#include "geometry/box_grid.h"
#include "world/actor/actor.h"
#include "world/ground/ground.h"
#include "world/vehicle/plan.h"

// From centre to centre, in a queue at rest.
#define QUEUE_SPACING_CM 700.0f
// It stops this far short of whatever is in its way.
#define STAND_OFF_CM 100.0f
// How far to the right of its line it parks.
#define SHOULDER_CM 400.0f
// Two plans conflict where rectangles of this size touch. It is the body, with enough more to
// fill the gaps between poses and to allow for driving a little off the plan.
#define CONFLICT_HALF_SIZE ((Vec2){CHASSIS_HALF_LENGTH_CM + 50, CHASSIS_HALF_WIDTH_CM + 45})
#define CONFLICT_REACH_CM 615.0f
// A vehicle that is already there needs a smaller margin.
#define PASSING_HALF_SIZE ((Vec2){CHASSIS_HALF_LENGTH_CM, CHASSIS_HALF_WIDTH_CM + 10})

typedef enum Parking {
    PARKING_NONE,
    PARKING_PULLING_OVER,
    PARKING_DONE,
} Parking;

STATE_TYPES_BEGIN
typedef struct Vehicle {
    Slot slot;
    float speed;
    Controls controls;
    uint32_t standing_ticks;

    Vec2 corner; // the last that it passed: where its line starts
    Vec2 spot;   // the point of its line that it has come to
    // The corners that it has passed, for its followers. A follower's holds only its start.
    Block trail;
    Vec2 resting_at;        // the point that it has stopped at, or zero
    uint32_t trail_dropped; // so many older ones are no longer kept
    uint32_t leg, next_leg; // the numbers of its route's first two legs, or 0

    // A follower's next corner is this one of its guide's trail. The guide is at first its leader,
    // then that one's leader, and in the end the head of the convoy.
    uint32_t guide_corner;
    ActorId leader, guide;

    float claim_cm;     // it owns this much of its plan
    float reserved_cm;  // those that have waited less leave it this much
    Tick waiting_since; // 0 unless it is being refused a crossing

    Block wrecks;     // the ids of those in later slots that it has crashed into and is still at
    float parking_cm; // still to go
    uint8_t parking;
    bool is_empty, is_followed, shows_braking;
} Vehicle;
STATE_TYPES_END

typedef struct Driver Driver;
typedef struct Rival Rival;

// Another vehicle, within sensor range or near the plan. What does not apply is INFINITY.
typedef struct Neighbour {
    const Driver *driver;
    Vec2 local; // ahead, and to the right
    float distance_cm;
    float ahead_cm; // along the plan, if it is in line and going the same way
    float gap_cm;   // how far the plan can be driven before touching it
    bool is_on_path;
    bool is_overlapping; // they have crashed, and this one is free to drive out of the wreck
} Neighbour;

struct Driver {
    Vehicle *vehicle;
    const VehicleDef *def;
    Pose pose;
    float max_speed;
    bool is_driving; // in play, not stopped and not carried

    float stop_cm;   // it is to stand within this, wherever its line goes
    float leader_cm; // along the line to the head of its convoy
    float clear_cm;  // to the first body or edge on its plan, vehicles aside
    ARRAY(Neighbour) neighbours;
    Plan plan;
    Line line;
};

typedef struct Vehicles {
    TABLE(Vehicle) rows;

    SlotList by_slot;      // sorted; emptied when a row comes or goes
    ARRAY(Driver) drivers; // by row; there may be more than there are rows
    BoxGrid grid;
    ARRAY(GridItem) listed; // what is in the grid, by row
    ARRAY(Rival) rivals;
    SlotList found;
    Edges edges;
    float largest_radius; // of any body, in this tick
} Vehicles;

static inline Vehicles *vehicles_of(const World *world)
{
    return world->states[COMPONENT_VEHICLE];
}

static inline void claims_give_up(Vehicle *vehicle)
{
    vehicle->claim_cm = vehicle->reserved_cm = 0;
}

// course.c

// Starts its line afresh from where it is.
void course_restart(World *world, Vehicle *vehicle);
// Fills in the line, `stop_cm` and `leader_cm`.
void course_build_line(World *world, Driver *driver);
// After it has moved: notes the corner that it has passed or the point that it has stopped at.
void course_advance(World *world, Driver *driver);

// sensors.c

// Once all plans are made, and before anything is sensed.
void sensors_index_plans(World *world);
void sensors_clear_index(Vehicles *vehicles);
// Fills in the neighbours and `clear_cm`.
void sensors_scan(World *world, Driver *driver);
// The distance along a plan to the first edge, or body that is no vehicle, looking at least so far.
float sensors_clear_cm(World *world, Slot slot, const Plan *plan, float sight_cm);

// claims.c

void claims_ask(World *world, Driver *driver);

// parking.c

// Decides whether to pull over or to drive on. It takes effect in the next tick's line.
void parking_update(World *world, Driver *driver);

// tasks.c

Controls tasks_run(const Driver *driver);

// contacts.c

void contacts_report_crashes(World *world, const Driver *driver);
void contacts_stop_herders(World *world);
