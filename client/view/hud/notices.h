// What the viewer tells the player in words: the scene's lines, and the state of the connection.

#pragma once

#include "view/picture/field.h"

enum {
    NOTICE_LINES = 4
};

typedef struct Notice {
    char text[LIMIT_TEXT_BYTES + 1];
    bool is_warning;
    double until_s;
} Notice;

// The newest first. A zeroed one is empty.
typedef struct Notices {
    Notice lines[NOTICE_LINES];
} Notices;

void notices_add(Notices *notices, const char *text, bool is_warning, double now_s);
void notices_draw(const Notices *notices, const Easel *easel, float top);

// A word or two in the top-left corner, and the round trip in the top-right.
void notices_draw_role(const Easel *easel, const char *text);
void notices_draw_ping(const Easel *easel, double round_trip_s, bool silent);

void notices_draw_pause(const Easel *easel);

// A card that takes over the screen. `detail` and `advice` may be empty.
void notices_draw_card(const Easel *easel, const char *title, const char *detail,
                       const char *advice);
