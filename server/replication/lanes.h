// Four floats at a time, in the compiler's own vectors, which every processor that we run on has.

#pragma once

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum {
    LANES = 4
};

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
// What a comparison gives: all ones in the lanes where it holds.
typedef int32_t Masks __attribute__((vector_size(LANES * sizeof(int32_t))));

static inline Floats lanes_load(const float *values)
{
    Floats lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

// A bit for each lane.
static inline uint32_t lanes_bits(Masks masks)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((__m128)masks);
#else
    masks &= (Masks){1, 2, 4, 8};
    return (uint32_t)(masks[0] | masks[1] | masks[2] | masks[3]);
#endif
}

static inline Floats lanes_select(Masks masks, Floats where_true, Floats elsewhere)
{
    return (Floats)(((Masks)where_true & masks) | ((Masks)elsewhere & ~masks));
}
