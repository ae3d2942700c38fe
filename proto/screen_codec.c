#include "proto/screen_codec.h"

#include "base/text.h"

WireControls *codec_write_controls(const GameControls *controls, Arena *arena)
{
    WireControls *wire = ARENA_NEW(arena, WireControls, 1);
    drover__v1__controls__init(wire);
    wire->bark = controls->can_bark;
    wire->use = controls->can_use;
    wire->hurdles = controls->hurdles;
    wire->n_buttons = controls->button_count;
    wire->buttons = ARENA_NEW(arena, Drover__V1__Button *, wire->n_buttons);
    for (size_t i = 0; i < wire->n_buttons; i++) {
        const Button *button = &controls->buttons[i];
        Drover__V1__Button *written = wire->buttons[i] = ARENA_NEW(arena, Drover__V1__Button, 1);
        drover__v1__button__init(written);
        written->name = (char *)button->name;
        written->label = (char *)button->label;
        written->key = (char *)button->key;
        written->pad = button->pad;
    }
    return wire;
}

bool codec_read_controls(const WireControls *wire, GameControls *controls)
{
    *controls = USUAL_CONTROLS;
    if (!wire) {
        return true;
    }
    *controls = (GameControls){true, wire->bark, wire->use, .hurdles = wire->hurdles};
    for (size_t i = 0; i < wire->n_buttons; i++) {
        const Drover__V1__Button *written = wire->buttons[i];
        if (i == LIMIT_BUTTONS || !written->name[0] ||
            !text_is_utf8_within(written->name, LIMIT_NAME_BYTES) ||
            !text_is_utf8_within(written->label, LIMIT_NAME_BYTES) ||
            !controls_is_key(written->key) || written->pad >= PAD_BUTTON_COUNT) {
            return false;
        }
        Button *button = &controls->buttons[controls->button_count++];
        text_copy(button->name, sizeof button->name, written->name);
        text_copy(button->label, sizeof button->label, written->label);
        text_copy(button->key, sizeof button->key, written->key);
        button->pad = written->pad;
    }
    return true;
}

WireWidget *codec_write_widget(const Widget *widget, Arena *arena)
{
    WireWidget *wire = ARENA_NEW(arena, WireWidget, 1);
    drover__v1__widget__init(wire);
    wire->id = (char *)widget->id;
    wire->type = (Drover__V1__WidgetType)widget->type;
    wire->place = (Drover__V1__WidgetPlace)widget->place;
    wire->colour = widget->colour;
    wire->label = (char *)widget->label;
    wire->text = (char *)widget->text;
    wire->value = widget->value;
    wire->max = widget->max;
    wire->columns = widget->columns;
    wire->n_cells = widget->cell_count;
    wire->cells = (char **)widget->cells;
    wire->headed = widget->is_headed;
    wire->n_options = widget->option_count;
    wire->options = ARENA_NEW(arena, Drover__V1__MenuOption *, wire->n_options);
    for (size_t i = 0; i < wire->n_options; i++) {
        Drover__V1__MenuOption *option = ARENA_NEW(arena, Drover__V1__MenuOption, 1);
        drover__v1__menu_option__init(option);
        option->name = (char *)widget->options[i].name;
        option->label = (char *)widget->options[i].label;
        option->disabled = widget->options[i].is_disabled;
        wire->options[i] = option;
    }
    return wire;
}

bool codec_read_widget(const WireWidget *wire, Widget *widget)
{
    if (wire->n_cells > WIDGET_CELLS || wire->n_options > LIMIT_MENU_OPTIONS) {
        return false;
    }
    // A type or a place that a later version has added counts as the first.
    *widget = (Widget){
        .type = (uint32_t)wire->type < WIDGET_TYPE_COUNT ? (WidgetType)wire->type : WIDGET_TEXT,
        .place = (uint32_t)wire->place < WIDGET_PLACE_COUNT ? (WidgetPlace)wire->place : PLACE_LEFT,
        .colour = wire->colour,
        .id = wire->id,
        .label = wire->label,
        .text = wire->text,
        .value = wire->value,
        .max = wire->max,
        .columns = wire->columns,
        .cell_count = (uint32_t)wire->n_cells,
        .is_headed = wire->headed,
        .option_count = (uint32_t)wire->n_options,
    };
    for (size_t i = 0; i < wire->n_cells; i++) {
        widget->cells[i] = wire->cells[i];
    }
    for (size_t i = 0; i < wire->n_options; i++) {
        const Drover__V1__MenuOption *option = wire->options[i];
        widget->options[i] = (MenuOption){option->name, option->label, option->disabled};
    }
    return widget_is_sound(widget);
}
