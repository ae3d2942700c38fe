// Moves the player's own herder at once, without waiting for the server, and with it any vehicle
// that it drives.
//
// Each frame says where the herder really was after some steer. Taking the later steers again from
// there, with the server's own movement function, gives where it will be. Any difference from the
// last guess is hidden at first and then let go, so the picture never jumps.

#pragma once

#include "motion/chassis.h"
#include "motion/steer.h"
#include "session/replica.h"

enum {
    PREDICTION_TICKS = 64 // at most so far ahead
};

// What a frame says of the player's herder.
typedef struct HerderState {
    ActorId herder;
    ActorId vehicle; // that it drives, or NO_ACTOR; then only the chassis's motion counts
    Chassis chassis;
    float max_speed; // of the vehicle
} HerderState;

typedef struct Prediction {
    Steer steers[PREDICTION_TICKS]; // by number, modulo the length
    uint64_t newest;
    double newest_s;

    ActorId herder;
    uint32_t herder_handle;
    ActorId vehicle;
    float max_speed;
    Chassis chassis; // after the newest steer
    float turn;      // of a vehicle in that step, in degrees
    // The part of the corrections that was not yet shown at `hidden_s`.
    Vec2 hidden;
    float hidden_degrees;
    double hidden_s;
    Edges edges;
} Prediction;

// Null while there is none.
const ReplicaActor *prediction_herder(const Prediction *prediction, const Replica *replica);

// Takes the next steer, which is due at `due_s`.
void prediction_advance(Prediction *prediction, const Replica *replica, Steer steer, double due_s);

// Takes the server's word for where the herder was after the steer of that number. Returns the size
// of the correction in centimetres.
float prediction_correct(Prediction *prediction, const Replica *replica, HerderState truth,
                         uint64_t number, double now_s);

Sample prediction_sample(const Prediction *prediction, double now_s);
void prediction_free(Prediction *prediction);
