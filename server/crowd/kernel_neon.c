// The kernel on the four lanes of 64-bit Arm. Its own minimum and maximum order zeros and NaNs
// otherwise than a comparison does, so they are not used.

#include "crowd/crowd.h"

#if defined(__aarch64__)

#include <arm_neon.h>

#define KERNEL_NAME kernel_neon
#define LANES 4

typedef float32x4_t Wide;
typedef uint32x4_t Mask;
typedef uint32x4_t WideId;

#define wide_splat(value) vdupq_n_f32(value)
#define wide_load(from) vld1q_f32(from)
#define wide_store(to, a) vst1q_f32(to, a)
#define wide_sqrt(a) vsqrtq_f32(a)
#define wide_add_product(sum, a, b) vfmaq_f32(sum, a, b)
#define wide_less(a, b) vcltq_f32(a, b)
#define wide_at_most(a, b) vcleq_f32(a, b)
#define wide_select(mask, a, b) vbslq_f32(mask, a, b)
#define wide_keep(mask, a) vreinterpretq_f32_u32(vandq_u32(mask, vreinterpretq_u32_f32(a)))
#define mask_and(a, b) vandq_u32(a, b)
#define mask_bits(mask) vaddvq_u32(vandq_u32(mask, (uint32x4_t){1, 2, 4, 8}))
#define ids_splat(id) vdupq_n_u32(id)
#define ids_load(from) vld1q_u32(from)
#define ids_equal(a, b) vceqq_u32(a, b)
#define ids_differ(a, b) vmvnq_u32(vceqq_u32(a, b))

static inline Wide wide_min(Wide a, Wide b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static inline Wide wide_max(Wide a, Wide b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

#include "crowd/kernel.h"

#endif
