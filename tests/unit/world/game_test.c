#include "unit/world/rig.h"

#define FIELD "world: {size: [20000, 20000]}\n"
#define PEN "{name: fold, at: [5000, 5000], pen: {half_width: 1000, half_height: 1000"

static Motion herder_motion(const Rig *rig, PlayerId player)
{
    return rig->view->motions.items[id_slot(view_find_player(rig->view, player)->herder)];
}

static void member_scores_after_one_second_in_the_pen(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n- " PEN "}}\n"
                             "- {name: in, at: [5000, 5000], flock: {}}\n"
                             "- {name: out, at: [6100, 5000], flock: {}}\n",
                       NULL);
    rig_run(&rig, 60);
    assert_int_equal(rig_count(&rig, EVENT_PENNED, NULL), 1);
    assert_int_equal(rig_event(&rig, EVENT_PENNED, "in", 0).tick, 30);
    assert_int_equal(rig_find(&rig, "in"), NO_SLOT);
    assert_int_equal(rig.view->standing.teams[0].score, 1);
    assert_int_equal(rig.view->standing.flock, 2);
    rig_close(&rig);
}

static void leaving_the_pen_starts_the_second_again(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "actors:\n- " PEN "}}\n- {name: ewe, at: [5000, 5000], flock: {}}", NULL);
    rig_run(&rig, 20);
    rig_do(&rig, "{do: move, actors: [ewe], to: [9000, 5000]}");
    rig_do(&rig, "{do: move, actors: [ewe], to: [5000, 5000]}");
    rig_run(&rig, 40);
    assert_int_equal(rig_event(&rig, EVENT_PENNED, "ewe", 0).tick, 22 + 30);
    rig_close(&rig);
}

static void fence_stops_a_herder_everywhere_but_at_the_gate(void **state)
{
    (void)state;
    const char *gates[] = {"right", "bottom", "left", "top"};
    const Vec2 sides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    Arena arena = {0};
    for (int gate = 0; gate < 4; gate++) {
        for (int side = 0; side < 4; side++) {
            Rig rig = rig_open(arena_format(&arena,
                                            FIELD "actors:\n- " PEN ", gate: %s}}\n"
                                                  "- {at: [5000, 5000], player_start: {spread: 0}}",
                                            gates[gate]),
                               NULL);
            rig_join(&rig, 1, NULL, false);
            rig_input(&rig, (Input){INPUT_STEER, 1, .steer = steer_from_vector(sides[side])});
            rig_run(&rig, 90);
            float gone = vec2_distance(herder_motion(&rig, 1).position, (Vec2){5000, 5000});
            if (side == gate) {
                assert_true(gone > 2000);
            } else {
                assert_near(gone, 1000 - 10 - 50, 1);
            }
            rig_close(&rig);
        }
    }
    arena_free(&arena);
}

static void herder_accelerates_at_2000_up_to_900(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{at: [5000, 5000], player_start: {}}]", NULL);
    rig_join(&rig, 1, NULL, false);
    rig_input(&rig, (Input){INPUT_STEER, 1, .steer = {-128, -128}});
    rig_run(&rig, 5);
    assert_near(vec2_length(herder_motion(&rig, 1).velocity), 2000 * 6 / 30.0, 0.01);
    rig_run(&rig, 30);
    assert_near(vec2_length(herder_motion(&rig, 1).velocity), 900, 0.01);
    rig_close(&rig);
}

static void round_waits_for_a_herder_ends_on_time_and_starts_afresh(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "game: {round_seconds: 2}\n"
                             "actors: [{name: ewe, at: [900, 900], flock: {cruise_speed: 99}}]",
                       NULL);
    rig_run(&rig, 99);
    assert_int_equal(rig.view->standing.phase, ROUND_WAITING);
    ActorId herder = rig_join(&rig, 7, NULL, false);
    rig_run(&rig, 60 + 300 + 1);
    assert_int_equal(rig_event(&rig, EVENT_ROUND_START, NULL, 0).tick, 100);
    assert_int_equal(rig_event(&rig, EVENT_ROUND_END, NULL, 0).tick, 160);
    assert_int_equal(rig_event(&rig, EVENT_ROUND_START, NULL, 1).tick, 461);
    assert_int_equal(rig.view->standing.round, 2);
    assert_near(rig_position(&rig, "ewe").x, 900, 1);
    assert_false(view_has_actor(rig.view, herder));
    assert_true(view_has_actor(rig.view, view_find_player(rig.view, 7)->herder));
    rig_close(&rig);
}

