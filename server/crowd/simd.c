// Chooses a build of the kernel. A processor's word that it has an instruction set is not enough:
// emulators and hypervisors have got them wrong, so each must also reproduce the scalar build.

#include "crowd/simd.h"

#include "crowd/sample.h"

enum {
    TRIAL_BODIES = 200,
    TRIAL_TICKS = 2,
};

const char *const SIMD_NAMES[SIMD_COUNT + 1] = {"scalar", "sse2", "avx2", "avx512", "neon", NULL};

Kernel *kernel_for(Simd simd)
{
    switch (simd) {
    case SIMD_SCALAR:
        return kernel_scalar;
#if defined(__x86_64__)
    case SIMD_SSE2:
        return kernel_sse2;
    case SIMD_AVX2:
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? kernel_avx2 : NULL;
    case SIMD_AVX512:
        return __builtin_cpu_supports("avx512f") ? kernel_avx512 : NULL;
#elif defined(__aarch64__)
    case SIMD_NEON:
        return kernel_neon;
#endif
    default:
        return NULL;
    }
}

bool simd_is_available(Simd simd)
{
    return kernel_for(simd) != NULL;
}

Simd simd_choose(void)
{
    uint64_t expected = sample_hash(TRIAL_BODIES, TRIAL_TICKS, kernel_scalar, NULL);
    // On any one processor, those available are listed from narrow to wide.
    for (Simd simd = SIMD_COUNT - 1; simd != SIMD_SCALAR; simd--) {
        Kernel *kernel = kernel_for(simd);
        if (kernel && sample_hash(TRIAL_BODIES, TRIAL_TICKS, kernel, NULL) == expected) {
            return simd;
        }
    }
    return SIMD_SCALAR;
}
