#include "view/hud/help.h"

#include "base/memory.h"
#include "view/hud/panel.h"

// What a scene must offer, or the player must be on, for a line to be shown.
typedef enum Need {
    NEEDS_NOTHING,
    NEEDS_BARK,
    NEEDS_USE,
    NEEDS_HURDLES,
    NEEDS_SHOULDERS, // that no button has taken
    NEEDS_H_TAKEN,
    NEEDS_FEET,
    NEEDS_WHEEL,
} Need;

typedef struct HelpLine {
    Help help;
    bool essential;
    const char *control, *effect;
    Need need;
} HelpLine;

static const HelpLine HELP_LINES[] = {
    {HELP_PLAYER, true, "WASD, arrows", "run", NEEDS_FEET},
    {HELP_PLAYER, true, "WASD, arrows", "drive", NEEDS_WHEEL},
    {HELP_PLAYER, true, "Left button", "run to the pointer", NEEDS_FEET},
    {HELP_PLAYER, true, "Left button", "drive to the pointer", NEEDS_WHEEL},
    {HELP_PLAYER, true, "Space", "bark", NEEDS_BARK},
    {HELP_PLAYER, true, "Right button", "place or remove a hurdle", NEEDS_HURDLES},
    {HELP_PLAYER, false, "Drag a hurdle", "move it", NEEDS_HURDLES},
    {HELP_PLAYER, false, "R", "turn the hurdle at the pointer", NEEDS_HURDLES},
    {HELP_PLAYER, false, "F", "place a hurdle ahead", NEEDS_HURDLES},
    {HELP_PLAYER, false, "X", "remove the nearest hurdle", NEEDS_HURDLES},
    {HELP_PLAYER, false, "E", "use", NEEDS_USE},
    {HELP_PLAYER, false, "Wheel, + −", "zoom", NEEDS_NOTHING},
    {HELP_PLAYER, true, "Enter", "chat", NEEDS_NOTHING},
    {HELP_PLAYER, false, "Tab, Tab + T", "scores and players; change team", NEEDS_NOTHING},
    {HELP_PLAYER, false, "1 to 6, G", "overlays; network graph", NEEDS_NOTHING},
    {HELP_PLAYER, false, "M", "sound off or on", NEEDS_NOTHING},
    {HELP_PLAYER, false, "F11, Esc", "full screen; quit", NEEDS_NOTHING},
    {HELP_PLAYER, true, "H", "show or hide all controls", NEEDS_NOTHING},
    {HELP_PLAYER, true, "F1", "show or hide all controls", NEEDS_H_TAKEN},
    {HELP_SPECTATOR, true, "WASD, drag", "look around", NEEDS_NOTHING},
    {HELP_SPECTATOR, true, "Wheel, + −", "zoom", NEEDS_NOTHING},
    {HELP_SPECTATOR, true, "Space", "follow the next herder", NEEDS_NOTHING},
    {HELP_SPECTATOR, false, "Click the map", "look there", NEEDS_NOTHING},
    {HELP_SPECTATOR, false, "Enter, Tab", "chat; scores and players", NEEDS_NOTHING},
    {HELP_SPECTATOR, false, "1 to 6, G", "overlays; network graph", NEEDS_NOTHING},
    {HELP_SPECTATOR, false, "M", "sound off or on", NEEDS_NOTHING},
    {HELP_SPECTATOR, false, "F11, Esc", "full screen; quit", NEEDS_NOTHING},
    {HELP_SPECTATOR, true, "H", "show or hide all controls", NEEDS_NOTHING},
    {HELP_RECORDING, true, "Space", "pause or play", NEEDS_NOTHING},
    {HELP_RECORDING, true, "J, L", "back or on by 5 seconds", NEEDS_NOTHING},
    {HELP_RECORDING, true, "Comma, period", "slower, faster", NEEDS_NOTHING},
    {HELP_RECORDING, false, "WASD, drag", "look around", NEEDS_NOTHING},
    {HELP_RECORDING, false, "Wheel, + −", "zoom", NEEDS_NOTHING},
    {HELP_RECORDING, false, "E", "follow the next herder", NEEDS_NOTHING},
    {HELP_RECORDING, false, "M", "sound off or on", NEEDS_NOTHING},
    {HELP_RECORDING, false, "Tab, 1 to 6", "scores; overlays", NEEDS_NOTHING},
    {HELP_RECORDING, true, "H", "show or hide all controls", NEEDS_NOTHING},
    {HELP_GAMEPAD, true, "Left stick", "run", NEEDS_FEET},
    {HELP_GAMEPAD, true, "Left stick", "drive", NEEDS_WHEEL},
    {HELP_GAMEPAD, true, "A", "bark", NEEDS_BARK},
    {HELP_GAMEPAD, true, "B, Y", "hurdle ahead; remove nearest", NEEDS_HURDLES},
    {HELP_GAMEPAD, false, "X", "use", NEEDS_USE},
    {HELP_GAMEPAD, false, "Shoulders", "zoom", NEEDS_SHOULDERS},
    {HELP_GAMEPAD, false, "D-pad, A", "choose from a menu", NEEDS_NOTHING},
    {HELP_GAMEPAD, false, "Back", "scores and players", NEEDS_NOTHING},
    {HELP_GAMEPAD, false, "Press a stick", "left, with Back: team; right: vote", NEEDS_NOTHING},
    {HELP_GAMEPAD, true, "Start", "show or hide all controls", NEEDS_NOTHING},
};