static void round_ends_at_its_goal_and_the_result_stands(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "game: {goal: 0.9}\nkinds: {sheep: {flock: {fear: 0}}}\nactors:\n- " PEN "}}\n"
              "- {at: [5000, 5000], spawner: {kind: sheep, count: 9, spread: 300}}\n"
              "- {name: stray, kind: sheep, at: [15000, 5000]}",
        NULL);
    rig_join(&rig, 1, NULL, false);
    assert_int_equal(rig.view->standing.goal, 9);
    rig_run(&rig, 30);
    assert_string_equal(rig_texts(&rig, EVENT_ROUND_END, NULL), "goal");
    rig_do(&rig, "{do: move, actors: [stray], to: [5000, 5000]}");
    rig_do(&rig, "{do: score, points: 5}");
    rig_run(&rig, 60);
    assert_int_equal(rig.view->standing.teams[0].score, 9);
    rig_close(&rig);
}

static void first_person_restarts_a_game_of_bots_and_the_second_does_not(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "game: {}", NULL);
    rig_join(&rig, 1, NULL, true);
    rig_join(&rig, 2, NULL, true);
    rig_run(&rig, 5);
    assert_int_equal(rig.view->standing.round, 1);
    rig_join(&rig, 3, NULL, false);
    rig_run(&rig, 5);
    assert_int_equal(rig_count(&rig, EVENT_ROUND_START, NULL), 2);
    assert_int_equal(rig.view->standing.round, 1);
    rig_join(&rig, 4, NULL, false);
    rig_run(&rig, 5);
    assert_int_equal(rig_count(&rig, EVENT_ROUND_START, NULL), 2);
    assert_int_equal(rig.view->standing.round, 1);
    assert_int_equal(rig.view->actor_count, 4);
    rig_close(&rig);
}

static void teams_have_their_own_starts_pens_and_scores(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "game: {teams: [red, blue]}\nactors:\n- " PEN ", team: blue}}\n"
                       "- {at: [15000, 15000], pen: {half_width: 99, half_height: 99, team: red}}\n"
                       "- {at: [5000, 5000], flock: {}}\n- {at: [9000, 5000], flock: {}}\n"
                       "- {at: [100, 100], player_start: {team: red, spread: 0}}\n"
                       "- {at: [19000, 100], player_start: {team: blue, spread: 0}}\n"
                       "- {at: [9000, 9000], player_start: {}}",
                 NULL);
    const char *wishes[] = {"blue", "blue", NULL, "no such team", NULL};
    const uint32_t teams[] = {1, 1, 0, 0, 0};
    for (PlayerId player = 1; player <= 5; player++) {
        rig_join(&rig, player, wishes[player - 1], false);
        assert_int_equal(view_find_player(rig.view, player)->team, teams[player - 1]);
        assert_near(herder_motion(&rig, player).position.x, teams[player - 1] ? 19000 : 100, 0);
    }
    rig_do(&rig, "{do: score, team: red, points: -3}");
    rig_run(&rig, 30);
    assert_int_equal(rig.view->standing.teams[0].score, -3);
    assert_int_equal(rig.view->standing.teams[1].score, 1);
    rig_do(&rig, "end_round");
    assert_int_equal(rig.view->standing.phase, ROUND_OVER);
    rig_close(&rig);
}

static void herder_goes_with_its_player_and_comes_back_if_destroyed(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {herder: {tags: [dog]}}", NULL);
    rig_join(&rig, 1, NULL, false);
    rig_join(&rig, 2, NULL, false);
    rig_do(&rig, "{do: destroy, tag: dog}");
    assert_int_equal(view_find_player(rig.view, 2)->herder, NO_ACTOR);
    rig_run(&rig, 60);
    assert_int_equal(rig.view->actor_count, 2);
    rig_input(&rig, (Input){.type = INPUT_LEAVE, .player = 1});
    rig_run(&rig, 90);
    assert_int_equal(rig.view->actor_count, 1);
    assert_null(view_find_player(rig.view, 1));
    assert_int_equal(view_detail(rig.view, id_slot(view_find_player(rig.view, 2)->herder))->owner,
                     2);
    rig_close(&rig);
}

static void replaced_scene_keeps_the_players(void **state)
{
    (void)state;
    Rig rig = rig_open("meadow", NULL);
    Rig other = rig_open("world: {size: [900, 800]}\nactors: [{name: post, at: [1, 2]}]", NULL);
    rig_join(&rig, 1, NULL, false);
    uint32_t serial = rig.view->scene_serial;
    world_replace_scene(rig.world, other.scene);
    rig_run(&rig, 1);
    assert_int_not_equal(rig.view->scene_serial, serial);
    assert_int_equal(rig.view->actor_count, 2);
    assert_true(box_contains((Box){{50, 50}, {850, 750}}, herder_motion(&rig, 1).position));
    rig_close(&rig);
    rig_close(&other);
}

