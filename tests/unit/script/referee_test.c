// The referee: what outlasts a round, and what it decides.

#include "unit/script/scripted.h"

static Rig open_game(const char *game, const char *actors, const char *script)
{
    Arena arena = {0};
    Rig rig = rig_open(arena_format(&arena,
                                    "world: {size: [9000, 9000]}\n"
                                    "game: {script: game.lua, %s}\nactors: [%s]\n",
                                    game, actors),
                       "game.lua", script, "spy.lua",
                       "return {begin_play = function() print(world.referee().wins) end}", NULL);
    arena_free(&arena);
    return rig;
}

static void assert_printed(Rig *rig, const char *expected)
{
    scripted_assert_clean(rig);
    assert_string_equal(rig_texts(rig, EVENT_PRINT, NULL), expected);
}

static void its_self_and_timers_outlast_rounds_but_not_the_scene(void **state)
{
    (void)state;
    Rig rig =
        open_game("round_seconds: 1", "{script: spy.lua}",
                  "local NAMES = {'first'}\n"
                  "return {begin_play = function(self) print('begin')\n"
                  "  self.wins, self.names = 0, NAMES self:after(3, 'late', {7}) end,\n"
                  "round_end = function(self) self.wins = self.wins + 1\n"
                  "  world.set_clock(1) end,\n"
                  "late = function(self, t) print(t[1], self.names == NAMES, world.round()) end,\n"
                  "join = function() print('+') end, leave = function() print('-') end,\n"
                  "end_play = function(self, why) print(why, self.wins) end}");
    rig_join(&rig, 1, "", false);
    rig_run_beside_restored(&rig, 130);
    assert_printed(&rig, "begin 0 + - 1 + 7 true 2 playing - 2 +");
    rig.log.count = 0;
    world_replace_scene(rig.world, rig.scene);
    rig_run(&rig, 1);
    rig_shut_down(&rig);
    assert_printed(&rig, "- unloaded 2 begin 0 + - shutdown 0");
    rig_close(&rig);
}

static void it_is_not_of_the_field_and_cannot_be_destroyed(void **state)
{
    (void)state;
    Rig rig = open_game("", "{at: [1, 1]}",
                        "return {begin_play = function(self) self:after(0.1, 'look') end,\n"
                        "look = function(self) print(#world.tagged('*'), #world.near(0, 0, 99))\n"
                        "  self:destroy() world.act('stop', {tag = '*'})\n"
                        "  world.act('destroy', {tag = '*'}) self:after(0.1, 'look') end}");
    rig_run_beside_restored(&rig, 7);
    assert_printed(&rig, "1 1 0 0");
    rig_close(&rig);
}

static void what_it_does_as_an_actor_leaves_the_next_round_sound(void **state)
{
    (void)state;
    Rig rig =
        open_game("round_seconds: 0.2", "{name: ewe, at: [500, 500], flock: {}}",
                  "return {round_start = function(self) self:watch(9000) self:set_lifespan(1)\n"
                  "  if world.round() % 2 == 0 then self:attach(world.find('ewe'))\n"
                  "  else self:act('move', {to = {4000, 4000}, seconds = 5}) end\n"
                  "  self:act('set', {hidden = false, properties = {n = world.round()}})\n"
                  "  self:act('say', {text = 'late', delay = 9})\n"
                  "  self:set_owner(world.herders()[1]) end,\n"
                  "round_end = function(self) print(self:get('n'), #self:overlapping())\n"
                  "  world.set_clock(0.1) end}");
    rig_join(&rig, 1, "", false);
    rig_run_beside_restored(&rig, 49);
    assert_printed(&rig, "1 2 2 2 3 2 4 2 5 2");
    rig_close(&rig);
}

static void one_that_runs_away_is_replaced_in_the_next_round(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        Arena arena = {0};
        Rig rig = open_game("round_seconds: 0.1", "",
                            arena_format(&arena,
                                         "return {begin_play = function() print('begin') end,\n"
                                         "%s = function() while true do end end}",
                                         i ? "leave" : "round_end"));
        rig_join(&rig, 1, "", false);
        rig_run_beside_restored(&rig, 310);
        assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "begin begin");
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "switched off");
        rig_close(&rig);
        arena_free(&arena);
    }
}

static void it_sets_the_clock_before_and_during_a_round(void **state)
{
    (void)state;
    Rig rig =
        open_game("", "",
                  "return {begin_play = function() world.set_clock(2) end,\n"
                  "round_start = function(self) print(world.clock()) self:after(1, 'more') end,\n"
                  "more = function(self) world.set_clock(world.clock() + 2) end,\n"
                  "round_end = function(self, why) print(why, world.clock()) end}");
    rig_save_and_restore(&rig);
    rig_join(&rig, 1, "", false);
    rig_run_beside_restored(&rig, 130);
    assert_printed(&rig, "2.0 time 10.0");
    assert_int_equal(rig_event(&rig, EVENT_ROUND_END, NULL, 0).tick, 1 + 4 * 30);
    rig_close(&rig);

    rig = open_game(
        "round_seconds: 1", "",
        "return {round_start = function() world.set_clock(nil) print(world.clock()) end}");
    rig_join(&rig, 1, "", false);
    rig_run(&rig, 60);
    assert_printed(&rig, "nil");
    assert_int_equal(rig.view->standing.phase, ROUND_PLAYING);
    rig_close(&rig);
}

