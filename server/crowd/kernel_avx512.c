// The kernel on the sixteen lanes of AVX-512, where a mask is a register of bits.

#include "crowd/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define KERNEL_NAME kernel_avx512
#define LANES 16

typedef __m512 Wide;
typedef __mmask16 Mask;
typedef __m512i WideId;

static inline Wide wide_splat(float value)
{
    return _mm512_set1_ps(value);
}

static inline Wide wide_load(const float *from)
{
    return _mm512_loadu_ps(from);
}

static inline void wide_store(float *to, Wide a)
{
    _mm512_storeu_ps(to, a);
}

static inline Wide wide_sqrt(Wide a)
{
    return _mm512_sqrt_ps(a);
}

static inline Wide wide_add_product(Wide sum, Wide a, Wide b)
{
    return _mm512_fmadd_ps(a, b, sum);
}

static inline Wide wide_min(Wide a, Wide b)
{
    return _mm512_min_ps(a, b);
}

static inline Wide wide_max(Wide a, Wide b)
{
    return _mm512_max_ps(a, b);
}

static inline Mask wide_less(Wide a, Wide b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

static inline Mask wide_at_most(Wide a, Wide b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return _mm512_mask_blend_ps(mask, b, a);
}

static inline Wide wide_keep(Mask mask, Wide a)
{
    return _mm512_maskz_mov_ps(mask, a);
}

static inline Mask mask_and(Mask a, Mask b)
{
    return a & b;
}

static inline uint32_t mask_bits(Mask mask)
{
    return mask;
}

static inline WideId ids_splat(uint32_t id)
{
    return _mm512_set1_epi32((int)id);
}

static inline WideId ids_load(const uint32_t *from)
{
    return _mm512_loadu_si512(from);
}

static inline Mask ids_equal(WideId a, WideId b)
{
    return _mm512_cmpeq_epi32_mask(a, b);
}

static inline Mask ids_differ(WideId a, WideId b)
{
    return _mm512_cmpneq_epi32_mask(a, b);
}

#include "crowd/kernel.h"

#endif
