// Plays the built-in scene that teaches scripting.

#include "unit/script/scripted.h"

static void go_to(Rig *rig, Vec2 spot)
{
    rig_do(rig,
           arena_format(&rig->arena, "{do: move, tag: player, to: [%.0f, %.0f]}", spot.x, spot.y));
}

static Slot find_kind(const Rig *rig, const char *kind)
{
    for (Slot slot = 0; slot < rig->view->actors.count; slot++) {
        if (strcmp(rig->view->symbols.items[rig->view->actors.items[slot].kind], kind) == 0) {
            return slot;
        }
    }
    return NO_SLOT;
}

static void blue_marker_brings_lambs_that_count_their_friends(void **state)
{
    (void)state;
    Rig rig = rig_open("workshop", NULL);
    rig_join(&rig, 1, NULL, false);
    go_to(&rig, rig_position(&rig, "lamb_plate"));
    rig_run(&rig, 50);
    scripted_assert_clean(&rig);
    assert_in_range(rig.view->actors.items[rig_slot(&rig, "barn.4")].radius, 28, 40);
    assert_true(rig_property(&rig, "barn.4", "friends").number >= 2);
    rig_close(&rig);
}

static void orchard_opens_drops_apples_that_score_and_closes(void **state)
{
    (void)state;
    Rig rig = rig_open("workshop", NULL);
    ActorId herder = rig_join(&rig, 1, NULL, false);
    go_to(&rig, rig_position(&rig, "orchard_plate"));
    rig_run(&rig, 61);
    Slot apple = find_kind(&rig, "apple");
    assert_int_not_equal(apple, NO_SLOT);
    go_to(&rig, rig.view->motions.items[apple].position);
    assert_int_equal(rig.view->standing.teams[0].score, 1);
    assert_near(view_find_property(rig.view, id_slot(herder), "apples")->number, 1, 0);
    rig_run(&rig, 38 * TICKS_PER_SECOND);
    assert_int_equal(find_kind(&rig, "apple"), NO_SLOT);
    scripted_assert_clean(&rig);
    rig_close(&rig);
}

static void whistle_holds_nearby_sheep_for_three_seconds(void **state)
{
    (void)state;
    Rig rig = rig_open("workshop", NULL);
    ActorId herder = rig_join(&rig, 1, NULL, false);
    go_to(&rig, vec2_add(rig_position(&rig, "pasture.1"), (Vec2){900, 0}));
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = herder, .name = "use"}});
    Vec2 held_at = rig_position(&rig, "pasture.1");
    rig_run(&rig, 89);
    assert_true(vec2_equal(rig_position(&rig, "bell"), held_at));
    rig_run(&rig, 60);
    assert_true(vec2_distance(rig_position(&rig, "bell"), held_at) > 50);
    scripted_assert_clean(&rig);
    rig_close(&rig);
}

static void player_who_comes_late_is_shown_round_at_once(void **state)
{
    (void)state;
    Rig rig = rig_open("workshop", NULL);
    rig_join(&rig, 1, NULL, false);
    rig_run(&rig, 12 * TICKS_PER_SECOND);
    ActorId herder = rig_join(&rig, 2, NULL, false);
    assert_int_equal(rig.view->calls.count, 2);
    ViewCall first = rig.view->calls.items[0];
    assert_true(first.to_owner && first.call.actor == herder);
    assert_string_equal(first.call.name, "say");
    assert_contains(first.call.arguments[0].text, "blue marker");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blue_marker_brings_lambs_that_count_their_friends),
        cmocka_unit_test(orchard_opens_drops_apples_that_score_and_closes),
        cmocka_unit_test(whistle_holds_nearby_sheep_for_three_seconds),
        cmocka_unit_test(player_who_comes_late_is_shown_round_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
