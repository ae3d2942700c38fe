// The window that shows the canvas. The pointer's events come in the canvas's pixels.

#pragma once

#include "base/error.h"
#include "view/paint/canvas.h"

typedef struct Window Window;

// Starts SDL's video. A window can be opened only if this says so.
bool window_has_display(void);

Window *window_open(int width, int height, Error *error);
void window_close(Window *window);

bool window_is_seen(const Window *window);
void window_fit_canvas(const Window *window, Canvas *canvas);
// May wait for the display. A canvas of another size is stretched to fit.
void window_show(Window *window, const Canvas *canvas);

// How long to leave between frames. It is a little short, so that a display that makes the window
// wait sets the pace.
double window_frame_seconds(const Window *window);
void window_toggle_full_screen(Window *window);

// From a press of Enter, keys also bring text. Stop that once the events have been read, unless the
// player is typing: an input method would take the keys that steer.
void window_stop_text(void);
