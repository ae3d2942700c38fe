// Navigation's peer: Recast and Detour on flat ground. Everything here is in drover's units.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DetourNav DetourNav;

typedef struct DetourBox {
    float x, y, half_width, half_height, heading;
} DetourBox;

// Each gives null if Detour refuses.

// An open square under a tile cache, with the boxes as its obstacles.
DetourNav *detour_nav_create_field(float side_cm, float radius_cm, const DetourBox *boxes,
                                   uint32_t count);
// A fixed, tiled mesh for a point, round walls that are not turned.
DetourNav *detour_nav_create_map(float width_cm, float height_cm, const DetourBox *walls,
                                 uint32_t count);
void detour_nav_destroy(DetourNav *nav);

// Moves one of a field's boxes, and brings the mesh up to date.
bool detour_nav_move(DetourNav *nav, uint32_t index, DetourBox box);
// The length of its path, or a negative number if that does not reach the goal.
double detour_nav_path(DetourNav *nav, float x1, float y1, float x2, float y2);

#ifdef __cplusplus
}
#endif