static void it_sets_the_goal_for_one_round(void **state)
{
    (void)state;
    Rig rig = open_game("",
                        "{at: [1000, 1000], pen: {half_width: 500, half_height: 500}},"
                        "{at: [1000, 1000], flock: {}}, {at: [5000, 1000], flock: {}},"
                        "{at: [8000, 8000], player_start: {}}",
                        "return {round_start = function()\n"
                        "  if world.round() == 1 then world.set_goal(1) end end,\n"
                        "round_end = function(self, why) print(why, world.goal())\n"
                        "  world.set_clock(0) end}");
    rig_join(&rig, 1, "", false);
    rig_run_beside_restored(&rig, 120);
    assert_printed(&rig, "goal 1 1 2");
    assert_int_equal(rig.view->standing.round, 2);
    assert_int_equal(rig.view->standing.goal, 2);
    rig_close(&rig);
}

static void assert_result(const Rig *rig, RoundOutcome outcome, uint32_t winner, const char *text)
{
    assert_int_equal(rig->view->standing.result.outcome, outcome);
    assert_int_equal(rig->view->standing.result.winner, winner);
    assert_string_equal(rig->view->standing.result.text, text);
}

static void it_says_who_has_won_however_the_round_ended(void **state)
{
    (void)state;
    Rig rig = open_game("round_seconds: 1, teams: [red, 'no']", "",
                        "return {round_end = function(self, why) if why == 'time' then\n"
                        "  world.act('end_round', {text = 'Too slow', won = false}) end end,\n"
                        "use = function(self, herder) herder:act('end_round', {won = true}) end}");
    rig_do(&rig, "{do: end_round, text: Too early, won: true}");
    assert_result(&rig, OUTCOME_UNSAID, 0, "");
    rig_join(&rig, 1, "no", false);
    rig_run_beside_restored(&rig, 35);
    assert_result(&rig, OUTCOME_LOST, 0, "Too slow");
    assert_int_equal(rig_count(&rig, EVENT_ROUND_END, NULL), 1);
    rig_do(&rig, "{do: end_round, won: 'no'}");
    assert_result(&rig, OUTCOME_TEAM_WON, 1, "Too slow");
    rig_do(&rig, "{do: end_round, won: true, text: All}");
    assert_result(&rig, OUTCOME_WON, 0, "All");

    rig_run(&rig, 300);
    assert_result(&rig, OUTCOME_UNSAID, 0, "");
    ActorId herder = rig_join(&rig, 2, "no", false);
    rig_input(&rig, (Input){INPUT_CALL, 2, .call = {.actor = herder, .name = "use"}});
    assert_result(&rig, OUTCOME_TEAM_WON, 1, "");
    rig_do(&rig, "{do: end_round, won: blue}");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "unknown team \"blue\"");
    rig_close(&rig);
}

static void it_names_one_player_as_the_winner(void **state)
{
    (void)state;
    Rig rig = open_game("teams: [red, blue]", "",
                        "return {use = function(self, herder)\n"
                        "  local won = herder:get('herder.team') == 1 and herder or self\n"
                        "  world.act('end_round', {won = won, delay = 0.1}) end}");
    ActorId red = rig_join(&rig, 1, "red", false), blue = rig_join(&rig, 70, "blue", false);
    rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = red, .name = "use"}});
    rig_run(&rig, 5);
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "must be a player's herder");
    assert_int_equal(rig.view->standing.phase, ROUND_PLAYING);
    rig_input(&rig, (Input){INPUT_CALL, 70, .call = {.actor = blue, .name = "use"}});
    rig_run_beside_restored(&rig, 5);
    rig_save_and_restore(&rig);
    assert_result(&rig, OUTCOME_PLAYER_WON, 70, "");
    rig_close(&rig);
}

static void it_is_told_which_scene_it_is_in(void **state)
{
    (void)state;
    Rig rig =
        rig_open("name: The moor\nworld: {size: [900, 900]}\ngame: {script: game.lua}\n",
                 "game.lua", "return {begin_play = function() print(world.scene()) end}", NULL);
    assert_printed(&rig, "The moor");
    rig_close(&rig);
}

static void a_change_of_scene_is_asked_for_in_one_view_and_survives_a_save(void **state)
{
    (void)state;
    Rig rig = open_game("", "", "return {}");
    rig_do(&rig, "{do: change_scene, scene: next.yaml}");
    assert_string_equal(rig.view->next_scene, "next.yaml");
    rig_save_and_restore(&rig);
    assert_string_equal(rig.view->next_scene, "next.yaml");
    rig_run(&rig, 1);
    assert_string_equal(rig.view->next_scene, "");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_self_and_timers_outlast_rounds_but_not_the_scene),
        cmocka_unit_test(it_is_not_of_the_field_and_cannot_be_destroyed),
        cmocka_unit_test(what_it_does_as_an_actor_leaves_the_next_round_sound),
        cmocka_unit_test(one_that_runs_away_is_replaced_in_the_next_round),
        cmocka_unit_test(it_sets_the_clock_before_and_during_a_round),
        cmocka_unit_test(it_sets_the_goal_for_one_round),
        cmocka_unit_test(it_says_who_has_won_however_the_round_ended),
        cmocka_unit_test(it_names_one_player_as_the_winner),
        cmocka_unit_test(it_is_told_which_scene_it_is_in),
        cmocka_unit_test(a_change_of_scene_is_asked_for_in_one_view_and_survives_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
