// The card that lists the controls.

#pragma once

#include "view/picture/field.h"

typedef enum Help {
    HELP_PLAYER,
    HELP_SPECTATOR,
    HELP_GAMEPAD,
    HELP_RECORDING,
} Help;

// The few controls that a newcomer needs, or all of them. Returns the top of the panel.
float help_draw(const Easel *easel, const char *title, Help help, bool in_full);
