// The kernel on four lanes, for every x86-64 processor.

#include "crowd/crowd.h"

#if defined(__x86_64__)

#include <emmintrin.h>

#define KERNEL_NAME kernel_sse2
#define LANES 4

typedef __m128 Wide;
typedef __m128 Mask;
typedef __m128i WideId;

#define wide_splat(value) _mm_set1_ps(value)
#define wide_load(from) _mm_loadu_ps(from)
#define wide_store(to, a) _mm_storeu_ps(to, a)
#define wide_sqrt(a) _mm_sqrt_ps(a)
#define wide_add_product(sum, a, b) ((a) * (b) + (sum))
#define wide_min(a, b) _mm_min_ps(a, b)
#define wide_max(a, b) _mm_max_ps(a, b)
#define wide_less(a, b) _mm_cmplt_ps(a, b)
#define wide_at_most(a, b) _mm_cmple_ps(a, b)
#define wide_keep(mask, a) _mm_and_ps(mask, a)
#define mask_and(a, b) _mm_and_ps(a, b)
#define mask_bits(mask) ((uint32_t)_mm_movemask_ps(mask))
#define ids_splat(id) _mm_set1_epi32((int)(id))
#define ids_load(from) _mm_loadu_si128((const __m128i *)(from))
#define ids_equal(a, b) _mm_castsi128_ps(_mm_cmpeq_epi32(a, b))
#define ids_differ(a, b) _mm_castsi128_ps(~_mm_cmpeq_epi32(a, b))

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

#include "crowd/kernel.h"

#endif
