// The builds of the kernel that the tests hold to one result.

#pragma once

#include "crowd/crowd.h"

// The sample that is pinned. Every width, thread count, compiler and processor must give this hash.
#define PINNED_BODIES 1200
#define PINNED_TICKS 30
#define PINNED_HASH UINT64_C(0xec9039721509ead9)

Kernel kernel_portable;

// Those of this machine in turn, the portable one last, then null.
static inline Kernel *kernel_build(uint32_t index)
{
    for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
        if (simd_is_available(simd) && index-- == 0) {
            return kernel_for(simd);
        }
    }
    return index == 0 ? kernel_portable : NULL;
}
