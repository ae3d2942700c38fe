// Barking and hurdles.

#include "unit/world/rig.h"

#include "base/memory.h"

static const char SCENE[] =
    "world: {size: [20000, 20000]}\nactors:\n"
    "- {at: [5000, 5000], player_start: {spread: 0}}\n"
    "- {name: ewe, at: [5000, 7000], flock: {}}\n"
    "- {at: [8000, 5000], pen: {half_width: 1000, half_height: 1000, gate: left, gate_width: 400}}";

// The hurdle, or NO_ACTOR if the player was told why not.
static ActorId place(Rig *rig, PlayerId player, Vec2 at)
{
    rig_call_with_pose(rig, player, view_find_player(rig->view, player)->herder, "place", at, 90);
    if (rig->view->calls.count > 0) {
        assert_string_equal(rig->view->calls.items[0].call.name, "denied");
        assert_true(rig->view->calls.items[0].to_owner);
        return NO_ACTOR;
    }
    assert_int_equal(rig->log.items[rig->log.count - 1].type, EVENT_SPAWN);
    return rig->log.items[rig->log.count - 1].actor;
}

static void bark_reaches_past_a_herder_and_has_a_cool_down(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    ActorId herder = rig_join(&rig, 1, NULL, false);
    rig_run(&rig, 30);
    assert_near(rig_position(&rig, "ewe").y, 7000, 0);
    uint32_t heard = 0;
    for (int tick = 0; tick < 91; tick++) {
        rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = herder, .name = "bark"}});
        assert_int_equal(rig.view->calls.count, 1);
        ViewCall answer = rig.view->calls.items[0];
        assert_string_equal(answer.call.name, answer.to_owner ? "denied" : "bark");
        heard += !answer.to_owner;
    }
    assert_int_equal(heard, 2);
    assert_true(rig_position(&rig, "ewe").y > 7100);
    rig_close(&rig);
}

static void hurdles_are_few_near_and_short_lived(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_join(&rig, 1, NULL, false);
    assert_int_equal(place(&rig, 1, (Vec2){3499, 5000}), NO_ACTOR);
    ActorId first = place(&rig, 1, (Vec2){3500, 5000});
    ActorId second = place(&rig, 1, (Vec2){4000, 5000});
    assert_int_not_equal(place(&rig, 1, (Vec2){4000, 5400}), NO_ACTOR);
    assert_int_equal(place(&rig, 1, (Vec2){4500, 5000}), NO_ACTOR);
    rig_save_and_restore(&rig);
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = second, .name = "remove"}});
    assert_int_not_equal(place(&rig, 1, (Vec2){4500, 5000}), NO_ACTOR);

    rig_input(&rig, (Input){INPUT_STEER, 1, .steer = {-STEER_FULL, 0}});
    rig_run(&rig, 29 * TICKS_PER_SECOND);
    ActorId herder = view_find_player(rig.view, 1)->herder;
    assert_near(rig.view->motions.items[id_slot(herder)].position.x, 4500 + 15 + 50, 1);
    assert_true(view_has_actor(rig.view, first));
    rig_run(&rig, TICKS_PER_SECOND);
    assert_false(view_has_actor(rig.view, first));
    rig_close(&rig);
}

static void hurdle_keeps_clear_of_gates_and_of_other_players_hurdles(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_join(&rig, 1, NULL, false);
    rig_join(&rig, 2, NULL, false);
    assert_int_equal(place(&rig, 1, (Vec2){6100, 5000}), NO_ACTOR);
    ActorId hurdle = place(&rig, 1, (Vec2){5500, 5000});
    assert_int_equal(place(&rig, 2, (Vec2){5500, 5500}), NO_ACTOR);

    rig_call_with_pose(&rig, 1, hurdle, "drag", (Vec2){7000, 5000}, 0);
    rig_run(&rig, 60);
    assert_in_range(rig.view->motions.items[id_slot(hurdle)].position.x, 5900,
                    7000 - 200 - 600 - 215);
    assert_near(rig.view->headings.items[id_slot(hurdle)], 0, 0);
    rig_close(&rig);
}

