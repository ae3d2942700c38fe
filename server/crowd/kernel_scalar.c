// The kernel one body at a time, for any processor. The other builds must match it.

#include "crowd/crowd.h"

#define KERNEL_NAME kernel_scalar
#define LANES 1

typedef float Wide;
typedef bool Mask;
typedef uint32_t WideId;

#define wide_splat(value) ((float)(value))
#define wide_load(from) (*(from))
#define wide_store(to, a) (*(to) = (a))
#define wide_sqrt(a) sqrtf(a)
#define wide_add_product(sum, a, b) ((a) * (b) + (sum))
#define wide_min(a, b) float_min(a, b)
#define wide_max(a, b) float_max(a, b)
#define wide_less(a, b) ((Mask)((a) < (b)))
#define wide_at_most(a, b) ((Mask)((a) <= (b)))
#define wide_keep(mask, a) wide_select(mask, a, 0)
#define mask_and(a, b) ((Mask)((a) & (b)))
#define mask_bits(mask) ((uint32_t)(mask))
#define ids_splat(id) ((WideId)(id))
#define ids_load(from) (*(from))
#define ids_equal(a, b) ((Mask)((a) == (b)))
#define ids_differ(a, b) ((Mask)((a) != (b)))

static inline Wide wide_select(Mask mask, Wide a, Wide b)
{
    return mask ? a : b;
}

#include "crowd/kernel.h"
