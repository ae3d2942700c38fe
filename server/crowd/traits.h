// What the kernel knows of a body besides its motion, and the distances at which bodies meet.

#pragma once

#include "base/units.h"
#include "geometry/vec2.h"

// Bodies meet out to this far between centres, or to the margin between their rims if that is more.
#define MEETING_RANGE_CM 750.0f
#define MEETING_MARGIN_CM 650.0f

// A body touches what is within the first of these, and is clear of what is beyond the second.
#define TOUCH_GAP_CM 1.0f
#define CLEAR_GAP_CM 5.0f

// Bodies nearer than this are on one spot.
#define SAME_SPOT_CM 1e-3f

// A member that coasts looks at its neighbours once in so many ticks; see kernel_coasting.h.
#define COASTING_TICKS 3

// Groups that no flock has.
#define GROUP_NONE UINT32_MAX
#define GROUP_HERDERS (UINT32_MAX - 1)

// The settings that bodies of one sort share.
typedef struct Traits {
    float radius, max_speed, foresight;
    // With GROUP_NONE or GROUP_HERDERS it does not flock, and all that follows is 0.
    uint32_t group;
    uint32_t count_herders;
    float neighbour_radius, rest_distance, responsiveness, alignment, damping, cruise_speed;
    float fear, fear_radius;
} Traits;

// Keeps every allowed setting of a flock within what one step a tick can integrate. Those that a
// tick can follow come back as they are.
//
// The step is semi-implicit Euler. A spring of stiffness k with damping c is stable under it while
// k dt dt + 2 c dt < 4; beyond that, each tick overshoots more than the last. The rules share that
// budget. Rates that follow from the settings alone are limited here, once. The stiffness of
// spacing and contact depends on how near the neighbours are, so the kernel limits it each tick.
Traits traits_stabilize(Traits traits);

// Whether the kernel must watch its stiffness. It need not for settings near the defaults: their
// springs are soft even when rims touch, and their cohesion is too weak to crush.
static inline bool traits_are_stiff(const Traits *traits)
{
    float rest = traits->rest_distance, reach = traits->neighbour_radius;
    bool is_mild = traits->responsiveness <= 2 && traits->alignment + traits->damping <= 5 &&
                   traits->foresight <= 2 && rest >= 3 * traits->radius &&
                   rest <= 6 * traits->radius && reach >= 2 * rest && reach <= 5 * rest;
    return traits->group < GROUP_HERDERS && !is_mild;
}

// Whether it may act on what it saw a tick or two ago. A spring that acts late gains energy, which
// alignment must take out again, and it must see others coming for longer than it coasts.
static inline bool traits_may_coast(const Traits *traits)
{
    return traits->group < GROUP_HERDERS && !traits_are_stiff(traits) &&
           traits->alignment >= traits->responsiveness && traits->foresight >= 1 &&
           traits->fear <= traits->fear_radius;
}
