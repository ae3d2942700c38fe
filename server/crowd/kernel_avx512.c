// The kernel on the sixteen lanes of AVX-512, where a mask is a register of bits.

#include "crowd/crowd.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define KERNEL_NAME kernel_avx512
#define LANES 16

typedef __m512 Wide;
typedef __mmask16 Mask;
typedef __m512i WideId;

#define wide_splat(value) _mm512_set1_ps(value)
#define wide_load(from) _mm512_loadu_ps(from)
#define wide_store(to, a) _mm512_storeu_ps(to, a)
#define wide_sqrt(a) _mm512_sqrt_ps(a)
#define wide_add_product(sum, a, b) _mm512_fmadd_ps(a, b, sum)
#define wide_min(a, b) _mm512_min_ps(a, b)
#define wide_max(a, b) _mm512_max_ps(a, b)
#define wide_less(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define wide_at_most(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define wide_select(mask, a, b) _mm512_mask_blend_ps(mask, b, a)
#define wide_keep(mask, a) _mm512_maskz_mov_ps(mask, a)
#define mask_and(a, b) ((a) & (b))
#define mask_bits(mask) (mask)
#define ids_splat(id) _mm512_set1_epi32((int)(id))
#define ids_load(from) _mm512_loadu_si512(from)
#define ids_equal(a, b) _mm512_cmpeq_epi32_mask(a, b)
#define ids_differ(a, b) _mm512_cmpneq_epi32_mask(a, b)

#include "crowd/kernel.h"

#endif
