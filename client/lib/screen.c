// What the game puts on the screen: its controls and its widgets.

#include "convert.h"

// Null until the server has answered.
static const Screen *find_screen(const DroverClient *client)
{
    return session_of(client) ? session_screen(session_of(client)) : NULL;
}

static const Widget *find_widget(const DroverClient *client, size_t index)
{
    const Screen *screen = find_screen(client);
    return screen && index < screen->widget_count ? screen->widgets[index] : NULL;
}

bool drover_get_controls(const DroverClient *client, DroverControls *controls, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(controls, size));
    DroverWorld world;
    if (!drover_get_world(client, &world, sizeof world)) {
        return give_nothing(controls, size);
    }
    const GameControls *known = &find_screen(client)->controls;
    DroverControls whole = {known->can_bark, known->can_use, known->hurdles};
    convert_struct(controls, size, &whole, sizeof whole);
    return true;
}

bool drover_get_button(const DroverClient *client, size_t index, DroverButton *button, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(button, size));
    const Screen *screen = find_screen(client);
    if (!screen || index >= screen->controls.button_count) {
        return give_nothing(button, size);
    }
    const Button *known = &screen->controls.buttons[index];
    DroverButton whole = {known->name, known->label, known->key, known->pad};
    convert_struct(button, size, &whole, sizeof whole);
    return true;
}

bool drover_get_widget(const DroverClient *client, size_t index, DroverWidget *widget, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(widget, size));
    const Widget *known = find_widget(client, index);
    if (!known) {
        return give_nothing(widget, size);
    }
    size_t heading_count = known->is_headed ? known->columns : 0;
    DroverWidget whole = {
        .id = known->id,
        .type = WIDGET_TYPE_NAMES[known->type],
        .at = WIDGET_PLACE_NAMES[known->place],
        .label = known->label,
        .text = known->text,
        .colour = known->colour,
        .value = known->value,
        .max = known->max,
        .column_count = known->columns,
        .row_count = known->columns ? (known->cell_count - heading_count) / known->columns : 0,
        .headings = known->is_headed ? known->cells : NULL,
        .cells = known->cells + heading_count,
        .option_count = known->option_count,
    };
    convert_struct(widget, size, &whole, sizeof whole);
    return true;
}

bool drover_get_menu_option(const DroverClient *client, size_t widget, size_t index,
                            DroverMenuOption *option, size_t size)
{
    GUARD_OR_RETURN(client, give_nothing(option, size));
    const Widget *menu = find_widget(client, widget);
    if (!menu || index >= menu->option_count) {
        return give_nothing(option, size);
    }
    const MenuOption *known = &menu->options[index];
    DroverMenuOption whole = {known->name, known->label, known->is_disabled};
    convert_struct(option, size, &whole, sizeof whole);
    return true;
}

static bool has_joined(const DroverClient *client)
{
    return client->inner && client_state(client->inner) == CLIENT_JOINED;
}

bool drover_press(DroverClient *client, const char *button)
{
    GUARD_OR_RETURN(client, false);
    return button && has_joined(client) && session_press(session_of(client), button);
}

bool drover_choose(DroverClient *client, const char *menu, const char *option)
{
    GUARD_OR_RETURN(client, false);
    return menu && option && has_joined(client) && session_choose(session_of(client), menu, option);
}
