#include "view/hud/sound_button.h"

#include "base/memory.h"
#include "view/hud/panel.h"

Box sound_button_box(const Easel *easel)
{
    float right = easel->size.x - PANEL_MARGIN - 110;
    return (Box){{right - 38, PANEL_MARGIN}, {right, PANEL_MARGIN + 28}};
}

void sound_button_draw(const Easel *easel, bool is_muted)
{
    static const Vec2 HORN[] = {{-9, -3}, {-5, -3}, {0, -7}, {0, 7}, {-5, 3}, {-9, 3}};
    Box box = sound_button_box(easel);
    panel_draw(easel, box);
    Brush icon = brush_within(easel->screen, vec2_lerp(box.min, box.max, 0.5f), (Vec2){1, 0}, 1);
    brush_polygon(icon, HORN, COUNT_OF(HORN), COLOUR_TEXT);
    if (is_muted) {
        brush_line(icon, (Vec2){4, -3}, (Vec2){10, 3}, 1.6f, COLOUR_ALARM);
        brush_line(icon, (Vec2){4, 3}, (Vec2){10, -3}, 1.6f, COLOUR_ALARM);
    } else {
        brush_line(icon, (Vec2){4, -2.5f}, (Vec2){4, 2.5f}, 1.6f, COLOUR_TEXT);
        brush_line(icon, (Vec2){8, -5}, (Vec2){8, 5}, 1.6f, COLOUR_TEXT);
    }
}
