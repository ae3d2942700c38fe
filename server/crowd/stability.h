// Keeps every allowed setting of a flock within what one step a tick can integrate.
//
// The step is semi-implicit Euler. A spring of stiffness k with damping c is stable under it while
// k dt dt + 2 c dt < 4; beyond that, each tick overshoots more than the last. The rules share that
// budget. Rates that follow from the settings alone are limited here, once. The stiffness of
// spacing and contact depends on how near the neighbours are, so the kernel limits it each tick.

#pragma once

#include "crowd/crowd.h"

// The settings that a member moves by. Those that a tick can follow come back as they are.
Traits stability_limit(Traits traits);

// Whether the kernel must watch its stiffness. It need not for settings near the defaults: their
// springs are soft even when rims touch, and their cohesion is too weak to crush.
static inline bool stability_is_stiff(const Traits *traits)
{
    float rest = traits->rest_distance, reach = traits->neighbour_radius;
    bool is_mild = traits->responsiveness <= 2 && traits->alignment + traits->damping <= 5 &&
                   traits->foresight <= 2 && rest >= 3 * traits->radius &&
                   rest <= 6 * traits->radius && reach >= 2 * rest && reach <= 5 * rest;
    return traits->group < GROUP_HERDERS && !is_mild;
}
