#include "unit/memory_cap.h"
#include "unit/world/rig.h"

#include "world/actor/details.h"

#define FIELD "world: {size: [20000, 20000]}\n"

static void each_delay_counts_from_the_end_of_the_action_before(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n- {name: a, at: [1, 1]}\n- {name: b, at: [1, 1]}\n"
                             "- at: [1, 1]\n  trigger:\n    after: 1\n    tasks:\n"
                             "    - {do: destroy, actors: [a], delay: 1}\n"
                             "    - {do: wait, seconds: 2, delay: 0.5}\n"
                             "    - {do: destroy, actors: [b], delay: 0.1}\n",
                       NULL);
    rig_run(&rig, 70);
    rig_save_and_restore(&rig);
    rig_run(&rig, 100);
    assert_int_equal(rig_event(&rig, EVENT_DESPAWN, "a", 0).tick, 60);
    assert_int_equal(rig_event(&rig, EVENT_DESPAWN, "b", 0).tick, 60 + 15 + 60 + 3);
    rig_close(&rig);
}

static void delayed_action_from_outside_survives_a_restore(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{name: a, at: [1, 1]}]", NULL);
    rig_do(&rig,
           "{\"do\": \"set\", \"actors\": [\"a\"], \"delay\": 1, \"properties\": {\"n\": \"7\"}}");
    rig_run(&rig, 29);
    rig_save_and_restore(&rig);
    assert_null(view_find_property(rig.view, rig_slot(&rig, "a"), "n"));
    rig_run(&rig, 1);
    assert_string_equal(rig_property(&rig, "a", "n").text, "7");
    rig_close(&rig);
}

static void action_finds_actors_by_name_tag_and_spawner_each_once(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "kinds: {seed: {tags: [x], trigger: {}}}\nactors:\n"
              "- {name: pod, at: [1, 1], spawner: {kind: seed, count: 3}}\n"
              "- {name: a, kind: seed, at: [1, 1]}\n- {name: b, at: [1, 1], trigger: {}}\n",
        NULL);
    rig_do(&rig, "{do: fire, actors: [pod.2, a], tag: x, spawned_by: pod}");
    assert_int_equal(rig_count(&rig, EVENT_FIRE, NULL), 4);
    rig_do(&rig, "{do: set, actors: [pod.1, b], tags: [y]}");
    rig_do(&rig, "{do: destroy, tag: x}");
    assert_int_equal(rig.view->actor_count, 3);
    rig_do(&rig, "{do: destroy, tag: y, actors: [pod.3]}");
    assert_int_equal(rig.view->actor_count, 1);
    assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), 0);
    rig_close(&rig);
}

static void glide_is_even_and_ends_at_rest_on_the_spot(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors: [{name: a, at: [100, 100], heading: 170}]", NULL);
    rig_do(&rig, "{do: move, actors: [a], to: [700, 100], heading: -170, seconds: 2}");
    rig_run(&rig, 15);
    Slot slot = rig_slot(&rig, "a");
    assert_near(rig.view->motions.items[slot].position.x, 250, 0.001);
    assert_near(rig.view->motions.items[slot].velocity.x, 300, 0.001);
    assert_near(rig.view->headings.items[slot], 175, 0.001);
    rig_run(&rig, 45);
    assert_near(rig.view->motions.items[slot].position.x, 700, 0);
    assert_near(rig.view->motions.items[slot].velocity.x, 0, 0);
    assert_near(rig.view->headings.items[slot], -170, 0.001);
    rig_close(&rig);
}

