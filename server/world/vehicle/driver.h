// What the files of the vehicle component share.
//
// A Vehicle and its Tactics last from tick to tick. A Driver is all that is worked out for it
// afresh in a tick, in this order: its line (course.c), its plan, what it senses (sensors.c), how
// far it may go (claims.c), its controls (tasks.c), and what it waits for (jams.c). Only then does
// any vehicle move (contacts.c).

#pragma once

#include "geometry/box_grid.h"
#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/ground/ground.h"
#include "world/route/route.h"
#include "world/vehicle/plan.h"
#include "world/vehicle/search.h"
#include "world/walker/reach.h"

// From centre to centre, in a queue at rest.
#define QUEUE_SPACING_CM 700.0f
// It stops this far short of whatever is in its way.
#define STAND_OFF_CM 100.0f
// It keeps this far from the side of a body.
#define BODY_CLEARANCE_CM 15.0f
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

// What a manoeuvre is for.
typedef enum Purpose {
    PURPOSE_NONE,
    PURPOSE_REJOIN, // its line, farther on
    PURPOSE_REACH,  // the end of its line
    PURPOSE_MAKE_WAY,
} Purpose;

enum {
    MOST_DETOUR_CORNERS = 256
};

STATE_TYPES_BEGIN
typedef struct Vehicle {
    Slot slot;
    float speed; // never negative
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

// What it is doing when just steering by its line will not serve. All zero is nothing.
typedef struct Tactics {
    Slot slot;
    float keep_right_cm;
    Block detour; // corners to drive round before its next point

    Block arcs;       // what is left of its manoeuvre
    ActorId favoured; // the one that it makes way for
    float leeway_cm;
    uint32_t pause_ticks; // for which it may yet stay out of the way

    uint32_t held_ticks;   // since it last did more than creep
    uint32_t jammed_ticks; // since it was last not in a jam, or tried to get out
    uint32_t tries;        // since it was last under way
    uint32_t alley_ticks;  // for which it has waited to go into one
    uint8_t purpose;
    uint8_t press_ticks; // for which it may yet stop on a crossing, to keep a ring moving

    bool has_turn;    // to go into the alley ahead
    bool was_stopped; // by touching something, in its last step
    bool is_reversing;
    bool must_reach; // its next point, and not just pass it
    bool is_blocked; // and it has said so
    bool was_placed; // by something other than its driving, so it may be on another
} Tactics;

// A vehicle that a player drives (wheel.h).
typedef struct Seat {
    Slot slot, herder;
    PlayerId player;
} Seat;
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
    bool is_overlapping; // they ride together, or there was no room to part them
} Neighbour;

typedef enum HoldReason {
    HOLD_NONE,
    HOLD_GROUND, // an edge, or a point that it cannot steer to
    HOLD_BODY,
    HOLD_VEHICLE,
} HoldReason;

// Where following the waits from a vehicle leads.
typedef enum Outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_PENDING,
    OUTCOME_FLOWS,
    OUTCOME_DEAD_END,
    OUTCOME_RING,
    OUTCOME_BEHIND_RING,
} Outcome;

// What keeps a vehicle from going.
typedef struct Hold {
    HoldReason reason;
    const Driver *by; // for HOLD_VEHICLE
    bool can_move_up; // it keeps back only so as not to stop on a crossing
    bool is_reserved; // that one has only reserved the way
    Outcome outcome;
    const Driver *root;   // the last of the waits, if they end
    const Driver *waiter; // the one before it in its ring
} Hold;

struct Driver {
    Vehicle *vehicle;
    Tactics *tactics;
    const VehicleDef *def;
    Slot root; // what it rides on in the end, or itself
    Pose pose;
    float max_speed;
    bool is_driving; // in play, not stopped and not carried
    bool is_steered; // and by a player

    float stop_cm;            // it is to stand within this, wherever its line goes
    float leader_cm;          // along the line to the head of its convoy
    float clear_cm;           // to the first body or edge on its plan, vehicles aside
    float alley_cm;           // to where it waits for its turn in one
    const Driver *alley_user; // that it waits for there
    Slot obstructing_body;    // that is there, or NO_SLOT for an edge
    Hold refusal, hold;       // of its claim, and all things considered
    const Driver *struck;     // by its move in this tick
    ARRAY(Neighbour) neighbours;
    Plan plan;
    Line line;
    Manoeuvre manoeuvre;
};

typedef struct Vehicles {
    TABLE(Vehicle) rows;
    TABLE(Tactics) tactics;
    TABLE(Seat) seats;

    SlotList by_slot;      // sorted; emptied when a row comes or goes
    ARRAY(Driver) drivers; // by row; there may be more than there are rows
    BoxGrid grid;
    ARRAY(GridItem) listed; // what is in the grid, by row
    ARRAY(Rival) rivals;
    SlotList found;
    Edges edges, parked;
    float largest_radius; // of any body, in this tick

    Search search;
    Surroundings around;
    ARRAY(const Driver *) standing; // the vehicles among those
} Vehicles;

static inline Vehicles *vehicles_of(const World *world)
{
    return world->states[COMPONENT_VEHICLE];
}

static inline Tactics *tactics_of(const World *world, Slot slot)
{
    return TABLE_GET(&vehicles_of(world)->tactics, slot);
}