// Runs for two seconds, and returns the last reason that a player was given.
static const char *drag_to(Rig *rig, ActorId hurdle, Vec2 to, double heading)
{
    const char *reason = "";
    rig_call_with_pose(rig, 1, hurdle, "drag", to, heading);
    for (int tick = 0; tick < 2 * TICKS_PER_SECOND; tick++, rig_run(rig, 1)) {
        if (rig->view->calls.count > 0) {
            reason = arena_copy_text(&rig->arena, rig->view->calls.items[0].call.arguments[0].text);
        }
    }
    return reason;
}

static void hurdle_is_neither_placed_nor_dragged_onto_another(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_join(&rig, 1, NULL, false);
    place(&rig, 1, (Vec2){4000, 5000});
    assert_int_equal(place(&rig, 1, (Vec2){4000, 5000}), NO_ACTOR);
    assert_int_equal(place(&rig, 1, (Vec2){4030, 5030}), NO_ACTOR);
    ActorId second = place(&rig, 1, (Vec2){4500, 5000});
    assert_contains(drag_to(&rig, second, (Vec2){4000, 5000}, 90), "a hurdle there already");
    assert_near(rig.view->motions.items[id_slot(second)].position.x, 4050, 0);
    assert_string_equal(drag_to(&rig, second, (Vec2){4500, 5000}, 90), "");
    rig_close(&rig);
}

static void drag_toward_a_gate_says_why_it_stops(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_join(&rig, 1, NULL, false);
    ActorId hurdle = place(&rig, 1, (Vec2){5500, 5000});
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_contains(drag_to(&rig, hurdle, (Vec2){6400, 5000}, 90), "too close to a gate");
    }
    rig_close(&rig);
}

static void far_hurdle_turns_where_it_stands(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_join(&rig, 1, NULL, false);
    ActorId hurdle = place(&rig, 1, (Vec2){4000, 5000});
    rig_input(&rig, (Input){INPUT_STEER, 1, .steer = {0, -STEER_FULL}});
    rig_run(&rig, 4 * TICKS_PER_SECOND);
    assert_string_equal(drag_to(&rig, hurdle, (Vec2){4007, 4993}, 45), "");
    assert_true(vec2_equal(rig.view->motions.items[id_slot(hurdle)].position, (Vec2){4000, 5000}));
    assert_near(rig.view->headings.items[id_slot(hurdle)], 45, 0);
    rig_close(&rig);
}

static void absurd_drags_gain_no_speed_and_no_reach(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_join(&rig, 1, NULL, false);
    rig_join(&rig, 2, NULL, false);
    ActorId hurdle = place(&rig, 1, (Vec2){4000, 5000});
    const float absurd[] = {NAN, INFINITY, 1e30f};
    for (size_t i = 0; i < COUNT_OF(absurd); i++) {
        rig_call_with_pose(&rig, 1, hurdle, "drag", (Vec2){absurd[i], 5000}, 0);
    }
    rig_call_with_pose(&rig, 2, hurdle, "drag", (Vec2){4500, 5000}, 0);
    assert_near(rig.view->motions.items[id_slot(hurdle)].position.x, 4000, 0);
    rig_call_with_pose(&rig, 1, hurdle, "drag", (Vec2){-900000, 5000}, 0);
    assert_near(rig.view->motions.items[id_slot(hurdle)].position.x, 3950, 0.01);
    rig_run(&rig, 60);
    assert_near(rig.view->motions.items[id_slot(hurdle)].position.x, 3500, 0.01);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bark_reaches_past_a_herder_and_has_a_cool_down),
        cmocka_unit_test(hurdles_are_few_near_and_short_lived),
        cmocka_unit_test(hurdle_keeps_clear_of_gates_and_of_other_players_hurdles),
        cmocka_unit_test(hurdle_is_neither_placed_nor_dragged_onto_another),
        cmocka_unit_test(drag_toward_a_gate_says_why_it_stops),
        cmocka_unit_test(far_hurdle_turns_where_it_stands),
        cmocka_unit_test(absurd_drags_gain_no_speed_and_no_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
