// The card that lists the controls.

#pragma once

#include "model/controls.h"
#include "view/picture/field.h"

typedef enum Help {
    HELP_PLAYER,
    HELP_SPECTATOR,
    HELP_GAMEPAD,
    HELP_RECORDING,
} Help;

typedef struct HelpEntry {
    const char *control, *effect;
} HelpEntry;

enum {
    HELP_ENTRIES = 72
};

// What the card says in a scene with these controls. Returns how many entries it wrote.
size_t help_list(Help help, bool in_full, const GameControls *controls, bool drives,
                 HelpEntry entries[HELP_ENTRIES]);

// The few controls that a newcomer needs, or all of them. Returns the top of the panel.
float help_draw(const Easel *easel, const char *title, Help help, bool in_full,
                const GameControls *controls, bool drives);
