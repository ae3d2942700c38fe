#include "view/hud/notices.h"

#include <string.h>

#include "common/memory.h"
#include "common/text.h"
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

void notices_draw(const Notices *notices, const Easel *easel)
{
    Vec2 at = {easel->size.x / 2, 80};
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

void notices_draw_card(const Easel *easel, const char *title, const char *detail,
                       const char *advice)
{
    TextStyle body = {.size = 16, .align = ALIGN_CENTRE, .max_width = 480};
    float height = panel_paragraph(easel, (Vec2){0, 0}, body, detail);
    Box card = panel_draw_card(easel, (Vec2){540, 186 + height});
    Vec2 at = {easel->size.x / 2, card.min.y + 52};

    Pose sheep = {.look = LOOK_SHEEP, .position = at, .facing = {1, 0}, .radius = 17};
    sheep.roll = roll_along(roll_random(3), (Vec2){(float)fmod(easel->now_s * 3, 628.3185), 0}, 1);
    brush_disc(easel->screen, (Vec2){at.x + 3, at.y}, 34, COLOUR_GRASS);
    looks_draw(easel->screen, &sheep);

    TextStyle heading = {.size = 24, .colour = COLOUR_TEXT, .align = ALIGN_CENTRE, .bold = true};
    panel_print(easel, (Vec2){at.x, at.y + 60}, heading, "%s", title);
    body.colour = COLOUR_TEXT;
    panel_paragraph(easel, (Vec2){at.x, at.y + 84}, body, detail);
    TextStyle note = {.size = 13, .colour = COLOUR_QUIET_TEXT, .align = ALIGN_CENTRE};
    panel_print(easel, (Vec2){at.x, card.max.y - 26}, note, "%s", advice);
}

typedef struct HelpLine {
    Help help;
    bool essential;
    const char *control, *effect;
} HelpLine;

static const HelpLine HELP_LINES[] = {
    {HELP_PLAYER, true, "WASD, arrows", "run; sheep run from you"},
    {HELP_PLAYER, true, "Left button", "run to the pointer"},
    {HELP_PLAYER, true, "Space", "bark"},
    {HELP_PLAYER, true, "Right button", "place or remove a hurdle"},
    {HELP_PLAYER, false, "Drag a hurdle", "move it"},
    {HELP_PLAYER, false, "R", "turn the hurdle at the pointer"},
    {HELP_PLAYER, false, "F, X", "hurdle ahead; remove nearest"},
    {HELP_PLAYER, false, "E", "use"},
    {HELP_PLAYER, false, "Wheel, + −", "zoom"},
    {HELP_PLAYER, false, "Tab", "scores"},
    {HELP_PLAYER, false, "1 to 6, G", "overlays; network graph"},
    {HELP_PLAYER, false, "F11, Esc", "full screen; quit"},
    {HELP_PLAYER, true, "H", "show or hide all controls"},
    {HELP_SPECTATOR, true, "WASD, drag", "look around"},
    {HELP_SPECTATOR, true, "Wheel, + −", "zoom"},
    {HELP_SPECTATOR, true, "Space", "follow the next herder"},
    {HELP_SPECTATOR, false, "Click the map", "look there"},
    {HELP_SPECTATOR, false, "Tab", "scores"},
    {HELP_SPECTATOR, false, "1 to 6, G", "overlays; network graph"},
    {HELP_SPECTATOR, false, "F11, Esc", "full screen; quit"},
    {HELP_SPECTATOR, true, "H", "show or hide all controls"},
    {HELP_RECORDING, true, "Space", "pause or play"},
    {HELP_RECORDING, true, "J, L", "back or on by 5 seconds"},
    {HELP_RECORDING, true, "Comma, period", "slower, faster"},
    {HELP_RECORDING, false, "WASD, drag", "look around"},
    {HELP_RECORDING, false, "Wheel, + −", "zoom"},
    {HELP_RECORDING, false, "E", "follow the next herder"},
    {HELP_RECORDING, false, "Tab, 1 to 6", "scores; overlays"},
    {HELP_RECORDING, true, "H", "show or hide all controls"},
    {HELP_GAMEPAD, true, "Left stick", "run; sheep run from you"},
    {HELP_GAMEPAD, true, "A", "bark"},
    {HELP_GAMEPAD, true, "B, Y", "hurdle ahead; remove nearest"},
    {HELP_GAMEPAD, false, "X", "use"},
    {HELP_GAMEPAD, false, "Shoulders", "zoom"},
    {HELP_GAMEPAD, false, "Back", "scores"},
    {HELP_GAMEPAD, true, "Start", "show or hide all controls"},
};

void notices_draw_help(const Easel *easel, const char *title, Help help, bool in_full)
{
    const float row = 25;
    const HelpLine *lines[COUNT_OF(HELP_LINES)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(HELP_LINES); i++) {
        if (HELP_LINES[i].help == help && (in_full || HELP_LINES[i].essential)) {
            lines[count++] = &HELP_LINES[i];
        }
    }
    const float timeline_height = 46;
    float bottom = easel->size.y - PANEL_MARGIN - (help == HELP_RECORDING ? timeline_height : 0);
    Box box = {{PANEL_MARGIN, bottom - 50 - row * (float)count}, {PANEL_MARGIN + 356, bottom}};
    panel_draw(easel, box);
    panel_print(easel, (Vec2){box.min.x + 14, box.min.y + 22},
                (TextStyle){.size = 15, .colour = COLOUR_ACCENT, .bold = true}, "%s", title);
    for (size_t i = 0; i < count; i++) {
        Vec2 at = {box.min.x + 21, box.min.y + 53 + row * (float)i};
        TextStyle key = {.size = 12, .colour = COLOUR_TEXT, .bold = true};
        float width = font_measure(easel->font, easel->screen, key, lines[i]->control);
        brush_box(easel->screen, (Box){{at.x - 7, at.y - 10}, {at.x + width + 7, at.y + 10}}, 5,
                  0x2CFFFFFF);
        font_draw(easel->font, easel->screen, at, key, lines[i]->control);
        font_draw(easel->font, easel->screen, (Vec2){at.x + 120, at.y},
                  (TextStyle){.size = 13, .colour = COLOUR_TEXT}, lines[i]->effect);
    }
}
