// A thread that steps the world while the loop's thread sends the tick before.

#pragma once

#include "room/run/run.h"

typedef struct Stepper Stepper;

// Null if no thread can be had.
Stepper *stepper_create(Run *run);
// Null is fine. No step may be under way.
void stepper_destroy(Stepper *stepper);

// Each begin is followed by one wait.
void stepper_begin(Stepper *stepper);
void stepper_wait(Stepper *stepper);
