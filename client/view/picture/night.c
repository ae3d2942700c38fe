// Lights are drawn on a small clear mask, whose alpha then says how well each place is lit. Light
// has no sharp edges, so nothing is lost when the darkness is stretched over the picture.

#include "view/picture/night.h"

#include "view/art/palette.h"

enum {
    MASK_PIXEL_PX = 6
};

static const float HERDER_LIGHT_CM = 900;
static const float VEHICLE_LIGHT_CM = 700;
static const float NOSE_CM = 150;
// How much of the lamp's colour lies on what is lit, in full darkness.
static const float WARMTH = 0.14f;

static void draw_lights(const Gallery *gallery, Brush mask, const Figure *figure)
{
    bool is_vehicle = figure_has(figure, COMPONENT_VEHICLE);
    float radius = gallery->looks[figure->pose.look].light;
    if (radius == 0 && (is_vehicle || figure_has(figure, COMPONENT_HERDER))) {
        radius = is_vehicle ? VEHICLE_LIGHT_CM : HERDER_LIGHT_CM;
    }
    if (radius > 0) {
        costume_draw(&gallery->parts[PART_GLOW], mask, figure->pose.position, 2 * radius, 0,
                     NO_COLOUR);
    }
    if (is_vehicle) {
        const Costume *beam = &gallery->parts[PART_BEAM];
        costume_draw(beam, brush_within(mask, figure->pose.position, figure->pose.facing, 1),
                     (Vec2){NOSE_CM + beam->size / 2, 0}, beam->size, 0, NO_COLOUR);
    }
}

static Image darkness_from(const Canvas *mask, float night)
{
    Colour shades[256];
    for (uint32_t light = 0; light < 256; light++) {
        uint32_t alpha = (uint32_t)(float_clamp(night, 0, 1) * (float)(255 - light));
        uint32_t warmth = (uint32_t)(float_clamp(night, 0, 1) * WARMTH * (float)light);
        Colour colour = colour_blend(colour_blend(0, PALETTE_NIGHT, alpha), PALETTE_LAMP, warmth);
        shades[light] = (alpha + warmth - alpha * warmth / 255) << 24 | (colour & 0xFFFFFF);
    }
    Image image = image_make(mask->width, mask->height);
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            image_row(&image, y)[x] = shades[mask->pixels[(size_t)y * mask->width + x] >> 24];
        }
    }
    image_set_border(&image, BORDER_SAME);
    return image;
}

void night_draw(const Gallery *gallery, Brush world, const Sight *sight, Canvas *mask)
{
    if (!(gallery->night > 0)) {
        return;
    }
    Canvas *canvas = world.canvas;
    canvas_resize(mask, canvas->width / MASK_PIXEL_PX + 1, canvas->height / MASK_PIXEL_PX + 1);
    memset(mask->pixels, 0, sizeof(Colour) * mask->width * mask->height);
    Brush small = {mask, vec2_scale(world.origin, 1.0f / MASK_PIXEL_PX), world.direction,
                   world.scale / MASK_PIXEL_PX};
    for (uint32_t i = 0; i < sight->figures.count; i++) {
        draw_lights(gallery, small, &sight->figures.items[i]);
    }
    Image darkness = darkness_from(mask, gallery->night);
    Quad whole = {.across.x = (float)(mask->width * MASK_PIXEL_PX),
                  .down.y = (float)(mask->height * MASK_PIXEL_PX)};
    canvas_image(canvas, &darkness, whole, FILTER_SMOOTH, COLOUR_WHITE);
    image_free(&darkness);
}
