// The builds of the kernel. Each exists only where the compiler targets its processor family.

#pragma once

#include "crowd/crowd.h"
#include "crowd/simd.h"

Kernel kernel_scalar, kernel_sse2, kernel_avx2, kernel_avx512, kernel_neon;

// Null unless it is available.
Kernel *kernel_for(Simd simd);