static void property_keeps_its_type_and_its_limits(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "actors: [{name: a, at: [1, 1], properties: {hp: 3, word: hay}}]", NULL);
    rig_do(&rig, "{do: set, actors: [a], properties: {hp: true, word: straw}}");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "\"hp\" is a number");
    assert_near(rig_property(&rig, "a", "hp").number, 3, 0);
    assert_string_equal(rig_property(&rig, "a", "word").text, "straw");

    Slot slot = rig_slot(&rig, "a");
    Error error;
    assert_false(property_set(rig.world, slot, "hp", value_number(NAN), &error));
    assert_false(property_set(rig.world, slot, "word", value_text("\xFF"), &error));
    assert_false(property_set(rig.world, slot, "pen.gate", value_text("top"), &error));
    for (int i = 2; i <= LIMIT_PROPERTIES; i++) {
        const char *name = arena_format(&rig.arena, "p%d", i);
        assert_int_equal(property_set(rig.world, slot, name, value_text(name), &error),
                         i < LIMIT_PROPERTIES);
    }
    assert_contains(error.message, "at most 64");
    rig_run(&rig, 1);
    assert_string_equal(rig_property(&rig, "a", "p63").text, "p63");
    rig_close(&rig);
}

static void trigger_fires_for_tagged_bodies_up_to_its_limit(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors:\n"
              "- {name: ewe, at: [1000, 1000], tags: [woolly], flock: {}}\n"
              "- {name: goat, at: [3000, 1000], flock: {}}\n"
              "- {name: post, at: [9000, 9000], tags: [woolly]}\n"
              "- name: bar\n  at: [9000, 9000]\n  heading: 90\n"
              "  trigger: {half_width: 2000, half_height: 100, tag: woolly, max_fires: 1,\n"
              "            tasks: [{do: set, properties: {seen: true}}]}\n",
        NULL);
    rig_do(&rig, "{do: move, actors: [goat], to: [9000, 7500]}");
    rig_do(&rig, "{do: move, actors: [ewe], to: [10500, 9000]}");
    assert_int_equal(rig_count(&rig, EVENT_OVERLAP_BEGIN, NULL), 0);
    for (int visit = 0; visit < 2; visit++) {
        rig_do(&rig, "{do: move, actors: [ewe], to: [9000, 10500]}");
        rig_do(&rig, "{do: move, actors: [ewe], to: [9000, 11001]}");
    }
    assert_string_equal(rig_texts(&rig, EVENT_OVERLAP_BEGIN, "bar"), "ewe ewe");
    assert_string_equal(rig_texts(&rig, EVENT_OVERLAP_END, "bar"), "ewe ewe");
    assert_string_equal(rig_texts(&rig, EVENT_FIRE, "bar"), "ewe");
    assert_true(rig_property(&rig, "ewe", "seen").boolean);
    rig_close(&rig);
}

static void overlap_on_load_is_quiet_only_if_the_loaded_one_says_so(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors:\n"
              "- {name: old_ewe, at: [5000, 5000], flock: {}, overlaps_on_load: false}\n"
              "- {name: old_zone, at: [5000, 5000], trigger: {radius: 3000}}\n"
              "sections:\n  more:\n"
              "  - {name: loud_zone, at: [5000, 5000], trigger: {radius: 500}}\n"
              "  - {name: quiet_zone, at: [5000, 5000], trigger: {radius: 500}, overlaps_on_load: "
              "false}\n"
              "  - {name: loud_ewe, at: [3000, 5000], flock: {}}\n"
              "  - {name: quiet_ewe, at: [7000, 5000], flock: {}, overlaps_on_load: false}\n",
        NULL);
    rig_do(&rig, "{do: load, section: more}");
    assert_string_equal(rig_texts(&rig, EVENT_OVERLAP_BEGIN, "old_zone"), "loud_ewe");
    assert_string_equal(rig_texts(&rig, EVENT_OVERLAP_BEGIN, "loud_zone"), "old_ewe");
    assert_string_equal(rig_texts(&rig, EVENT_OVERLAP_BEGIN, "quiet_zone"), "");
    rig_do(&rig, "{do: move, actors: [old_ewe], to: [15000, 5000]}");
    assert_string_equal(rig_texts(&rig, EVENT_OVERLAP_END, NULL), "old_ewe old_ewe old_ewe");
    rig_close(&rig);
}

