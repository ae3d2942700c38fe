// A seeded crowd that takes every path through the kernel: mixed radii, groups and neighbour radii,
// herders and a bark, walkers, a body of two circles, and members on one spot.

#pragma once

#include "crowd/crowd.h"

typedef struct Sample {
    CrowdInput input; // points into the rest
    Motion *motions;
    GridLink *links;
    GridEntry second_circle;
    Threat threats[3];
} Sample;

// At least 16 bodies. `spacing_cm` is the side of the square that each has to itself, on average.
Sample *sample_create(uint64_t seed, uint32_t body_count, float spacing_cm);
void sample_destroy(Sample *sample);

// Runs a sample over open ground, and hashes every motion, heading and gap on the way.
uint64_t sample_hash(uint32_t body_count, uint32_t ticks, Kernel *kernel, Workers *workers);
