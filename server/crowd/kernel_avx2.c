// The kernel on the eight lanes of AVX2.

#include "crowd/crowd.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define KERNEL_NAME kernel_avx2
#define LANES 8

typedef __m256 Wide;
typedef __m256 Mask;
typedef __m256i WideId;

#define wide_splat(value) _mm256_set1_ps(value)
#define wide_load(from) _mm256_loadu_ps(from)
#define wide_store(to, a) _mm256_storeu_ps(to, a)
#define wide_sqrt(a) _mm256_sqrt_ps(a)
#define wide_add_product(sum, a, b) _mm256_fmadd_ps(a, b, sum)
#define wide_min(a, b) _mm256_min_ps(a, b)
#define wide_max(a, b) _mm256_max_ps(a, b)
#define wide_less(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define wide_at_most(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ)
#define wide_select(mask, a, b) _mm256_blendv_ps(b, a, mask)
#define wide_keep(mask, a) _mm256_and_ps(mask, a)
#define mask_and(a, b) _mm256_and_ps(a, b)
#define mask_bits(mask) ((uint32_t)_mm256_movemask_ps(mask))
#define ids_splat(id) _mm256_set1_epi32((int)(id))
#define ids_load(from) _mm256_loadu_si256((const __m256i *)(from))
#define ids_equal(a, b) _mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b))
#define ids_differ(a, b) _mm256_castsi256_ps(~_mm256_cmpeq_epi32(a, b))

#include "crowd/kernel.h"

#endif
