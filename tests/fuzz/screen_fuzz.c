// A server's message of widgets or of controls, to a client that has a few widgets already.
// Whatever is accepted must come through the codec again unchanged.

#include "fuzz/fuzz.h"
#include "session/screen.h"

static void check_widget(const Widget *widget, Arena *arena)
{
    assert(widget_is_sound(widget));
    char number[WIDGET_NUMBER_BYTES];
    assert(widget_spell_number(widget->value, number)[0]);
    Bytes first = {0}, second = {0};
    codec_pack(&codec_write_widget(widget, arena)->base, &first);
    Widget again;
    assert(codec_read_widget(
        codec_unpack(&drover__v1__widget__descriptor, first.items, first.count, arena), &again));
    codec_pack(&codec_write_widget(&again, arena)->base, &second);
    assert(first.count == second.count && memcmp(first.items, second.items, first.count) == 0);
    ARRAY_FREE(&first);
    ARRAY_FREE(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Screen screen = {0};
    while (screen.widget_count < 3) {
        screen.widgets[screen.widget_count++] =
            widget_copy(&(Widget){.id = "old", .label = "", .text = ""});
    }
    const WireServerMessage *message =
        codec_unpack(&drover__v1__server_message__descriptor, data, size, &arena);
    if (message && message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_SCREEN) {
        bool is_applied = screen_apply(&screen, message->screen);
        assert(screen.widget_count == (is_applied ? message->screen->n_sources : 3));
        screen_apply(&screen, message->screen);
    } else if (message && message->body_case == DROVER__V1__SERVER_MESSAGE__BODY_SCENE &&
               codec_read_controls(message->scene->controls, &screen.controls)) {
        GameControls again;
        assert(codec_read_controls(codec_write_controls(&screen.controls, &arena), &again));
        assert(again.button_count == screen.controls.button_count);
    }
    arena_reset(&arena); // the widgets must have borrowed nothing
    for (uint32_t i = 0; i < screen.widget_count; i++) {
        check_widget(screen.widgets[i], &arena);
    }
    screen_clear(&screen);
    arena_free(&arena);
    return 0;
}
