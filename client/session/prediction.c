#include "session/prediction.h"

#include <assert.h>

#include "geometry/trig.h"
#include "motion/driving.h"
#include "motion/herder.h"
#include "session/replica_writer.h"

static const double EASING_S = 0.1;
// Past this a correction is shown as the jump that it is.
static const float LONGEST_EASED_CM = 500;

static Box gather_edges(Prediction *prediction, const Replica *replica, ActorId body,
                        float reach_cm)
{
    Box box = box_around(prediction->chassis.motion.position, (Vec2){reach_cm, reach_cm});
    prediction->edges.count = 0;
    replica_gather_edges(replica, box, (double)replica->world.tick, body, &prediction->edges);
    return box;
}

static void walk(Prediction *prediction, const Replica *replica, const ReplicaActor *herder,
                 uint64_t first)
{
    const Appearance *appearance = &herder->appearance;
    Motion *motion = &prediction->chassis.motion;
    float fastest = float_max(vec2_length(motion->velocity), appearance->max_speed);
    gather_edges(prediction, replica, herder->id,
                 herder_reach(*motion, appearance->radius) +
                     fastest * TICK_SECONDS * (float)(prediction->newest - first + 1));
    Barriers barriers = {replica->world.size, prediction->edges.items, prediction->edges.count};
    for (uint64_t number = first; number <= prediction->newest; number++) {
        *motion = herder_step(*motion, prediction->steers[number % PREDICTION_TICKS],
                              appearance->radius, appearance->max_speed, &barriers);
    }
}

// Where a vehicle that moves will be is not known, so a crash with one is left to the server.
static void gather_standing_vehicles(Prediction *prediction, const Replica *replica, Box box)
{
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *other = replica_actor(replica, i);
        if (!(other->appearance.components & COMPONENT_BIT(COMPONENT_VEHICLE)) ||
            other->id == prediction->vehicle || replica_parent(replica, other)) {
            continue;
        }
        Sample at = replica_sample(replica, other, (double)replica->world.tick);
        if (vec2_equal(at.velocity, (Vec2){0, 0}) &&
            box_contains(box_grow(box, CHASSIS_REACH_CM), at.position)) {
            driving_append_sides((Pose){at.position, trig_direction(at.heading)},
                                 &prediction->edges);
        }
    }
}

static void drive(Prediction *prediction, const Replica *replica, uint64_t first)
{
    Chassis *chassis = &prediction->chassis;
    float reach_cm = driving_reach(chassis->speed, prediction->max_speed,
                                   (uint32_t)(prediction->newest - first + 1));
    gather_standing_vehicles(prediction, replica,
                             gather_edges(prediction, replica, prediction->vehicle, reach_cm));
    Barriers barriers = {replica->world.size, prediction->edges.items, prediction->edges.count};
    for (uint64_t number = first; number <= prediction->newest; number++) {
        float heading = chassis->heading;
        *chassis = driving_step(*chassis, prediction->steers[number % PREDICTION_TICKS],
                                prediction->max_speed, &barriers);
        prediction->turn = trig_wrap_degrees(chassis->heading - heading);
    }
}

// Takes the steers from this number to the newest.
static void take_steers(Prediction *prediction, const Replica *replica, const ReplicaActor *herder,
                        uint64_t first)
{
    if (replica->world.is_paused) {
        prediction->chassis.motion.velocity = (Vec2){0, 0};
        prediction->turn = 0;
    } else if (first <= prediction->newest && prediction->vehicle != NO_ACTOR) {
        drive(prediction, replica, first);
    } else if (first <= prediction->newest) {
        walk(prediction, replica, herder, first);
    }
}

// The newest step is drawn over the tick that follows its steer.
static Sample stepped_at(const Prediction *prediction, double now_s)
{
    float left_s = (float)fmin(fmax(prediction->newest_s + TICK_SECONDS - now_s, 0), TICK_SECONDS);
    Motion motion = prediction->chassis.motion;
    return (Sample){vec2_add_scaled(motion.position, motion.velocity, -left_s), motion.velocity,
                    prediction->chassis.heading - prediction->turn * left_s * TICKS_PER_SECOND};
}