static bool is_offered(const HelpLine *line, const GameControls *controls, bool drives)
{
    const bool met[] = {
        [NEEDS_NOTHING] = true,
        [NEEDS_BARK] = controls->can_bark,
        [NEEDS_USE] = controls->can_use,
        [NEEDS_HURDLES] = controls->hurdles > 0,
        [NEEDS_SHOULDERS] = !controls_find_pad(controls, PAD_RIGHT_SHOULDER),
        [NEEDS_H_TAKEN] = controls_find_key(controls, "H") != NULL,
        [NEEDS_FEET] = !drives,
        [NEEDS_WHEEL] = drives,
    };
    return met[line->need] &&
           !(line->help == HELP_PLAYER && controls_find_key(controls, line->control));
}

size_t help_list(Help help, bool in_full, const GameControls *controls, bool drives,
                 HelpEntry entries[HELP_ENTRIES])
{
    _Static_assert(COUNT_OF(HELP_LINES) + LIMIT_BUTTONS <= HELP_ENTRIES, "any list fits");
    bool has_buttons = help == HELP_PLAYER || help == HELP_GAMEPAD;
    size_t count = 0;
    for (const HelpLine *line = HELP_LINES; line < HELP_LINES + COUNT_OF(HELP_LINES); line++) {
        if (line->help != help || !(in_full || line->essential) ||
            !is_offered(line, controls, drives)) {
            continue;
        }
        entries[count++] = (HelpEntry){line->control, line->effect};
        // The scene's own come straight after how to run.
        for (uint32_t i = 0; has_buttons && i < controls->button_count; i++) {
            const Button *button = &controls->buttons[i];
            entries[count++] = (HelpEntry){
                help == HELP_PLAYER ? button->key : PAD_NAMES[button->pad], button->label};
        }
        has_buttons = false;
    }
    return count;
}

float help_draw(const Easel *easel, const char *title, Help help, bool in_full,
                const GameControls *controls, bool drives)
{
    HelpEntry lines[HELP_ENTRIES];
    size_t count = help_list(help, in_full, controls, drives, lines);
    float bottom = easel->size.y - PANEL_MARGIN - (help == HELP_RECORDING ? TIMELINE_HEIGHT : 0);
    float row = float_min(25, (bottom - 60) / (float)count);
    Box box = {{PANEL_MARGIN, bottom - 50 - row * (float)count}, {PANEL_MARGIN + 356, bottom}};
    panel_draw(easel, box);
    panel_print(easel, (Vec2){box.min.x + 14, box.min.y + 22},
                (TextStyle){.size = 15, .colour = COLOUR_ACCENT, .bold = true}, "%s", title);
    for (size_t i = 0; i < count; i++) {
        Vec2 at = {box.min.x + 21, box.min.y + 53 + row * (float)i};
        TextStyle key = {.size = 12, .colour = COLOUR_TEXT, .bold = true};
        float width = font_measure(easel->font, easel->screen, key, lines[i].control);
        brush_box(easel->screen, (Box){{at.x - 7, at.y - 10}, {at.x + width + 7, at.y + 10}}, 5,
                  0x2CFFFFFF);
        font_draw(easel->font, easel->screen, at, key, lines[i].control);
        font_draw(easel->font, easel->screen, (Vec2){at.x + 120, at.y},
                  (TextStyle){.size = 13, .colour = COLOUR_TEXT, .max_width = 230},
                  lines[i].effect);
    }
    return box.min.y;
}
