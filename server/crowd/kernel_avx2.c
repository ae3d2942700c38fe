// The kernel on the eight lanes of AVX2.

#include "crowd/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define KERNEL_NAME kernel_avx2
#define LANES 8

typedef __m256 Wide;
typedef __m256 Mask;
typedef __m256i WideId;

static inline Wide wide_splat(float value)
{
    return _mm256_set1_ps(value);
}

static inline Wide wide_load(const float *from)
{
    return _mm256_loadu_ps(from);
}

static inline void wide_store(float *to, Wide a)
{
    _mm256_storeu_ps(to, a);
}

static inline Wide wide_sqrt(Wide a)
{
    return _mm256_sqrt_ps(a);
}

static inline Wide wide_add_product(Wide sum, Wide a, Wide b)
{
    return _mm256_fmadd_ps(a, b, sum);
}

static inline Wide wide_min(Wide a, Wide b)
{
    return _mm256_min_ps(a, b);
}

static inline Wide wide_max(Wide a, Wide b)
{
    return _mm256_max_ps(a, b);
}

static inline Mask wide_less(Wide a, Wide b)
{
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline Mask wide_at_most(Wide a, Wide b)
{
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return _mm256_blendv_ps(b, a, mask);
}

static inline Wide wide_keep(Mask mask, Wide a)
{
    return _mm256_and_ps(mask, a);
}

static inline Mask mask_and(Mask a, Mask b)
{
    return _mm256_and_ps(a, b);
}

static inline uint32_t mask_bits(Mask mask)
{
    return (uint32_t)_mm256_movemask_ps(mask);
}

static inline WideId ids_splat(uint32_t id)
{
    return _mm256_set1_epi32((int)id);
}

static inline WideId ids_load(const uint32_t *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}

static inline Mask ids_equal(WideId a, WideId b)
{
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b));
}

static inline Mask ids_differ(WideId a, WideId b)
{
    return _mm256_castsi256_ps(~_mm256_cmpeq_epi32(a, b));
}

#include "crowd/kernel.h"

#endif
