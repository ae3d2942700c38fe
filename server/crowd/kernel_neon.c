// The kernel on the four lanes of 64-bit Arm. Its own minimum and maximum order zeros and NaNs
// otherwise than a comparison does, so they are not used.

#include "crowd/kernels.h"

#if defined(__aarch64__)

#include <arm_neon.h>

#define KERNEL_NAME kernel_neon
#define LANES 4

typedef float32x4_t Wide;
typedef uint32x4_t Mask;
typedef uint32x4_t WideId;

static inline Wide wide_splat(float value)
{
    return vdupq_n_f32(value);
}

static inline Wide wide_load(const float *from)
{
    return vld1q_f32(from);
}

static inline void wide_store(float *to, Wide a)
{
    vst1q_f32(to, a);
}

static inline Wide wide_sqrt(Wide a)
{
    return vsqrtq_f32(a);
}

static inline Wide wide_add_product(Wide sum, Wide a, Wide b)
{
    return vfmaq_f32(sum, a, b);
}

static inline Wide wide_min(Wide a, Wide b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static inline Wide wide_max(Wide a, Wide b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

static inline Mask wide_less(Wide a, Wide b)
{
    return vcltq_f32(a, b);
}

static inline Mask wide_at_most(Wide a, Wide b)
{
    return vcleq_f32(a, b);
}

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return vbslq_f32(mask, a, b);
}

static inline Wide wide_keep(Mask mask, Wide a)
{
    return vreinterpretq_f32_u32(vandq_u32(mask, vreinterpretq_u32_f32(a)));
}

static inline Mask mask_and(Mask a, Mask b)
{
    return vandq_u32(a, b);
}

static inline uint32_t mask_bits(Mask mask)
{
    return vaddvq_u32(vandq_u32(mask, (uint32x4_t){1, 2, 4, 8}));
}

static inline WideId ids_splat(uint32_t id)
{
    return vdupq_n_u32(id);
}

static inline WideId ids_load(const uint32_t *from)
{
    return vld1q_u32(from);
}

static inline Mask ids_equal(WideId a, WideId b)
{
    return vceqq_u32(a, b);
}

static inline Mask ids_differ(WideId a, WideId b)
{
    return vmvnq_u32(vceqq_u32(a, b));
}

#include "crowd/kernel.h"

#endif
