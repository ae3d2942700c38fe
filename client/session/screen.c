#include "session/screen.h"

static void free_widgets(Screen *screen)
{
    while (screen->widget_count > 0) {
        free(screen->widgets[--screen->widget_count]);
    }
}

void screen_clear(Screen *screen)
{
    free_widgets(screen);
    screen->controls = USUAL_CONTROLS;
}

// Each fresh widget must be used once, and each old one at most once.
static bool is_sound(const Screen *screen, const WireScreen *wire)
{
    bool is_used[SCREEN_WIDGETS + 1] = {0};
    size_t fresh_count = 0;
    for (size_t i = 0; i < wire->n_sources; i++) {
        uint32_t source = wire->sources[i];
        if (i == SCREEN_WIDGETS || source > screen->widget_count || is_used[source]) {
            return false;
        }
        is_used[source] = source > 0;
        fresh_count += source == 0;
    }
    Widget widget;
    for (size_t i = 0; i < wire->n_fresh; i++) {
        if (!codec_read_widget(wire->fresh[i], &widget)) {
            return false;
        }
    }
    return fresh_count == wire->n_fresh;
}

bool screen_apply(Screen *screen, const WireScreen *wire)
{
    if (!is_sound(screen, wire)) {
        return false;
    }
    Widget *widgets[SCREEN_WIDGETS] = {0};
    WireWidget *const *fresh = wire->fresh;
    for (size_t i = 0; i < wire->n_sources; i++) {
        if (wire->sources[i] == 0) {
            Widget widget;
            codec_read_widget(*fresh++, &widget);
            widgets[i] = widget_copy(&widget);
        } else {
            widgets[i] = screen->widgets[wire->sources[i] - 1];
            screen->widgets[wire->sources[i] - 1] = NULL;
        }
    }
    free_widgets(screen);
    memcpy(screen->widgets, widgets, sizeof widgets);
    screen->widget_count = (uint32_t)wire->n_sources;
    return true;
}

const Widget *screen_find(const Screen *screen, const char *id)
{
    for (uint32_t i = 0; i < screen->widget_count; i++) {
        if (strcmp(screen->widgets[i]->id, id) == 0) {
            return screen->widgets[i];
        }
    }
    return NULL;
}
