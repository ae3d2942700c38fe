#include "core/prediction.h"

#include "common/herder.h"
#include "common/trig.h"
#include "core/replica_state.h"

static const double EASING_S = 0.1;
// Past this a correction is shown as the jump that it is.
static const float LONGEST_EASED_CM = 500;

static void step(Prediction *prediction, const Replica *replica, const ReplicaActor *herder,
                 uint64_t number)
{
    const Appearance *appearance = &herder->appearance;
    float reach_cm = herder_reach(prediction->motion, appearance->radius);
    prediction->edges.count = 0;
    replica_gather_edges(replica,
                         box_around(prediction->motion.position, (Vec2){reach_cm, reach_cm}),
                         (double)replica->world.tick, &prediction->edges);
    Barriers barriers = {replica->world.size, prediction->edges.items, prediction->edges.count};
    prediction->motion =
        herder_step(prediction->motion, prediction->steers[number % PREDICTION_TICKS],
                    appearance->radius, appearance->max_speed, &barriers);
    prediction->motions[number % PREDICTION_TICKS] = prediction->motion;
}

const ReplicaActor *prediction_herder(const Prediction *prediction, const Replica *replica)
{
    const Actor *actor = replica_at(replica, prediction->herder_handle);
    return actor && actor->face.id == prediction->herder ? &actor->face : NULL;
}

void prediction_advance(Prediction *prediction, const Replica *replica, Steer steer, double due_s)
{
    prediction->newest++;
    prediction->newest_s = due_s;
    prediction->steers[prediction->newest % PREDICTION_TICKS] = steer;
    const ReplicaActor *herder = prediction_herder(prediction, replica);
    if (herder) {
        step(prediction, replica, herder, prediction->newest);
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
    bool is_remembered = prediction->newest - number < PREDICTION_TICKS;
    Motion *expected = &prediction->motions[number % PREDICTION_TICKS];
    if (!is_new && is_remembered && vec2_equal(expected->position, truth.position) &&
        vec2_equal(expected->velocity, truth.velocity)) {
        return 0;
    }

    Vec2 shown = prediction_sample(prediction, now_s).position;
    Vec2 guessed = prediction->motion.position;
    prediction->motion = *expected = truth;
    uint64_t first = is_remembered ? number + 1 : prediction->newest - PREDICTION_TICKS + 1;
    for (uint64_t again = first; again <= prediction->newest; again++) {
        step(prediction, replica, actor, again);
    }

    prediction->hidden = (Vec2){0, 0};
    prediction->hidden_s = now_s;
    Vec2 gap = vec2_subtract(shown, prediction_sample(prediction, now_s).position);
    if (!is_new && !has_just_jumped(replica, actor) && vec2_length(gap) < LONGEST_EASED_CM) {
        prediction->hidden = gap;
    }
    return is_new ? 0 : vec2_distance(guessed, prediction->motion.position);
}

Sample prediction_sample(const Prediction *prediction, double now_s)
{
    // The newest step is drawn over the tick that follows its steer.
    double left_s = fmin(fmax(prediction->newest_s + TICK_SECONDS - now_s, 0), TICK_SECONDS);
    Vec2 position =
        vec2_add_scaled(prediction->motion.position, prediction->motion.velocity, (float)-left_s);
    float still_hidden = (float)exp(fmin(0, prediction->hidden_s - now_s) / EASING_S);
    return (Sample){vec2_add_scaled(position, prediction->hidden, still_hidden),
                    prediction->motion.velocity, prediction->heading};
}

void prediction_free(Prediction *prediction)
{
    ARRAY_FREE(&prediction->edges);
}
