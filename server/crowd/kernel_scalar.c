// The kernel one body at a time, for any processor. The other builds must match it.

#include "crowd/crowd.h"

#define KERNEL_NAME kernel_scalar
#define LANES 1

typedef float Wide;
typedef bool Mask;
typedef uint32_t WideId;

static inline Wide wide_splat(float value)
{
    return value;
}

static inline Wide wide_load(const float *from)
{
    return *from;
}

static inline void wide_store(float *to, Wide a)
{
    *to = a;
}

static inline Wide wide_sqrt(Wide a)
{
    return sqrtf(a);
}

static inline Wide wide_add_product(Wide sum, Wide a, Wide b)
{
    return a * b + sum;
}

static inline Wide wide_min(Wide a, Wide b)
{
    return float_min(a, b);
}

static inline Wide wide_max(Wide a, Wide b)
{
    return float_max(a, b);
}

static inline Mask wide_less(Wide a, Wide b)
{
    return a < b;
}

static inline Mask wide_at_most(Wide a, Wide b)
{
    return a <= b;
}

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return mask ? a : b;
}

static inline Wide wide_keep(Mask mask, Wide a)
{
    return mask ? a : 0;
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
    return id;
}

static inline WideId ids_load(const uint32_t *from)
{
    return *from;
}

static inline Mask ids_equal(WideId a, WideId b)
{
    return a == b;
}

static inline Mask ids_differ(WideId a, WideId b)
{
    return a != b;
}

#include "crowd/kernel.h"
