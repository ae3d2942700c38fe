// Each part of the world's tick, beside the least that its work could take on this machine.

#pragma once

#include "bench/plains.h"

// Runs a copy of the plains on one thread, with AVX2 even where there is something wider.
void flock_measure_floors(Bench *bench, const Plains *plains);
