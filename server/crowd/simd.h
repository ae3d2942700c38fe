// The instruction sets that the flock kernel is built for. All give the same bits.

#pragma once

#include <stdbool.h>

typedef enum Simd {
    SIMD_SCALAR,
    SIMD_SSE2,
    SIMD_AVX2,
    SIMD_AVX512,
    SIMD_NEON,
    SIMD_COUNT,
} Simd;

// As --simd spells them, with a null at the end.
extern const char *const SIMD_NAMES[SIMD_COUNT + 1];

// Whether this build and this processor can run it.
bool simd_is_available(Simd simd);

// The widest that is available and matches scalar on a small scene.
Simd simd_choose(void);
