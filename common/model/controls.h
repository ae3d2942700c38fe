// What a scene lets its players do besides steering, and with which keys and gamepad buttons.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/limits.h"

// What a client calls on its herder: with a button's name, and with a menu's id and an option's.
#define CALL_PRESS "herder.press"
#define CALL_CHOOSE "herder.choose"

// As the W3C's standard gamepad numbers them.
typedef enum PadButton {
    PAD_A,
    PAD_B,
    PAD_X,
    PAD_Y,
    PAD_LEFT_SHOULDER,
    PAD_RIGHT_SHOULDER,
    PAD_LEFT_TRIGGER,
    PAD_RIGHT_TRIGGER,
    PAD_BACK,
    PAD_START,
    PAD_LEFT_STICK,
    PAD_RIGHT_STICK,
    PAD_UP,
    PAD_DOWN,
    PAD_LEFT,
    PAD_RIGHT,
    PAD_BUTTON_COUNT,
} PadButton;

extern const char *const PAD_NAMES[PAD_BUTTON_COUNT];

#define KEY_SPACE "Space"

typedef struct Button {
    char name[LIMIT_NAME_BYTES + 1], label[LIMIT_NAME_BYTES + 1];
    char key[sizeof KEY_SPACE]; // a capital letter, a digit or KEY_SPACE
    PadButton pad;
} Button;

typedef struct GameControls {
    bool is_declared; // otherwise these are the usual ones
    bool can_bark, can_use;
    uint32_t hurdles; // that a player may have standing
    uint32_t button_count;
    Button buttons[LIMIT_BUTTONS];
} GameControls;

extern const GameControls USUAL_CONTROLS;

bool controls_is_key(const char *key);
// Null if there is none.
const Button *controls_find_button(const GameControls *controls, const char *name);
const Button *controls_find_key(const GameControls *controls, const char *key);
const Button *controls_find_pad(const GameControls *controls, PadButton pad);

// Gives each button the handiest gamepad button that the rest of the game leaves free.
void controls_assign_pads(GameControls *controls);
