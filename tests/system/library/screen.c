// Prints the controls, presses the first button, and prints the widgets that brings. Then it
// chooses from the menu, and ends once the menu has gone.

#include <drover.h>
#include <stdio.h>

static void print_widget(const DroverClient *client, size_t index, const DroverWidget *widget)
{
    printf("%s %s %s '%s' '%s' %g/%g", widget->id, widget->type, widget->at, widget->label,
           widget->text, widget->value, widget->max);
    for (size_t i = 0; widget->headings && i < widget->column_count; i++) {
        printf(" [%s]", widget->headings[i]);
    }
    for (size_t i = 0; i < widget->row_count * widget->column_count; i++) {
        printf(" %s", widget->cells[i]);
    }
    DroverMenuOption option;
    for (size_t i = 0; drover_get_menu_option(client, index, i, &option, sizeof option); i++) {
        printf(" %s=%s%s", option.name, option.label, option.disabled ? "(off)" : "");
    }
    puts("");
}

static void wait_for_widgets(DroverClient *client, bool wanted)
{
    DroverWidget widget;
    while (drover_update(client, 0.05) != DROVER_ENDED &&
           drover_get_widget(client, 0, &widget, sizeof widget) != wanted) {
    }
}

int main(int argc, char **argv)
{
    DroverClient *client = drover_connect(argv[argc - 1], NULL, 0);
    while (!drover_press(client, "open") && drover_update(client, 0.05) != DROVER_ENDED) {
    }
    DroverControls controls;
    DroverButton button;
    drover_get_controls(client, &controls, sizeof controls);
    printf("%d %d %u\n", controls.bark, controls.use, controls.hurdles);
    for (size_t i = 0; drover_get_button(client, i, &button, sizeof button); i++) {
        printf("%s %s %s %u\n", button.name, button.label, button.key, button.pad);
    }
    wait_for_widgets(client, true);
    DroverWidget widget;
    for (size_t i = 0; drover_get_widget(client, i, &widget, sizeof widget); i++) {
        print_widget(client, i, &widget);
    }
    bool is_wrong = drover_press(client, "cheat") || drover_press(client, NULL) ||
                    drover_choose(client, "c", "crown") || drover_choose(client, "a", "hat") ||
                    !drover_choose(client, "c", "hat");
    wait_for_widgets(client, false);
    is_wrong |= drover_end_reason(client) != NULL;
    drover_close(client);
    return is_wrong;
}