// Left to fade for ever, what is hidden would become a subnormal number, which is slow.
static void hide(Prediction *prediction, Vec2 gap, float degrees, double now_s)
{
    const float least = 1e-4f;
    prediction->hidden = vec2_length(gap) < least ? (Vec2){0, 0} : gap;
    prediction->hidden_degrees = fabsf(degrees) < least ? 0 : degrees;
    prediction->hidden_s = now_s;
}

// What of the corrections is still hidden, as a change of position and of heading.
static Sample hidden_at(const Prediction *prediction, double now_s)
{
    float share = (float)exp(fmin(0, prediction->hidden_s - now_s) / EASING_S);
    return (Sample){.position = vec2_scale(prediction->hidden, share),
                    .heading = prediction->hidden_degrees * share};
}

const ReplicaActor *prediction_herder(const Prediction *prediction, const Replica *replica)
{
    const Actor *actor = actor_table_at(&replica->table, prediction->herder_handle);
    return actor && actor->base.id == prediction->herder ? &actor->base : NULL;
}

void prediction_advance(Prediction *prediction, const Replica *replica, Steer steer, double due_s)
{
    prediction->newest++;
    prediction->newest_s = due_s;
    prediction->steers[prediction->newest % PREDICTION_TICKS] = steer;
    const ReplicaActor *herder = prediction_herder(prediction, replica);
    if (herder) {
        take_steers(prediction, replica, herder, prediction->newest);
        Vec2 velocity = prediction->chassis.motion.velocity;
        if (prediction->vehicle == NO_ACTOR && !vec2_equal(velocity, (Vec2){0, 0})) {
            prediction->chassis.heading = trig_heading(velocity);
        }
    }
}

static bool has_just_jumped(const Replica *replica, const ReplicaActor *actor)
{
    const Course *course = &((const Actor *)actor)->courses[0];
    return course->jumped && course->tick + REPLICA_DELAY_TICKS >= replica->world.tick;
}

static void adopt(Prediction *prediction, HerderState truth)
{
    prediction->vehicle = truth.vehicle;
    prediction->max_speed = truth.max_speed;
    if (truth.vehicle == NO_ACTOR) {
        truth.chassis.heading = prediction->chassis.heading;
        prediction->turn = 0;
    }
    prediction->chassis = truth.chassis;
}

float prediction_correct(Prediction *prediction, const Replica *replica, HerderState truth,
                         uint64_t number, double now_s)
{
    const ReplicaActor *actor = prediction_herder(prediction, replica);
    bool is_new = !actor || actor->id != truth.herder || truth.vehicle != prediction->vehicle;
    actor = is_new ? replica_find(replica, truth.herder) : actor;
    prediction->herder = actor ? truth.herder : NO_ACTOR;
    if (!actor) {
        return 0;
    }
    prediction->herder_handle = ((const Actor *)actor)->handle;

    Sample was = stepped_at(prediction, now_s), hidden = hidden_at(prediction, now_s);
    Vec2 guessed = prediction->chassis.motion.position;
    adopt(prediction, truth);
    assert(number <= prediction->newest);
    bool is_remembered = prediction->newest - number < PREDICTION_TICKS;
    take_steers(prediction, replica, actor,
                (is_remembered ? number : prediction->newest - PREDICTION_TICKS) + 1);

    Sample is = stepped_at(prediction, now_s);
    Vec2 gap = vec2_add(hidden.position, vec2_subtract(was.position, is.position));
    const ReplicaActor *moved =
        truth.vehicle == NO_ACTOR ? actor : replica_find(replica, truth.vehicle);
    if (!is_new && !(moved && has_just_jumped(replica, moved)) &&
        vec2_length(gap) < LONGEST_EASED_CM) {
        hide(prediction, gap, trig_wrap_degrees(hidden.heading + was.heading - is.heading), now_s);
    } else {
        hide(prediction, (Vec2){0, 0}, 0, now_s);
    }
    return is_new ? 0 : vec2_distance(guessed, prediction->chassis.motion.position);
}

Sample prediction_sample(const Prediction *prediction, double now_s)
{
    Sample stepped = stepped_at(prediction, now_s), hidden = hidden_at(prediction, now_s);
    return (Sample){vec2_add(stepped.position, hidden.position), stepped.velocity,
                    trig_wrap_degrees(stepped.heading + hidden.heading)};
}

void prediction_free(Prediction *prediction)
{
    ARRAY_FREE(&prediction->edges);
}
