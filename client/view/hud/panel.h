// What all the panels over the field are made of. Everything is in points.

#pragma once

#include "view/art/palette.h"
#include "view/picture/field.h"

#define PANEL_MARGIN 14.0f
#define TIMELINE_HEIGHT 46.0f // of a recording, with its margin

void panel_draw(const Easel *easel, Box box);
// A panel in the middle of the screen, over a dimmed field. Returns its box.
Box panel_draw_card(const Easel *easel, Vec2 size);

// Returns the text's width.
__attribute__((format(printf, 4, 5))) float panel_print(const Easel *easel, Vec2 at,
                                                        TextStyle style, const char *format, ...);

// Wrapped to the style's width, in at most three lines, downward from `at`. Returns the height of
// the lines. With no colour it only measures.
float panel_paragraph(const Easel *easel, Vec2 at, TextStyle style, const char *text);

// A team's shape on a disc of its colour.
void panel_team_badge(const Easel *easel, const Standing *standing, uint32_t team, Vec2 at,
                      float radius);

// "4:07"
typedef struct ClockText {
    char text[24];
} ClockText;

ClockText panel_clock_text(double seconds);
