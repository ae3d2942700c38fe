// What a script puts on players' screens: a text, a counter, a bar, a table or a menu. It says what
// to show and roughly where, and each client lays it out. Its texts may be strangers'.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/limits.h"
#include "model/look.h"

// These two go into saves and onto the wire: add to the end.
typedef enum WidgetType {
    WIDGET_TEXT,
    WIDGET_COUNTER,
    WIDGET_BAR,
    WIDGET_TABLE,
    WIDGET_MENU,
    WIDGET_TYPE_COUNT,
} WidgetType;

typedef enum WidgetPlace {
    PLACE_LEFT,
    PLACE_RIGHT,
    PLACE_TOP,
    PLACE_BOTTOM,
    PLACE_CENTRE,
    WIDGET_PLACE_COUNT,
} WidgetPlace;

// As scripts spell them, with a null at the end.
extern const char *const WIDGET_TYPE_NAMES[WIDGET_TYPE_COUNT + 1];
extern const char *const WIDGET_PLACE_NAMES[WIDGET_PLACE_COUNT + 1];

// The shown property that holds the text over an actor.
#define LABEL_PROPERTY "script.label"

enum {
    SCREEN_WIDGETS = 2 * LIMIT_WIDGETS, // everyone's, and a player's own
    WIDGET_CELLS = (LIMIT_TABLE_ROWS + 1) * LIMIT_TABLE_COLUMNS,
    WIDGET_TEXTS = 3 + WIDGET_CELLS + 2 * LIMIT_MENU_OPTIONS,
    WIDGET_NUMBER_BYTES = 32,
};

typedef struct MenuOption {
    const char *name, *label;
    bool is_disabled;
} MenuOption;

// No text that it counts is null.
typedef struct Widget {
    WidgetType type;
    WidgetPlace place;
    Colour colour;
    const char *id, *label, *text;
    double value, max;

    uint32_t columns, cell_count;
    bool is_headed; // the first row names the columns
    const char *cells[WIDGET_CELLS];

    uint32_t option_count;
    MenuOption options[LIMIT_MENU_OPTIONS];
} Widget;

// Lists where it keeps each of its texts, and returns how many it has.
uint32_t widget_list_texts(Widget *widget, const char **texts[WIDGET_TEXTS]);
// With its texts, in one allocation for free().
Widget *widget_copy(const Widget *widget);
// Whether it is within the limits, and its parts fit each other.
bool widget_is_sound(const Widget *widget);

// Whether it has an option of that name that can be chosen.
bool widget_offers(const Widget *widget, const char *option);

// With at most two decimals. Returns `text`.
const char *widget_spell_number(double number, char text[WIDGET_NUMBER_BYTES]);
