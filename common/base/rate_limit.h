// Allows a burst, and then a steady rate: the generic cell rate algorithm. Each use is a debt of
// one interval, so all that a user needs is the time at which their debts are paid off, at first 0.
// Times are in any one unit.

#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct RateLimit {
    uint64_t burst, interval;
} RateLimit;

// When the debts are paid off, with so many more uses.
static inline uint64_t rate_limit_charge(RateLimit limit, uint64_t paid_off, uint64_t now,
                                         uint64_t uses)
{
    return (paid_off > now ? paid_off : now) + uses * limit.interval;
}

static inline bool rate_limit_is_exceeded(RateLimit limit, uint64_t paid_off, uint64_t now)
{
    return paid_off > now + limit.burst * limit.interval;
}

// Whether one more use is within the limit.
static inline bool rate_limit_allows(RateLimit limit, uint64_t paid_off, uint64_t now)
{
    return !rate_limit_is_exceeded(limit, rate_limit_charge(limit, paid_off, now, 1), now);
}
