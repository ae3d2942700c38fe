#include "view/hud/panel.h"

#include "view/art/scenery.h"

#include <stdarg.h>
#include <stdio.h>

void panel_draw(const Easel *easel, Box box)
{
    brush_box(easel->screen, box, 12, COLOUR_PANEL);
}

Box panel_draw_card(const Easel *easel, Vec2 size)
{
    Box card = box_around(vec2_scale(easel->size, 0.5f), vec2_scale(size, 0.5f));
    brush_box(easel->screen, box_grow((Box){{0, 0}, easel->size}, 2), 0, 0x500C1410);
    brush_box(easel->screen, card, 18, COLOUR_PANEL | 0xFF000000);
    return card;
}

float panel_print(const Easel *easel, Vec2 at, TextStyle style, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return font_draw(easel->font, easel->screen, at, style, text);
}

float panel_paragraph(const Easel *easel, Vec2 at, TextStyle style, const char *text)
{
    const int most_lines = 3;
    float height = 0;
    for (int i = 1; i <= most_lines && *text; i++) {
        char line[512];
        const char *rest = font_wrap(easel->font, easel->screen, style, text, line, sizeof line);
        if (style.colour != NO_COLOUR) {
            font_draw(easel->font, easel->screen, (Vec2){at.x, at.y + height + style.size * 0.7f},
                      style, i < most_lines ? line : text);
        }
        height += style.size * 1.4f;
        text = rest;
    }
    return height;
}

void panel_team_badge(const Easel *easel, const Standing *standing, uint32_t team, Vec2 at,
                      float radius)
{
    Colour colour = palette_team(standing, team);
    brush_disc(easel->screen, at, radius + 1.2f, 0xC0FFFFFF);
    brush_disc(easel->screen, at, radius, colour);
    scenery_draw_badge(easel->gallery,
                       brush_within(easel->screen, at, (Vec2){1, 0}, radius * 0.48f), team,
                       palette_text_on(colour));
}

ClockText panel_clock_text(double seconds)
{
    ClockText clock;
    long whole = (long)ceil(fmin(fmax(seconds, 0), 1e9));
    snprintf(clock.text, sizeof clock.text, "%ld:%02ld", whole / 60, whole % 60);
    return clock;
}
