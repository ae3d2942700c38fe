// Moves the player's own herder at once, without waiting for the server.
//
// Each frame says where the herder really was after some steer. Taking the later steers again from
// there, with the server's own movement function, gives where it will be. Any difference from the
// last guess is hidden at first and then let go, so the picture never jumps.

#pragma once

#include "motion/steer.h"
#include "session/replica.h"

enum {
    PREDICTION_TICKS = 64 // at most so far ahead
};

typedef struct Prediction {
    Steer steers[PREDICTION_TICKS]; // by number, modulo the length
    uint64_t newest;
    double newest_s;

    ActorId herder;
    uint32_t herder_handle;
    Motion motion; // after the newest steer
    float heading;
    Vec2 hidden; // the part of the corrections that was not yet shown at `hidden_s`
    double hidden_s;
    Edges edges;
} Prediction;

// Null while there is none.
const ReplicaActor *prediction_herder(const Prediction *prediction, const Replica *replica);

// Takes the next steer, which is due at `due_s`.
void prediction_advance(Prediction *prediction, const Replica *replica, Steer steer, double due_s);

// Takes the server's word for where the herder was after the steer of that number. Returns the size
// of the correction in centimetres.
float prediction_correct(Prediction *prediction, const Replica *replica, ActorId herder,
                         Motion truth, uint64_t number, double now_s);

Sample prediction_sample(const Prediction *prediction, double now_s);
void prediction_free(Prediction *prediction);
