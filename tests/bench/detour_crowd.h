// The flock's peer: DetourCrowd, steering agents over one open square.

#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DetourCrowd DetourCrowd;

// In drover's units.
typedef struct DetourAgent {
    float x, y, vx, vy;
} DetourAgent;

// Each agent wants to keep its velocity. Null if Detour refuses.
DetourCrowd *detour_crowd_create(float side_cm, float radius_cm, const DetourAgent *agents,
                                 uint32_t count);
void detour_crowd_destroy(DetourCrowd *crowd);

void detour_crowd_step(DetourCrowd *crowd, float seconds);
// In centimetres a second: the sign that the agents are really on their way.
double detour_crowd_mean_speed(DetourCrowd *crowd);

#ifdef __cplusplus
}
#endif