// These two are for use while the vehicles drive. The second is null if it has gone.
static inline Driver *driver_of(const World *world, Slot slot)
{
    return &vehicles_of(world)->drivers.items[table_row(&vehicles_of(world)->rows.index, slot)];
}

static inline Driver *driver_find(const World *world, ActorId id)
{
    Slot slot = id == NO_ACTOR ? NO_SLOT : actor_resolve(world, id);
    return slot != NO_SLOT && actor_has(world, slot, COMPONENT_VEHICLE) ? driver_of(world, slot)
                                                                        : NULL;
}

static inline Chassis driver_chassis(const World *world, const Driver *driver)
{
    const Vehicle *vehicle = driver->vehicle;
    return (Chassis){{driver->pose.position, {0, 0}},
                     world->headings.items[vehicle->slot],
                     driver->tactics->is_reversing ? -vehicle->speed : vehicle->speed};
}

static inline void claims_give_up(Vehicle *vehicle)
{
    vehicle->claim_cm = vehicle->reserved_cm = 0;
}

static inline void alleys_give_up(Tactics *tactics)
{
    tactics->has_turn = false;
    tactics->alley_ticks = 0;
}

// course.c

// Starts its line afresh from where it is.
void course_restart(World *world, Vehicle *vehicle);
// Fills in the line, `stop_cm` and `leader_cm`.
void course_build_line(World *world, Driver *driver);
// After it has moved: notes the corner that it has passed or the point that it has stopped at.
void course_advance(World *world, Driver *driver);
// The neighbour, if any, that keeps all others out of the reach of a segment's end.
const Driver *course_find_occupant(const Driver *driver, const LineSegment *segment);
// Whether its next point is one that steering will not get it to.
bool course_needs_manoeuvre(const Driver *driver);
// Whether it is to wait for as long as the other stands: that one is at its point, or leads it.
bool course_is_queueing_behind(const World *world, const Driver *driver, const Driver *other);
bool course_is_walled_off(const World *world, const Driver *driver, Vec2 point);
// The point that it is bound for, or the leader; NO_SLOT if it was sent to a bare spot.
Slot course_goal(const World *world, const Driver *driver);

// sensors.c

// Once all plans are made, and before anything is sensed.
void sensors_index_plans(World *world);
void sensors_clear_index(Vehicles *vehicles);
// Fills in the neighbours and `clear_cm`.
void sensors_scan(World *world, Driver *driver);
// The distance along a plan to the first edge, or body that is no vehicle, looking at least so far.
// It writes which body that is, if any, unless `body` is null.
float sensors_clear_cm(World *world, Slot slot, const Plan *plan, float sight_cm, Slot *body);

// claims.c

void claims_ask(World *world, Driver *driver);
// How far the other is ahead of it in line, or INFINITY.
float claims_lead_cm(const Driver *driver, const Driver *other);

// alleys.c

// Fills in `alley_cm` and `alley_user`.
void alleys_take_turn(World *world, Driver *driver);

// meeting.c

// How far right it may keep: enough to pass one that keeps to the line, and enough if both do.
enum {
    MEETING_OFFSET_COUNT = 2
};
extern const float MEETING_OFFSETS_CM[MEETING_OFFSET_COUNT];

// Whether another is coming the other way along its line.
bool meeting_is_due(const Driver *driver);
void meeting_update(World *world, Driver *driver);

// jams.c

// Once all have their claims and controls.
void jams_resolve(World *world);

// escape.c

// Which of the vehicles that stand a manoeuvre has to avoid.
typedef enum Regard {
    REGARD_ALL,
    REGARD_FIXED, // not those that could make way
} Regard;

// Each begins a manoeuvre, if it finds one. The first rejoins the line no farther on than that.
bool escape_onward(World *world, Driver *driver, Regard regard, float farthest_cm);
bool escape_aside(World *world, Driver *driver, const Driver *waiter, Regard regard);

// detour.c

// Gives it a detour, if a wall is between it and its point or its line, and the way round strays at
// least so far from the straight one.
bool detour_find(World *world, Driver *driver, float least_cm);
// Gives it a detour by another street, if the vehicle that holds it has nowhere to go.
bool detour_find_past_parked(World *world, Driver *driver);

// tactics.c

// It sets out in the next tick.
void tactics_begin(World *world, Driver *driver, const Manoeuvre *manoeuvre, Purpose purpose);
void tactics_end(World *world, Tactics *tactics);
// Once the line is built, fills in the manoeuvre.
void tactics_load(World *world, Driver *driver);
// After it has moved.
void tactics_advance(World *world, Driver *driver);

// parking.c

// Decides whether to pull over or to drive on. It takes effect in the next tick's line.
void parking_update(World *world, Driver *driver);

// tasks.c

Controls tasks_run(const Driver *driver);

// contacts.c

// Takes the tick's step, or as much of it as edges and other vehicles allow.
void contacts_move(World *world, Driver *driver);
void contacts_take_step(World *world, Driver *driver, Chassis from, Chassis to);
bool contacts_meet_edge(World *world, Slot slot, Pose from, Pose to);
void contacts_note_crash(World *world, Slot first, Slot second);
void contacts_report_crashes(World *world, const Driver *driver);
void contacts_stop_herders(World *world);

// placing.c

void placing_settle(World *world);

static inline Pose actor_pose(const World *world, Slot slot)
{
    return (Pose){actor_position(world, slot), trig_direction(world->headings.items[slot])};
}
