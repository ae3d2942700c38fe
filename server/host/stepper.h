// A thread that steps the world while the loop's thread deals with the network.

#pragma once

#include "host/run.h"

typedef struct Stepper Stepper;

// Null if no thread can be had.
Stepper *stepper_create(Run *run);
// Null is fine. No step may be under way.
void stepper_destroy(Stepper *stepper);

// Each begin is followed by one wait, which returns whether the step was still under way.
void stepper_begin(Stepper *stepper);
bool stepper_wait(Stepper *stepper);
