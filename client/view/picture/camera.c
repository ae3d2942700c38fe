#include "view/picture/camera.h"

static const float LEAST_WIDEST_SPAN_CM = 8000;
// A scene whose flocks are culled nearer than this means them to be hard to find.
static const float LEAST_REACH_CM = 2500;

void camera_follow(Camera *camera, Vec2 target, float seconds)
{
    bool jump = !camera->placed || vec2_distance(camera->centre, target) > camera->span_cm * 1.5f;
    camera->centre = vec2_lerp(camera->centre, target, jump ? 1 : ease_share(seconds, 0.14f));
    camera->placed = true;
}

void camera_ease_zoom(Camera *camera, float seconds)
{
    // It comes to rest exactly, since the ground is painted afresh at each new scale.
    float ratio = camera->wanted_span_cm / camera->span_cm;
    camera->span_cm = fabsf(ratio - 1) < 0.002f
                          ? camera->wanted_span_cm
                          : camera->span_cm * powf(ratio, ease_share(seconds, 0.05f));
}

void camera_zoom(Camera *camera, float factor, Vec2 world_size)
{
    float widest_cm = float_max(float_max(world_size.x, world_size.y) * 1.2f, LEAST_WIDEST_SPAN_CM);
    camera->wanted_span_cm =
        float_clamp(camera->wanted_span_cm / factor, CAMERA_CLOSEST_SPAN_CM, widest_cm);
}

void camera_keep_within(Camera *camera, float reach_cm, Vec2 world_size, float aspect)
{
    if (reach_cm >= LEAST_REACH_CM && 2 * reach_cm < vec2_length(world_size)) {
        float widest_cm = 2 * reach_cm / vec2_length((Vec2){aspect, 1});
        camera->wanted_span_cm = float_min(camera->wanted_span_cm, widest_cm);
    }
}

Brush camera_brush(const Camera *camera, Canvas *canvas)
{
    float scale = (float)canvas->height / camera->span_cm;
    Vec2 middle = {(float)canvas->width / 2, (float)canvas->height / 2};
    Vec2 origin = vec2_add_scaled(middle, camera->centre, -scale);
    return (Brush){canvas, {roundf(origin.x), roundf(origin.y)}, {1, 0}, scale};
}