static void players_keep_a_team_of_the_same_name_and_the_rest_even_the_teams_out(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [9000, 9000]}\ngame: {}", NULL);
    Rig rivals = rig_open("world: {size: [9000, 9000]}\ngame: {teams: [a, b]}", NULL);
    Rig others = rig_open("world: {size: [9000, 9000]}\ngame: {teams: [b, c]}", NULL);
    for (PlayerId player = 1; player <= 4; player++) {
        rig_join(&rig, player, NULL, false);
    }
    const Scene *scenes[] = {rivals.scene, others.scene};
    const uint32_t teams[][4] = {{0, 1, 0, 1}, {1, 0, 1, 0}};
    for (int i = 0; i < 2; i++) {
        world_replace_scene(rig.world, scenes[i]);
        rig_run(&rig, 1);
        for (PlayerId player = 1; player <= 4; player++) {
            assert_int_equal(view_find_player(rig.view, player)->team, teams[i][player - 1]);
        }
    }
    rig_close(&rig);
    rig_close(&rivals);
    rig_close(&others);
}

static void a_change_of_team_gives_one_new_herder_at_that_teams_start(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "game: {teams: [red, blue]}\nactors:\n"
                             "- {at: [100, 100], player_start: {team: red, spread: 0}}\n"
                             "- {at: [19000, 100], player_start: {team: blue, spread: 0}}\n",
                       NULL);
    ActorId first = rig_join(&rig, 1, "red", false);
    uint32_t actor_count = rig.view->actor_count;
    rig_input(&rig, (Input){INPUT_TEAM, 1, .text = "red"});
    rig_input(&rig, (Input){INPUT_TEAM, 1, .text = "green"});
    rig_input(&rig, (Input){INPUT_TEAM, 2, .text = "blue"});
    assert_int_equal(view_find_player(rig.view, 1)->herder, first);

    rig_input(&rig, (Input){INPUT_TEAM, 1, .text = "blue"});
    ActorId second = view_find_player(rig.view, 1)->herder;
    assert_false(view_has_actor(rig.view, first));
    assert_int_equal(view_find_player(rig.view, 1)->team, 1);
    assert_near(herder_motion(&rig, 1).position.x, 19000, 0);
    rig_run(&rig, 3 * TICKS_PER_SECOND);
    assert_int_equal(view_find_player(rig.view, 1)->herder, second);
    assert_int_equal(rig.view->actor_count, actor_count);
    assert_int_equal(rig.view->standing.round, 1);
    rig_close(&rig);
}

static void players_whose_team_an_edit_took_away_are_dealt_to_the_others(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [9000, 9000]}\ngame: {teams: [a, b, c]}", NULL);
    Rig edited = rig_open("world: {size: [9000, 9000]}\ngame: {teams: [a, b]}", NULL);
    rig_join(&rig, 1, "c", false);
    rig_join(&rig, 2, "c", false);
    world_replace_scene(rig.world, edited.scene);
    rig_run(&rig, 1);
    assert_int_equal(view_find_player(rig.view, 1)->team, 0);
    assert_int_equal(view_find_player(rig.view, 2)->team, 1);
    rig_close(&rig);
    rig_close(&edited);
}

static void second_join_of_one_player_changes_nothing(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [9000, 9000]}", NULL);
    ActorId herder = rig_join(&rig, 1, NULL, false);
    assert_int_equal(rig_join(&rig, 1, NULL, false), herder);
    assert_int_equal(rig.view->actor_count, 1);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(member_scores_after_one_second_in_the_pen),
        cmocka_unit_test(leaving_the_pen_starts_the_second_again),
        cmocka_unit_test(fence_stops_a_herder_everywhere_but_at_the_gate),
        cmocka_unit_test(herder_accelerates_at_2000_up_to_900),
        cmocka_unit_test(round_waits_for_a_herder_ends_on_time_and_starts_afresh),
        cmocka_unit_test(round_ends_at_its_goal_and_the_result_stands),
        cmocka_unit_test(first_person_restarts_a_game_of_bots_and_the_second_does_not),
        cmocka_unit_test(teams_have_their_own_starts_pens_and_scores),
        cmocka_unit_test(herder_goes_with_its_player_and_comes_back_if_destroyed),
        cmocka_unit_test(replaced_scene_keeps_the_players),
        cmocka_unit_test(players_keep_a_team_of_the_same_name_and_the_rest_even_the_teams_out),
        cmocka_unit_test(a_change_of_team_gives_one_new_herder_at_that_teams_start),
        cmocka_unit_test(players_whose_team_an_edit_took_away_are_dealt_to_the_others),
        cmocka_unit_test(second_join_of_one_player_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
