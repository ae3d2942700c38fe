// A client's copy of what the game puts on its screen: the scene's controls, and its widgets. A
// session keeps it up to date; others only read it.

#pragma once

#include "proto/screen_codec.h"

typedef struct Screen {
    GameControls controls;
    uint32_t widget_count;
    Widget *widgets[SCREEN_WIDGETS]; // in the order to show them in; good until the next message
} Screen;

// Frees the widgets, and leaves the usual controls. A zeroed screen can be cleared.
void screen_clear(Screen *screen);
// False, with the widgets as they were, if the message breaks the protocol.
bool screen_apply(Screen *screen, const WireScreen *wire);

// Null if there is none.
const Widget *screen_find(const Screen *screen, const char *id);
