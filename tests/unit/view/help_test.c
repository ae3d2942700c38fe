// The list of controls follows the scene.

#include "unit/testing.h"

#include "base/arena.h"
#include "view/hud/help.h"

static const char *spell(Arena *arena, Help help, const GameControls *controls)
{
    HelpEntry entries[HELP_ENTRIES];
    const char *text = "";
    for (size_t i = 0, count = help_list(help, true, controls, entries); i < count; i++) {
        text = arena_format(arena, "%s[%s] %s\n", text, entries[i].control, entries[i].effect);
    }
    return text;
}

static void what_is_turned_off_is_not_listed_and_buttons_are(void **state)
{
    (void)state;
    Arena arena = {0};
    GameControls own = {.button_count = 1, .buttons = {{"horn", "Sound the horn", "H", PAD_A}}};
    static const char *const USUAL[] = {"bark", "hurdle", "] use"};
    for (int i = 0; i < 6; i++) {
        Help help = i < 3 ? HELP_PLAYER : HELP_GAMEPAD;
        assert_contains(spell(&arena, help, &USUAL_CONTROLS), USUAL[i % 3]);
        assert_null(strstr(spell(&arena, help, &own), USUAL[i % 3]));
    }
    assert_contains(spell(&arena, HELP_GAMEPAD, &own), "[A] Sound the horn");
    assert_contains(spell(&arena, HELP_PLAYER, &own), "[H] Sound the horn");
    assert_contains(spell(&arena, HELP_PLAYER, &own), "[F1] show");
    assert_null(strstr(spell(&arena, HELP_PLAYER, &own), "[H] show"));
    assert_null(strstr(spell(&arena, HELP_SPECTATOR, &own), "horn"));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_turned_off_is_not_listed_and_buttons_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
