// The list of controls follows the scene.

#include "unit/testing.h"

#include "base/arena.h"
#include "view/hud/help.h"

static const char *spell_for(Arena *arena, Help help, const GameControls *controls, bool drives)
{
    HelpEntry entries[HELP_ENTRIES];
    const char *text = "";
    for (size_t i = 0, count = help_list(help, true, controls, drives, entries); i < count; i++) {
        text = arena_format(arena, "%s[%s] %s\n", text, entries[i].control, entries[i].effect);
    }
    return text;
}

static const char *spell(Arena *arena, Help help, const GameControls *controls)
{
    return spell_for(arena, help, controls, false);
}

static void a_driver_is_told_how_to_drive_and_not_how_to_run(void **state)
{
    (void)state;
    Arena arena = {0};
    for (int i = 0; i < 4; i++) {
        bool drives = i % 2;
        const char *text =
            spell_for(&arena, i < 2 ? HELP_PLAYER : HELP_GAMEPAD, &USUAL_CONTROLS, drives);
        assert_contains(text, drives ? "] drive" : "] run");
        assert_null(strstr(text, drives ? "] run" : "] drive"));
    }
    arena_free(&arena);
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
        cmocka_unit_test(a_driver_is_told_how_to_drive_and_not_how_to_run),
        cmocka_unit_test(what_is_turned_off_is_not_listed_and_buttons_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
