// A herder is a ball whose velocity closes on the wanted one at a fixed rate. It takes no notice of
// other bodies, which a client sees only in the past: they yield to it.

#include "motion/herder.h"

static const float SPEED_CHANGE_PER_TICK = HERDER_ACCELERATION / TICKS_PER_SECOND;

Motion herder_step(Motion motion, Steer steer, float radius, float max_speed,
                   const Barriers *barriers)
{
    Vec2 wanted = vec2_scale(steer_to_vector(steer), max_speed);
    Vec2 change = vec2_subtract(wanted, motion.velocity);
    float length = vec2_length(change);
    motion.velocity = length > SPEED_CHANGE_PER_TICK
                          ? vec2_add_scaled(motion.velocity, change, SPEED_CHANGE_PER_TICK / length)
                          : wanted;
    return edge_slide(motion, radius, barriers);
}

float herder_reach(Motion motion, float radius)
{
    return edge_slide_reach(vec2_length(motion.velocity) + SPEED_CHANGE_PER_TICK, radius);
}
