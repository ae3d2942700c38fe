#include "view/hud/notices.h"

#include <string.h>

#include "base/text.h"
#include "view/hud/panel.h"

void notices_add(Notices *notices, const char *text, bool is_warning, double now_s)
{
    Notice *lines = notices->lines;
    if (strcmp(lines[0].text, text) != 0) {
        memmove(lines + 1, lines, (NOTICE_LINES - 1) * sizeof *lines);
    }
    const double seconds_a_letter = 0.06;
    text_copy(lines[0].text, sizeof lines[0].text, text);
    lines[0].is_warning = is_warning;
    lines[0].until_s = now_s + (is_warning ? 1 : 4) + seconds_a_letter * (double)strlen(text);
}

void notices_draw(const Notices *notices, const Easel *easel, float top)
{
    Vec2 at = {easel->size.x / 2, top + 10};
    for (int i = NOTICE_LINES - 1; i >= 0; i--) {
        const Notice *line = &notices->lines[i];
        float presence = (float)(line->until_s - easel->now_s) * 3;
        if (presence < 0.01f || line->text[0] == '\0') {
            continue;
        }
        TextStyle style = {.size = 16, .align = ALIGN_CENTRE, .max_width = 640};
        float half = font_measure(easel->font, easel->screen, style, line->text) / 2 + 16;
        float height = panel_paragraph(easel, at, style, line->text);
        brush_box(easel->screen, (Box){{at.x - half, at.y - 6}, {at.x + half, at.y + height + 6}},
                  16, colour_faded(COLOUR_PANEL, presence));
        style.colour = colour_faded(line->is_warning ? COLOUR_ALARM : COLOUR_TEXT, presence);
        panel_paragraph(easel, at, style, line->text);
        at.y += height + 18;
    }
}

void notices_draw_role(const Easel *easel, const char *text)
{
    TextStyle style = {.size = 13, .colour = COLOUR_TEXT, .max_width = 220};
    float width = font_measure(easel->font, easel->screen, style, text) + 24;
    panel_draw(easel,
               (Box){{PANEL_MARGIN, PANEL_MARGIN}, {PANEL_MARGIN + width, PANEL_MARGIN + 28}});
    font_draw(easel->font, easel->screen, (Vec2){PANEL_MARGIN + 12, PANEL_MARGIN + 14}, style,
              text);
}

void notices_draw_ping(const Easel *easel, double round_trip_s, bool silent)
{
    int bars = silent ? 0 : round_trip_s < 0.08 ? 3 : round_trip_s < 0.2 ? 2 : 1;
    Vec2 corner = {easel->size.x - PANEL_MARGIN, PANEL_MARGIN};
    float left = corner.x - (silent ? 104.0f : 94.0f);
    panel_draw(easel, (Box){{left, corner.y}, {corner.x, corner.y + 28}});
    for (int i = 0; i < 3; i++) {
        Vec2 foot = {left + 14 + 5 * (float)i, corner.y + 19};
        brush_line(easel->screen, foot, (Vec2){foot.x, foot.y - 3 - 3.5f * (float)i}, 3,
                   i < bars ? COLOUR_TEXT : 0x40FFFFFF);
    }
    TextStyle style = {
        .size = 13, .colour = bars > 1 ? COLOUR_TEXT : COLOUR_ALARM, .align = ALIGN_RIGHT};
    Vec2 at = {corner.x - 12, corner.y + 14};
    if (silent) {
        panel_print(easel, at, style, "no signal");
    } else if (round_trip_s > 0) {
        panel_print(easel, at, style, "%.0f ms", round_trip_s * 1000);
    }
}

void notices_draw_pause(const Easel *easel)
{
    Vec2 at = {easel->size.x / 2, easel->size.y * 0.68f};
    TextStyle style = {.size = 22, .colour = COLOUR_ACCENT, .align = ALIGN_CENTRE, .bold = true};
    panel_draw(easel, box_around(at, (Vec2){150, 26}));
    panel_print(easel, at, style, "Paused by the host");
}

void notices_draw_card(const Easel *easel, const char *title, const char *detail,
                       const char *advice)
{
    TextStyle body = {.size = 16, .align = ALIGN_CENTRE, .max_width = 480};
    float height = panel_paragraph(easel, (Vec2){0, 0}, body, detail);
    Box card = panel_draw_card(easel, (Vec2){540, 186 + height});
    Vec2 at = {easel->size.x / 2, card.min.y + 52};

    Pose sheep = {.look = LOOK_SHEEP, .position = at, .facing = {1, 0}, .radius = 17};
    sheep.is_walking = true;
    sheep.walked = (float)fmod(easel->now_s * 100, 1e5);
    brush_disc(easel->screen, (Vec2){at.x + 3, at.y}, 34, COLOUR_GRASS);
    looks_draw(easel->gallery, easel->screen, &sheep);

    TextStyle heading = {.size = 24, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE, .bold = true};
    panel_print(easel, (Vec2){at.x, at.y + 60}, heading, "%s", title);
    body.colour = COLOUR_TEXT;
    panel_paragraph(easel, (Vec2){at.x, at.y + 84}, body, detail);
    TextStyle note = {.size = 13, .colour = COLOUR_QUIET_TEXT, .align = ALIGN_CENTRE};
    panel_print(easel, (Vec2){at.x, card.max.y - 26}, note, "%s", advice);
}
