#include "view/art/looks.h"

#include "view/art/palette.h"

// A picture that would be narrower than this is a dot.
static const float SMALLEST_PICTURE_PX = 8;
static const float BRAKES_BEHIND_CM = 215;

Colour looks_tint(const Gallery *gallery, const Pose *pose)
{
    const Costume *costume = &gallery->looks[pose->look];
    Colour colour = pose->colour != NO_COLOUR ? pose->colour : costume->colour;
    return colour == NO_COLOUR && costume->is_dyed ? palette_any(pose->id) : colour;
}

Colour looks_colour(const Gallery *gallery, const Pose *pose)
{
    Colour colour = looks_tint(gallery, pose);
    return colour != NO_COLOUR ? colour : COLOUR_WOOL;
}

void looks_draw(const Gallery *gallery, Brush world, const Pose *pose)
{
    const Costume *costume = &gallery->looks[pose->look];
    float width = costume->size > 0 ? costume->size : costume->radii * pose->radius;
    bool is_dot = width * world.scale < SMALLEST_PICTURE_PX && costume->is_dyed;
    if (is_dot || !costume->image.bytes) {
        float radius = float_max(is_dot ? width * 0.35f : float_min(width / 2, pose->radius),
                                 1.2f / world.scale);
        brush_disc(world, pose->position, radius, looks_colour(gallery, pose));
        return;
    }
    // The frames go round once for each width that it walks.
    uint32_t frame =
        pose->is_walking ? (uint32_t)(fmodf(pose->walked / width, 1) * (float)costume->frames) : 0;
    Brush turned = brush_within(world, pose->position, pose->facing, 1);
    Brush brush = costume->turns ? turned : brush_within(world, pose->position, (Vec2){1, 0}, 1);
    costume_draw(costume, brush, (Vec2){0, 0}, width, frame, looks_tint(gallery, pose));
    if (pose->braking) {
        const Costume *brakes = &gallery->parts[PART_BRAKES];
        costume_draw(brakes, turned, (Vec2){-BRAKES_BEHIND_CM, 0}, brakes->size, 0, NO_COLOUR);
    }
}
