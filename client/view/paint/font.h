// Text on a canvas, in a typeface that the system already has.

#pragma once

#include "base/error.h"
#include "view/paint/brush.h"

typedef struct Font Font;

typedef enum Align {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT,
} Align;

typedef struct TextStyle {
    float size; // in the brush's units
    Colour colour;
    Align align;
    bool bold;
    bool shadowed;   // for text that has no panel behind it
    float max_width; // longer text is cut short with an ellipsis; 0 for no limit
} TextStyle;

Font *font_open(Error *error);
void font_close(Font *font);

// Both give the text's width in the brush's units. `at` is on the middle of its height.
float font_measure(Font *font, Brush brush, TextStyle style, const char *text);
float font_draw(Font *font, Brush brush, Vec2 at, TextStyle style, const char *text);

// Copies into `line` as many words as fit the style's width, and returns the text after them.
const char *font_wrap(Font *font, Brush brush, TextStyle style, const char *text, char *line,
                      size_t capacity);
