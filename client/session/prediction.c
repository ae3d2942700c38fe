#include "session/prediction.h"

#include <assert.h>

#include "geometry/trig.h"
#include "motion/herder.h"
#include "session/replica_writer.h"

static const double EASING_S = 0.1;
// Past this a correction is shown as the jump that it is.
static const float LONGEST_EASED_CM = 500;

// Takes the steers from this number to the newest.
static void take_steers(Prediction *prediction, const Replica *replica, const ReplicaActor *herder,
                        uint64_t first)
{
    if (replica->world.is_paused) {
        prediction->motion.velocity = (Vec2){0, 0};
        return;
    }
    if (first > prediction->newest) {
        return;
    }
    const Appearance *appearance = &herder->appearance;
    Motion *motion = &prediction->motion;
    float fastest = float_max(vec2_length(motion->velocity), appearance->max_speed);
    float reach_cm = herder_reach(*motion, appearance->radius) +
                     fastest * TICK_SECONDS * (float)(prediction->newest - first + 1);
    prediction->edges.count = 0;
    replica_gather_edges(replica, box_around(motion->position, (Vec2){reach_cm, reach_cm}),
                         (double)replica->world.tick, &prediction->edges);
    Barriers barriers = {replica->world.size, prediction->edges.items, prediction->edges.count};
    for (uint64_t number = first; number <= prediction->newest; number++) {
        *motion = herder_step(*motion, prediction->steers[number % PREDICTION_TICKS],
                              appearance->radius, appearance->max_speed, &barriers);
    }
}

// The newest step is drawn over the tick that follows its steer.
static Vec2 position_at(const Prediction *prediction, double now_s)
{
    double left_s = fmin(fmax(prediction->newest_s + TICK_SECONDS - now_s, 0), TICK_SECONDS);
    return vec2_add_scaled(prediction->motion.position, prediction->motion.velocity,
                           (float)-left_s);
}

static Vec2 hidden_at(const Prediction *prediction, double now_s)
{
    // Left to fade for ever it would become a subnormal number, which is slow.
    const float least_cm = 1e-4f;
    Vec2 hidden = vec2_scale(prediction->hidden,
                             (float)exp(fmin(0, prediction->hidden_s - now_s) / EASING_S));
    return vec2_length(hidden) < least_cm ? (Vec2){0, 0} : hidden;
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
        if (!vec2_equal(prediction->motion.velocity, (Vec2){0, 0})) {
            prediction->heading = trig_heading(prediction->motion.velocity);
        }
    }
}

static bool has_just_jumped(const Replica *replica, const ReplicaActor *herder)
{
    const Course *course = &((const Actor *)herder)->courses[0];
    return course->jumped && course->tick + REPLICA_DELAY_TICKS >= replica->world.tick;
}

float prediction_correct(Prediction *prediction, const Replica *replica, ActorId herder,
                         Motion truth, uint64_t number, double now_s)
{
    const ReplicaActor *actor = prediction_herder(prediction, replica);
    bool is_new = !actor || actor->id != herder;
    actor = is_new ? replica_find(replica, herder) : actor;
    prediction->herder = actor ? herder : NO_ACTOR;
    if (!actor) {
        return 0;
    }
    prediction->herder_handle = ((const Actor *)actor)->handle;

    Vec2 was_at = position_at(prediction, now_s);
    Vec2 guessed = prediction->motion.position;
    prediction->motion = truth;
    assert(number <= prediction->newest);
    bool is_remembered = prediction->newest - number < PREDICTION_TICKS;
    take_steers(prediction, replica, actor,
                (is_remembered ? number : prediction->newest - PREDICTION_TICKS) + 1);

    Vec2 gap = vec2_add(hidden_at(prediction, now_s),
                        vec2_subtract(was_at, position_at(prediction, now_s)));
    bool is_eased =
        !is_new && !has_just_jumped(replica, actor) && vec2_length(gap) < LONGEST_EASED_CM;
    prediction->hidden = is_eased ? gap : (Vec2){0, 0};
    prediction->hidden_s = now_s;
    return is_new ? 0 : vec2_distance(guessed, prediction->motion.position);
}

Sample prediction_sample(const Prediction *prediction, double now_s)
{
    return (Sample){vec2_add(position_at(prediction, now_s), hidden_at(prediction, now_s)),
                    prediction->motion.velocity, prediction->heading};
}

void prediction_free(Prediction *prediction)
{
    ARRAY_FREE(&prediction->edges);
}
