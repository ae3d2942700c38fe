// Which part of the world the picture shows. It eases toward its target and its zoom, at the same
// pace whatever the frame rate.

#pragma once

#include "view/paint/brush.h"

#define CAMERA_CLOSEST_SPAN_CM 1000.0f

// A zeroed camera jumps to its first target.
typedef struct Camera {
    Vec2 centre;
    float span_cm, wanted_span_cm; // of the world, from the top of the picture to the bottom
    bool placed;
} Camera;

// A target more than a picture away is jumped to.
void camera_follow(Camera *camera, Vec2 target, float seconds);
void camera_ease_zoom(Camera *camera, float seconds);
// A factor above 1 moves closer. It stops a little beyond where the whole world shows.
void camera_zoom(Camera *camera, float factor, Vec2 world_size);
// Moves closer until the picture's corners are within `reach_cm`, unless the world's are. `aspect`
// is the picture's width over its height.
void camera_keep_within(Camera *camera, float reach_cm, Vec2 world_size, float aspect);

// A brush in the world's centimetres, with its origin on a whole pixel.
Brush camera_brush(const Camera *camera, Canvas *canvas);

// The share of a gap that is closed in `seconds` by something that halves it every `half_life_s`.
static inline float ease_share(float seconds, float half_life_s)
{
    return 1 - exp2f(-seconds / half_life_s);
}
