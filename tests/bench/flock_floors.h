// Each part of the world's tick, beside the least that its work could take on this machine.

#pragma once

#include "bench/plains.h"

// Runs the plains for a few ticks more. It must be on one thread.
void flock_measure_floors(Bench *bench, Plains *plains);
