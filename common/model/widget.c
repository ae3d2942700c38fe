#include "model/widget.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

const char *const WIDGET_TYPE_NAMES[WIDGET_TYPE_COUNT + 1] = {"text", "counter", "bar", "table",
                                                              "menu"};
const char *const WIDGET_PLACE_NAMES[WIDGET_PLACE_COUNT + 1] = {"left", "right", "top", "bottom",
                                                                "centre"};

uint32_t widget_list_texts(Widget *widget, const char **texts[WIDGET_TEXTS])
{
    assert(widget->cell_count <= WIDGET_CELLS && widget->option_count <= LIMIT_MENU_OPTIONS);
    uint32_t count = 0;
    texts[count++] = &widget->id;
    texts[count++] = &widget->label;
    texts[count++] = &widget->text;
    for (uint32_t i = 0; i < widget->cell_count; i++) {
        texts[count++] = &widget->cells[i];
    }
    for (uint32_t i = 0; i < widget->option_count; i++) {
        texts[count++] = &widget->options[i].name;
        texts[count++] = &widget->options[i].label;
    }
    return count;
}

Widget *widget_copy(const Widget *widget)
{
    Widget draft = *widget;
    const char **texts[WIDGET_TEXTS];
    uint32_t count = widget_list_texts(&draft, texts);
    size_t size = sizeof draft;
    for (uint32_t i = 0; i < count; i++) {
        size += strlen(*texts[i]) + 1;
    }
    Widget *copy = memory_zeroed(1, size);
    char *next = (char *)(copy + 1);
    for (uint32_t i = 0; i < count; i++) {
        size_t text_size = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(next, *texts[i], text_size);
        next += text_size;
    }
    *copy = draft;
    return copy;
}

static bool is_name(const char *text)
{
    return text[0] != '\0' && text_is_utf8_within(text, LIMIT_NAME_BYTES);
}

static bool table_is_sound(const Widget *widget)
{
    if (widget->columns == 0) {
        return widget->cell_count == 0 && !widget->is_headed;
    }
    uint32_t rows = widget->cell_count / widget->columns;
    bool is_sound = widget->columns <= LIMIT_TABLE_COLUMNS &&
                    widget->cell_count % widget->columns == 0 && rows >= widget->is_headed &&
                    rows - widget->is_headed <= LIMIT_TABLE_ROWS;
    for (uint32_t i = 0; is_sound && i < widget->cell_count; i++) {
        is_sound = text_is_utf8_within(widget->cells[i], LIMIT_NAME_BYTES);
    }
    return is_sound;
}

static bool menu_is_sound(const Widget *widget)
{
    bool is_sound = widget->option_count <= LIMIT_MENU_OPTIONS;
    for (uint32_t i = 0; is_sound && i < widget->option_count; i++) {
        is_sound = is_name(widget->options[i].name) &&
                   text_is_utf8_within(widget->options[i].label, LIMIT_NAME_BYTES);
    }
    return is_sound;
}

bool widget_is_sound(const Widget *widget)
{
    return widget->type < WIDGET_TYPE_COUNT && widget->place < WIDGET_PLACE_COUNT &&
           is_name(widget->id) && text_is_utf8_within(widget->label, LIMIT_NAME_BYTES) &&
           text_is_utf8_within(widget->text, LIMIT_TEXT_BYTES) && isfinite(widget->value) &&
           isfinite(widget->max) && (widget->type != WIDGET_BAR || widget->max > 0) &&
           table_is_sound(widget) && menu_is_sound(widget);
}

bool widget_offers(const Widget *widget, const char *option)
{
    for (uint32_t i = 0; widget->type == WIDGET_MENU && i < widget->option_count; i++) {
        if (!widget->options[i].is_disabled && strcmp(widget->options[i].name, option) == 0) {
            return true;
        }
    }
    return false;
}

const char *widget_spell_number(double number, char text[WIDGET_NUMBER_BYTES])
{
    // Adding zero turns the -0 that a small negative number rounds to into 0.
    double rounded = fabs(number) < 1e13 ? round(number * 100) / 100 + 0.0 : number;
    snprintf(text, WIDGET_NUMBER_BYTES, "%.15g", rounded);
    return text;
}
