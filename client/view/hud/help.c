#include "view/hud/help.h"

#include "base/memory.h"
#include "view/hud/panel.h"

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
    {HELP_PLAYER, true, "Enter", "chat"},
    {HELP_PLAYER, false, "Tab, Tab + T", "scores and players; change team"},
    {HELP_PLAYER, false, "1 to 6, G", "overlays; network graph"},
    {HELP_PLAYER, false, "F11, Esc", "full screen; quit"},
    {HELP_PLAYER, true, "H", "show or hide all controls"},
    {HELP_SPECTATOR, true, "WASD, drag", "look around"},
    {HELP_SPECTATOR, true, "Wheel, + −", "zoom"},
    {HELP_SPECTATOR, true, "Space", "follow the next herder"},
    {HELP_SPECTATOR, false, "Click the map", "look there"},
    {HELP_SPECTATOR, false, "Enter, Tab", "chat; scores and players"},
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
    {HELP_GAMEPAD, false, "Back", "scores and players"},
    {HELP_GAMEPAD, false, "Press a stick", "left, with Back: team; right: vote"},
    {HELP_GAMEPAD, true, "Start", "show or hide all controls"},
};

float help_draw(const Easel *easel, const char *title, Help help, bool in_full)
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
    return box.min.y;
}