static void triggers_that_fire_each_other_cannot_hang_a_tick(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD
        "actors:\n"
        "- {name: a, at: [1, 1], trigger: {after: 0, tasks: [&b {do: fire, actors: [a, b]}, *b]}}\n"
        "- {name: b, at: [1, 1], trigger: {tasks: [*b, *b]}}\n",
        NULL);
    rig_run(&rig, 30);
    assert_in_range(rig_count(&rig, EVENT_FIRE, "a"), 31, 31 * 65);
    assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), 2);
    rig_close(&rig);
}

static void burst_of_fires_is_spread_over_ticks_and_none_is_lost(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "kinds: {fuse: {trigger: {after: 0, tasks: [{do: fire, actors: [counter]}]}}}\n"
              "actors:\n- {name: counter, at: [1, 1], trigger: {tasks: [{do: score, points: 1}]}}\n"
              "- {at: [1, 1], spawner: {kind: fuse, count: 500}}\n",
        NULL);
    rig_run(&rig, 10);
    assert_int_equal(rig.view->standing.teams[0].score, 500);
    rig_close(&rig);
}

static void trigger_answers_64_fires_in_a_tick_and_keeps_1024_more(void **state)
{
    (void)state;
    static const struct {
        int fires, answered;
    } CASES[] = {{64, 64}, {65, 65}, {64 + 1024, 64 + 1024}, {64 + 1025, 64 + 1024}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Arena arena = {0};
        Rig rig = rig_open(
            arena_format(&arena,
                         FIELD "kinds: {fuse: {trigger: {tasks: [{do: fire, actors: bell}]}}}\n"
                               "actors: [{name: bell, trigger: {}},\n"
                               "         {name: box, spawner: {kind: fuse, count: %d}}]",
                         CASES[i].fires),
            NULL);
        rig_do(&rig, "{do: fire, spawned_by: box}");
        assert_int_equal(rig_count(&rig, EVENT_FIRE, "bell"), 64);
        rig_run(&rig, TICKS_PER_SECOND);
        assert_int_equal(rig_count(&rig, EVENT_FIRE, "bell"), CASES[i].answered);
        assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), CASES[i].fires - CASES[i].answered);
        rig_close(&rig);
        arena_free(&arena);
    }
}

static int32_t score_of_loop(const char *tasks)
{
    Arena arena = {0};
    Rig rig = rig_open(
        arena_format(
            &arena, FIELD "actors: [{name: t, at: [1, 1], trigger: {after: 0, tasks: %s}}]", tasks),
        NULL);
    rig_run(&rig, 90);
    int32_t score = rig.view->standing.teams[0].score;
    rig_do(&rig, "{do: destroy, actors: [t]}");
    rig_run(&rig, 90);
    assert_in_range(rig.view->standing.teams[0].score, score, score + 2);
    rig_close(&rig);
    arena_free(&arena);
    return score;
}

static void loop_keeps_its_period_and_with_no_wait_goes_round_once_a_tick(void **state)
{
    (void)state;
    assert_int_equal(score_of_loop("[{do: score, points: 1}, {do: back_to, step: 1}]"), 91);
    assert_int_equal(score_of_loop("[{do: score, points: 1, delay: 1}, {do: back_to, step: 1}]"),
                     3);
    assert_int_equal(
        score_of_loop("[{do: score, points: 1}, {do: wait, seconds: 1}, {do: back_to, step: 1}]"),
        4);
    assert_int_equal(score_of_loop("[{do: score, points: 1}, {do: back_to, step: 2}]"), 1);
}

