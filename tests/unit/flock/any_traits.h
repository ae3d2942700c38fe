// A flock's settings, drawn from the whole of each key's range.

#pragma once

#include "base/random.h"
#include "crowd/crowd.h"

// Either end of the range, the default, or any order of magnitude from a tenth of the default up.
static inline float any_setting(Random *random, float least, float usual, float most)
{
    const float fixed[] = {least, most, usual, usual};
    uint32_t choice = random_below(random, 8);
    float low = float_max(least, usual / 10);
    return choice < 4 ? fixed[choice] : low * powf(most / low, random_unit(random));
}

static inline Traits any_flock_traits(Random *random)
{
    Traits traits = {.group = 1};
    traits.radius = any_setting(random, 1, 50, 200);
    traits.max_speed = any_setting(random, 100, 600, 10000);
    traits.neighbour_radius = any_setting(random, 1, 750, 1e5f);
    traits.rest_distance = any_setting(random, 0, 200, 1e5f);
    traits.responsiveness = any_setting(random, 0, 2, 1000);
    traits.alignment = any_setting(random, 0, 2, 1000);
    traits.damping = any_setting(random, 0, 0.5f, 1000);
    traits.cruise_speed = random_below(random, 5) ? 0 : any_setting(random, 0, 200, 1e5f);
    traits.foresight = any_setting(random, 0, 1.5f, 60);
    traits.fear = any_setting(random, 0, 400, 1e5f);
    traits.fear_radius = any_setting(random, 0, 1500, 1e5f);
    traits.count_herders = random_below(random, 2);
    return traits;
}
