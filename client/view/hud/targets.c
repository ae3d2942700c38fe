#include "view/hud/targets.h"

#include "view/art/palette.h"

const Target *targets_find(const Targets *targets, Vec2 point)
{
    for (uint32_t i = targets->count; i-- > 0;) {
        if (vec2_equal(box_clamp(targets->items[i].box, point), point)) {
            return &targets->items[i];
        }
    }
    return NULL;
}

float targets_add_button(Targets *targets, const Easel *easel, Target target, Vec2 right,
                         const char *label)
{
    TextStyle style = {.size = 12, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE};
    float width = font_measure(easel->font, easel->screen, style, label) + 16;
    target.box = (Box){{right.x - width, right.y - 9}, {right.x, right.y + 9}};
    brush_box(easel->screen, target.box, 6, 0x2CFFFFFF);
    font_draw(easel->font, easel->screen, (Vec2){right.x - width / 2, right.y}, style, label);
    ARRAY_PUSH(targets, target);
    return width;
}
