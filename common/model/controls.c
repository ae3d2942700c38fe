#include "model/controls.h"

#include <string.h>

#include "base/memory.h"

const char *const PAD_NAMES[PAD_BUTTON_COUNT] = {
    "A",    "B",     "X",  "Y",  "LB",       "RB",         "LT",         "RT",
    "Back", "Start", "LS", "RS", "D-pad up", "D-pad down", "D-pad left", "D-pad right",
};

const GameControls USUAL_CONTROLS = {.can_bark = true, .can_use = true, .hurdles = 3};

bool controls_is_key(const char *key)
{
    bool is_printed = (key[0] >= 'A' && key[0] <= 'Z') || (key[0] >= '0' && key[0] <= '9');
    return (is_printed && key[1] == '\0') || strcmp(key, KEY_SPACE) == 0;
}

const Button *controls_find_button(const GameControls *controls, const char *name)
{
    for (uint32_t i = 0; i < controls->button_count; i++) {
        if (strcmp(controls->buttons[i].name, name) == 0) {
            return &controls->buttons[i];
        }
    }
    return NULL;
}

const Button *controls_find_key(const GameControls *controls, const char *key)
{
    for (uint32_t i = 0; i < controls->button_count; i++) {
        if (strcmp(controls->buttons[i].key, key) == 0) {
            return &controls->buttons[i];
        }
    }
    return NULL;
}

const Button *controls_find_pad(const GameControls *controls, PadButton pad)
{
    for (uint32_t i = 0; i < controls->button_count; i++) {
        if (controls->buttons[i].pad == pad) {
            return &controls->buttons[i];
        }
    }
    return NULL;
}

static bool is_taken(const GameControls *controls, PadButton pad)
{
    return (pad == PAD_A && controls->can_bark) || (pad == PAD_X && controls->can_use) ||
           ((pad == PAD_B || pad == PAD_Y) && controls->hurdles > 0);
}

void controls_assign_pads(GameControls *controls)
{
    // The last six have other jobs, which a game can spare.
    static const PadButton HANDIEST[] = {
        PAD_A,
        PAD_X,
        PAD_B,
        PAD_Y,
        PAD_RIGHT_TRIGGER,
        PAD_LEFT_TRIGGER,
        PAD_RIGHT_SHOULDER,
        PAD_LEFT_SHOULDER,
        PAD_RIGHT_STICK,
        PAD_LEFT_STICK,
        PAD_RIGHT,
        PAD_LEFT,
    };
    _Static_assert(COUNT_OF(HANDIEST) - 4 >= LIMIT_BUTTONS, "the first four may all be taken");
    const PadButton *next = HANDIEST;
    for (uint32_t i = 0; i < controls->button_count; i++) {
        while (is_taken(controls, *next)) {
            next++;
        }
        controls->buttons[i].pad = *next++;
    }
}
