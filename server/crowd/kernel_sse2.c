// The kernel on four lanes, for every x86-64 processor.

#include "crowd/kernels.h"

#if defined(__x86_64__)

#include <emmintrin.h>

#define KERNEL_NAME kernel_sse2
#define LANES 4

typedef __m128 Wide;
typedef __m128 Mask;
typedef __m128i WideId;

static inline Wide wide_splat(float value)
{
    return _mm_set1_ps(value);
}

static inline Wide wide_load(const float *from)
{
    return _mm_loadu_ps(from);
}

static inline void wide_store(float *to, Wide a)
{
    _mm_storeu_ps(to, a);
}

static inline Wide wide_sqrt(Wide a)
{
    return _mm_sqrt_ps(a);
}

static inline Wide wide_add_product(Wide sum, Wide a, Wide b)
{
    return a * b + sum;
}

static inline Wide wide_min(Wide a, Wide b)
{
    return _mm_min_ps(a, b);
}

static inline Wide wide_max(Wide a, Wide b)
{
    return _mm_max_ps(a, b);
}

static inline Mask wide_less(Wide a, Wide b)
{
    return _mm_cmplt_ps(a, b);
}

static inline Mask wide_at_most(Wide a, Wide b)
{
    return _mm_cmple_ps(a, b);
}

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

static inline Wide wide_keep(Mask mask, Wide a)
{
    return _mm_and_ps(mask, a);
}

static inline Mask mask_and(Mask a, Mask b)
{
    return _mm_and_ps(a, b);
}

static inline uint32_t mask_bits(Mask mask)
{
    return (uint32_t)_mm_movemask_ps(mask);
}

static inline WideId ids_splat(uint32_t id)
{
    return _mm_set1_epi32((int)id);
}

static inline WideId ids_load(const uint32_t *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

static inline Mask ids_equal(WideId a, WideId b)
{
    return _mm_castsi128_ps(_mm_cmpeq_epi32(a, b));
}

static inline Mask ids_differ(WideId a, WideId b)
{
    return _mm_castsi128_ps(~_mm_cmpeq_epi32(a, b));
}

#include "crowd/kernel.h"

#endif
