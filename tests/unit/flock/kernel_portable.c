// The kernel on sixteen lanes of plain C, so that the widest build's path is tested on any machine.

#include "unit/flock/builds.h"

#define KERNEL_NAME kernel_portable
#define LANES 16

typedef float Wide __attribute__((vector_size(LANES * sizeof(float))));
typedef uint32_t Mask;
typedef struct WideId {
    uint32_t lanes[LANES];
} WideId;

// Defines a function that does `step` for each lane i of its result.
#define LANEWISE(Type, signature, step)                                                            \
    static inline Type signature                                                                   \
    {                                                                                              \
        Type result = {0};                                                                         \
        for (uint32_t i = 0; i < LANES; i++) {                                                     \
            step;                                                                                  \
        }                                                                                          \
        return result;                                                                             \
    }

LANEWISE(Wide, wide_splat(float value), result[i] = value)
LANEWISE(Wide, wide_load(const float *from), result[i] = from[i])
LANEWISE(Wide, wide_sqrt(Wide a), result[i] = sqrtf(a[i]))
LANEWISE(Wide, wide_add_product(Wide sum, Wide a, Wide b), result[i] = fmaf(a[i], b[i], sum[i]))
LANEWISE(Wide, wide_min(Wide a, Wide b), result[i] = float_min(a[i], b[i]))
LANEWISE(Wide, wide_max(Wide a, Wide b), result[i] = float_max(a[i], b[i]))
LANEWISE(Wide, wide_select(Mask mask, Wide a, Wide b), result[i] = mask >> i & 1 ? a[i] : b[i])
LANEWISE(Wide, wide_keep(Mask mask, Wide a), result[i] = mask >> i & 1 ? a[i] : 0)
LANEWISE(Mask, wide_less(Wide a, Wide b), result |= (Mask)(a[i] < b[i]) << i)
LANEWISE(Mask, wide_at_most(Wide a, Wide b), result |= (Mask)(a[i] <= b[i]) << i)
LANEWISE(WideId, ids_splat(uint32_t id), result.lanes[i] = id)
LANEWISE(WideId, ids_load(const uint32_t *from), result.lanes[i] = from[i])
LANEWISE(Mask, ids_equal(WideId a, WideId b), result |= (Mask)(a.lanes[i] == b.lanes[i]) << i)
LANEWISE(Mask, ids_differ(WideId a, WideId b), result |= (Mask)(a.lanes[i] != b.lanes[i]) << i)

static inline void wide_store(float *to, Wide a)
{
    for (uint32_t i = 0; i < LANES; i++) {
        to[i] = a[i];
    }
}

static inline Mask mask_and(Mask a, Mask b)
{
    return a & b;
}

static inline uint32_t mask_bits(Mask mask)
{
    return mask;
}

#include "crowd/kernel.h"
