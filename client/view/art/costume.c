#include "view/art/costume.h"

static const float PATTERN_CM = 400; // for one that has no size

float costume_aspect(const Costume *costume)
{
    const Picture *image = &costume->image;
    return image->width > 0 ? (float)(image->height * costume->frames) / (float)image->width : 1;
}

static Quad quad_over(Brush brush, Box box)
{
    Vec2 size = vec2_scale(vec2_subtract(box.max, box.min), brush.scale);
    return (Quad){brush_to_pixels(brush, box.min), vec2_scale(brush.direction, size.x),
                  vec2_rotate((Vec2){0, size.y}, brush.direction)};
}

static Image frame_of(const Costume *costume, Cutting cutting, uint32_t frame, Quad quad)
{
    Vec2 size = {(float)cutting.picture->width / (float)costume->frames,
                 (float)cutting.picture->height};
    frame %= costume->frames;
    cutting.area = (Box){{size.x * (float)frame, 0}, {size.x * (float)(frame + 1), size.y}};
    float zoom = float_max(vec2_length(quad.across) / size.x, vec2_length(quad.down) / size.y);
    return album_get(costume->album, cutting, zoom);
}

static Colour dye_of(const Costume *costume, Colour colour)
{
    return costume->is_dyed && colour != NO_COLOUR ? colour | 0xFF000000 : NO_COLOUR;
}

static Colour fade_of(Colour colour)
{
    return colour == NO_COLOUR ? 0xFFFFFFFF : colour | 0xFFFFFF;
}

void costume_stretch(const Costume *costume, Brush brush, Box box, uint32_t frame, Colour colour)
{
    Quad quad = quad_over(brush, box);
    Box canvas = {{0, 0}, {(float)brush.canvas->width, (float)brush.canvas->height}};
    if (!box_overlaps(quad_bounds(quad), canvas)) {
        return;
    }
    colour = colour != NO_COLOUR ? colour : costume->colour;
    Cutting cutting = {.picture = &costume->image, .dye = dye_of(costume, colour)};
    Image image = frame_of(costume, cutting, frame, quad);
    canvas_image(brush.canvas, &image, quad, FILTER_SMOOTH, fade_of(colour));
    if (costume->tint.bytes && colour != NO_COLOUR) {
        image = frame_of(costume, (Cutting){.picture = &costume->tint}, frame, quad);
        canvas_image(brush.canvas, &image, quad, FILTER_SMOOTH, colour);
    }
}

void costume_draw(const Costume *costume, Brush brush, Vec2 at, float width, uint32_t frame,
                  Colour colour)
{
    Vec2 half = {width / 2, width / 2 * costume_aspect(costume)};
    costume_stretch(costume, brush, box_around(at, half), frame, colour);
}

void costume_fill(const Costume *costume, Brush brush, Colour colour)
{
    colour = colour != NO_COLOUR ? colour : costume->colour;
    float width = costume->size > 0 ? costume->size : PATTERN_CM;
    Quad quad = quad_over(brush, (Box){{0, 0}, {width, width * costume_aspect(costume)}});
    Cutting cutting = {
        .picture = &costume->image, .dye = dye_of(costume, colour), .border = BORDER_REPEAT};
    Image image = frame_of(costume, cutting, 0, quad);
    if (image.pixels) {
        canvas_fill_image(brush.canvas, &image, quad, fade_of(colour));
    } else {
        canvas_fill(brush.canvas, colour);
    }
}
