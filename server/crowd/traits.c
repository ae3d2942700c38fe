#include "crowd/traits.h"

// Per second: half of a velocity in one tick, and with alignment three quarters.
static const float MOST_DAMPING = 0.5f * TICKS_PER_SECOND;
static const float MOST_DAMPING_AND_ALIGNMENT = 0.75f * TICKS_PER_SECOND;
// Fear is a spring of stiffness fear / fear_radius.
static const float MOST_FEAR_STIFFNESS = 0.1f * TICKS_PER_SECOND * TICKS_PER_SECOND;

Traits traits_stabilize(Traits traits)
{
    if (traits.cruise_speed > 0) {
        traits.damping = 0;
    }
    // All the forces shrink with the damping, so that members creep as slowly as they were set to.
    if (traits.damping > MOST_DAMPING) {
        float share = MOST_DAMPING / traits.damping;
        traits.damping = MOST_DAMPING;
        traits.responsiveness *= share;
        traits.alignment *= share;
        traits.fear *= share;
    }
    traits.alignment = float_min(traits.alignment, MOST_DAMPING_AND_ALIGNMENT - traits.damping);
    traits.fear = float_min(traits.fear, MOST_FEAR_STIFFNESS * traits.fear_radius);
    return traits;
}