static void lists_that_would_reach_too_many_actors_in_a_tick_go_on_in_the_next(void **state)
{
    (void)state;
    // 2,500 triggers that each reach all 2,500 actors are more than one tick takes, and less than
    // two.
    Rig rig = rig_open(
        "world: {size: [5000, 5000]}\n"
        "kinds: {bell: {trigger: {after: 1, tasks: [{do: detach, spawned_by: tower}, score]}}}\n"
        "actors: [{name: tower, spawner: {kind: bell, count: 2500}}]\n",
        NULL);
    rig_run(&rig, TICKS_PER_SECOND);
    assert_int_equal(rig.view->standing.teams[0].score, 4000000 / 2500);
    rig_save_and_restore(&rig);
    rig_run(&rig, 1);
    assert_int_equal(rig.view->standing.teams[0].score, 2500);
    rig_close(&rig);
}

static void only_the_properties_that_net_names_are_for_the_owner(void **state)
{
    (void)state;
    Rig rig = rig_open(
        "world: {size: [900, 900]}\nactors:\n"
        "- {at: [1, 1], properties: {gold: 1}, net: {owner_properties: [map, gold]}, name: a}",
        NULL);
    rig_do(&rig, "{do: set, actors: [a], properties: {hat: 1, map: 1}}");
    const ViewDetail *detail = view_detail(rig.view, 0);
    assert_int_equal(detail->property_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const char *name = rig.view->symbols.items[detail->properties[i].name];
        assert_int_equal(detail->properties[i].owner_only, strcmp(name, "hat") != 0);
    }
    rig_close(&rig);
}

static void delayed_action_does_not_outlast_its_scene(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [900, 900]}", NULL);
    rig_do(&rig, "{do: score, points: 5, delay: 1}");
    world_replace_scene(rig.world, rig.scene);
    rig_run(&rig, 1);
    rig_do(&rig, "{do: score, points: 5, delay: 1}");
    rig_save_and_restore(&rig);
    rig_run(&rig, 2 * TICKS_PER_SECOND);
    assert_int_equal(rig.view->standing.teams[0].score, 5);
    rig_close(&rig);
}

static void trigger_that_is_stopped_or_gone_lets_its_time_pass(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [900, 900]}\nactors:\n"
                       "- {name: stopped, trigger: {after: 1, active: false}}\n"
                       "- {name: gone, trigger: {after: 1}, lifespan: 0.5}\n"
                       "- {name: plain, trigger: {after: 1}}",
                       NULL);
    rig_run(&rig, 2 * TICKS_PER_SECOND);
    assert_int_equal(rig_count(&rig, EVENT_FIRE, "plain"), 1);
    assert_int_equal(rig_count(&rig, EVENT_FIRE, NULL), 1);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_delay_counts_from_the_end_of_the_action_before),
        cmocka_unit_test(delayed_action_from_outside_survives_a_restore),
        cmocka_unit_test(action_finds_actors_by_name_tag_and_spawner_each_once),
        cmocka_unit_test(glide_is_even_and_ends_at_rest_on_the_spot),
        cmocka_unit_test(property_keeps_its_type_and_its_limits),
        cmocka_unit_test(trigger_fires_for_tagged_bodies_up_to_its_limit),
        cmocka_unit_test(overlap_on_load_is_quiet_only_if_the_loaded_one_says_so),
        cmocka_unit_test(triggers_that_fire_each_other_cannot_hang_a_tick),
        cmocka_unit_test(burst_of_fires_is_spread_over_ticks_and_none_is_lost),
        cmocka_unit_test(trigger_answers_64_fires_in_a_tick_and_keeps_1024_more),
        cmocka_unit_test(loop_keeps_its_period_and_with_no_wait_goes_round_once_a_tick),
        cmocka_unit_test(lists_that_would_reach_too_many_actors_in_a_tick_go_on_in_the_next),
        cmocka_unit_test(only_the_properties_that_net_names_are_for_the_owner),
        cmocka_unit_test(delayed_action_does_not_outlast_its_scene),
        cmocka_unit_test(trigger_that_is_stopped_or_gone_lets_its_time_pass),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
