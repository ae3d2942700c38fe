#include "unit/memory_cap.h"
#include "unit/route/yard.h"

#include "world/catalogue.h"

#define WITH_ORDER(order) YARD SIX_POINTS ADA("points: " ALL_SIX ", order: " order)

static const char BACKWARDS[] =
    "return {\n"
    "  name = 'Backwards',\n"
    "  description = 'From last to first.',\n"
    "  parameters = { stride = 1, retry_delay = 2 },\n"
    "  next = function(self, route)\n"
    "    local index = (route.current or #route.points + 1) - self.stride\n"
    "    if index < 1 then return 'finished' end\n"
    "    if route.points[index].state ~= 'free' then return 'wait' end\n"
    "    return index\n"
    "  end,\n"
    "}\n";

static void steps_goes_three_on_and_one_back_through_saves(void **state)
{
    (void)state;
    Rig rig = rig_open(WITH_ORDER("steps"), NULL);
    for (uint32_t i = 1; i < 13; i++) {
        run_until(&rig, EVENT_GO, "ada", i);
        rig_save_and_restore(&rig);
    }
    assert_string_equal(first_targets(&rig, "ada", 13), "1 2 3 4 3 4 5 6 5 6 1 2 1");
    rig_close(&rig);
}

static void unlooped_steps_turns_at_the_start_and_finishes_at_the_end(void **state)
{
    (void)state;
    Rig rig =
        rig_open(WITH_ORDER("{type: steps, steps_front: 4, steps_back: 2, looped: false}"), NULL);
    run_until(&rig, EVENT_FINISH, "ada", 1);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), "1 2 3 4 5 4 3 4 5 6");
    rig_do(&rig, "{do: override, actors: [ada], points: ['1', '2', '3'],"
                 " order: {type: steps, steps_front: 1, steps_back: 3, looped: false}}");
    assert_contains(first_targets(&rig, "ada", 15), "5 6 1 2 1 2 1");
    rig_close(&rig);
}

static void steps_skips_or_waits_as_its_bypass_says(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {{"occupied", "1 3"}, {"targeted", "1"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Rig rig = yard_open(SIX_POINTS
                            "- {name: full, at: [1300, 2000], control_point: {max_actors: 1}}\n"
                            "- {at: [1300, 2000], route: {points: [full]}}\n" ADA(
                                "points: ['1', full, '3'], order: {type: steps, bypass: %s}"),
                            CASES[i][0]);
        run_until(&rig, EVENT_ARRIVE, "ada", 1);
        assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), CASES[i][1]);
        rig_close(&rig);
    }
}

static void file_beside_the_scene_is_an_order_with_the_scenes_parameters(void **state)
{
    (void)state;
    Rig rig = rig_open(WITH_ORDER("{type: back, stride: 2}"), "orders/back.lua", BACKWARDS, NULL);
    run_until(&rig, EVENT_FINISH, "ada", 1);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), "5 3 1");

    Arena arena = {0};
    OrderCatalogue catalogue = orders_list(rig.scene, &arena);
    assert_int_equal(catalogue.count, 4);
    OrderEntry entry = catalogue.items[2];
    assert_string_equal(entry.name, "Backwards");
    assert_string_equal(entry.description, "From last to first.");
    assert_int_equal(entry.parameters.count, 3);
    assert_string_equal(entry.parameters.items[0].name, "stride");
    assert_near(entry.parameters.items[2].value.number, 2, 0);
    arena_free(&arena);
    rig_close(&rig);
}

static void script_sees_its_actor_and_its_points(void **state)
{
    (void)state;
    Rig rig =
        rig_open(YARD "- {name: a, at: [700, 800], control_point: {priority: 4, max_actors: 1}}\n"
                      "- {at: [9000, 9000], route: {points: [a]}}\n"
                      "- {name: ada, at: [100, 100], route: {points: [a, b], order: spy}}\n"
                      "sections: {later: [{name: b, control_point: {}}]}\n",
                 "orders/spy.lua",
                 "return {\n"
                 "  initialize = function(self, route) self.count = #route.points end,\n"
                 "  next = function(self, route)\n"
                 "    local a, b = route.points[1], route.points[2]\n"
                 "    route.actor:set('seen', table.concat({self.count, a.name, a.x, a.y,\n"
                 "      a.priority, a.state, b.state, route:judge(1),\n"
                 "      self.bypass}, ' '))\n"
                 "    return 'wait'\n"
                 "  end}",
                 NULL);
    assert_string_equal(rig_property(&rig, "ada", "seen").text,
                        "2 a 700 800 4 targeted absent skip both");
    rig_close(&rig);
}

static void script_that_picks_a_full_point_or_its_own_waits(void **state)
{
    (void)state;
    Rig rig =
        rig_open(YARD "- {name: a, at: [1300, 1000], control_point: {max_actors: 1}}\n"
                      "- {name: bob, at: [1300, 1000], route: {points: [a], order: rude}}\n" ADA(
                          "points: [a], order: rude"),
                 "orders/rude.lua",
                 "return {parameters = {retry_delay = 1}, next = function() return 1 end}", NULL);
    rig_run(&rig, 61);
    assert_int_equal(rig_count(&rig, EVENT_WAIT, "ada"), 3);
    assert_int_equal(rig_count(&rig, EVENT_GO, NULL), 1);
    rig_close(&rig);
}

static void order_that_keeps_failing_is_reported_once_and_its_actor_stands(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"error('no idea')", "orders/bad.lua:4: no idea"},
        {"while true do end", "orders/bad.lua:4: it ran more than"},
        {"return 7", "orders/bad.lua:2: next returned 7, but must return an index from 1 to 6"},
        {"return 0", "next returned 0,"},
        {"return 1.5", "next returned 1.5,"},
        {"return 0/0", "nan,"},
        {"return '2'", "next returned \"2\","},
        {"return", "next returned nil,"},
        {"return {}", "next returned table"},
        {"return route:judge(9)", "the route has no such point"},
        {"return route.judge(1)", "write route:judge(index)"},
        {"self.route = route return 2", "can keep only plain data"},
        {"route.actor:act('go_next')", "an order cannot send on or override"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Arena arena = {0};
        const char *script = arena_format(&arena,
                                          "return {\n next = function(self, route)\n"
                                          "  if not route.current then return 1 end\n  %s\nend}",
                                          CASES[i][0]);
        Rig rig = rig_open(WITH_ORDER("bad"), "orders/bad.lua", script, NULL);
        rig_run(&rig, 90);
        rig_save_and_restore(&rig);
        rig_do(&rig, "{do: go_next, actors: [ada]}");
        assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, "ada"), 1);
        assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "ada"), CASES[i][1]);
        assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), "1");
        assert_int_equal(claims_on(&rig, "1"), 1);

        rig_do(&rig, "{do: override, actors: [ada], order: sequential}");
        rig_run(&rig, TICKS_PER_SECOND);
        assert_string_equal(rig_event(&rig, EVENT_GO, "ada", 1).text, "2");
        rig_close(&rig);
        arena_free(&arena);
    }
}

static void override_with_a_wrong_parameter_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    Rig rig = rig_open(WITH_ORDER("sequential"), NULL);
    rig_do(&rig, "{do: override, actors: [ada], order: {type: steps, steps_frnt: 1}}");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "did you mean \"steps_front\"?");
    assert_string_equal(first_targets(&rig, "ada", 5), "1 2 3 4 5");
    rig_close(&rig);
}

static void order_may_send_on_another_actor_of_the_same_order(void **state)
{
    (void)state;
    Rig rig =
        rig_open(WITH_ORDER("chain") "- {name: bob, at: [900, 2000],\n"
                                     "   route: {points: ['6', '5'], order: chain, begin: []}}",
                 "orders/chain.lua",
                 "return {next = function(self, route)\n"
                 "  if #route.points > 2 then world.act('go_next', {actors = {'bob'}}) end\n"
                 "  return route:judge(#route.points) == 'go' and #route.points or 'wait'\n"
                 "end}",
                 NULL);
    assert_string_equal(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "");
    assert_string_equal(rig_texts(&rig, EVENT_GO, NULL), "5 6");
    rig_close(&rig);
}

static void expect_problem(const char *scene_text, const char *script, const char *expected)
{
    SceneFile files[] = {{"test.yaml", scene_text, strlen(scene_text)},
                         {"orders/back.lua", script, strlen(script)}};
    Problems problems = {0};
    Scene *scene = scene_load_files(files, COUNT_OF(files), &problems);
    if (scene) {
        orders_check(scene, &problems);
        scene_free(scene);
    }
    assert_contains(problems_describe(&problems), expected);
    assert_int_equal(problems.list.count, 1);
    problems_free(&problems);
}

static void wrong_settings_are_errors_with_their_lines(void **state)
{
    (void)state;
    expect_problem(WITH_ORDER("{type: back,\n  strid: 2}"), BACKWARDS,
                   "test.yaml:10:3: error: the order \"back\" has no parameter \"strid\"; did you "
                   "mean \"stride\"?");
    expect_problem(WITH_ORDER("{type: back,\n  stride: far}"), BACKWARDS,
                   "test.yaml:10:3: error: \"stride\" must be a number");
    expect_problem(WITH_ORDER("{type: steps,\n  steps_back: -1}"), BACKWARDS,
                   "test.yaml:10:3: error: \"steps_back\" must be a whole number");
    expect_problem(WITH_ORDER("\n  bakc"), BACKWARDS, "test.yaml:10:3: error: unknown order");
    expect_problem(YARD SIX_POINTS "- trigger: {after: 1, tasks: [{do: override, tag: x, order:\n"
                                   "  {type: back, looped: true}}]}\n- {tags: [x], route: {}}",
                   BACKWARDS, "test.yaml:10:16: error: the order \"back\" has no parameter");
}

static void broken_script_is_an_error_if_it_is_used_and_else_a_warning(void **state)
{
    (void)state;
    expect_problem(WITH_ORDER("back"), "return {\nnext = = }", "orders/back.lua:2:1: error:");
    expect_problem(WITH_ORDER("random"), "return {\nnext = = }", "orders/back.lua:2:1: warning:");
    expect_problem(WITH_ORDER("back"), "return {}", "\"next\" must be a function, not nil");
    expect_problem(WITH_ORDER("back"), "return {next = print,\n name = 3}",
                   "orders/back.lua:2:2: error: an order's \"name\" must be a string");
    expect_problem(WITH_ORDER("back"), "return {next = print, parameters = {'stride'}}",
                   "must give each a name and a default");
    expect_problem(WITH_ORDER("back"), "return {next = print, parameters = {bypass = 'all'}}",
                   "\"bypass\" must be");
    expect_problem(WITH_ORDER("back"), "return {next = print, parameters = {type = 1}}",
                   "cannot be named \"type\"");
    expect_problem(WITH_ORDER("back"), "return {next = print, parameters = {retry_delay = -1}}",
                   "must be a number of seconds");
    expect_problem(WITH_ORDER("back"), "return {next = print, parameters = {stride = {}}}",
                   "the default of \"stride\" must be");
    expect_problem(WITH_ORDER("back"), "return {next = print,\ncheck = function() error('no') end}",
                   "orders/back.lua:2:1: error: no");
}

static void new_scene_starts_its_routes_afresh_on_its_own_points(void **state)
{
    (void)state;
    Rig rig = rig_open(WITH_ORDER("steps"), NULL);
    Rig other = yard_open(SIX_POINTS ADA("points: ['3', '2', '1'], order: steps"));
    run_until(&rig, EVENT_GO, "ada", 4);
    world_replace_scene(rig.world, other.scene);
    assert_string_equal(first_targets(&rig, "ada", 9), "1 2 3 4 3 2 1 3 1");
    rig_close(&rig);
    rig_close(&other);
}

static void patrol_shows_each_order_a_queue_and_the_bell(void **state)
{
    (void)state;
    Rig rig = rig_open("patrol", NULL);
    assert_string_equal(first_targets(&rig, "guards.1", 4),
                        "north_west north north_east south_east");
    assert_string_equal(first_targets(&rig, "dancer", 6), "one two three four three four");
    rig_run(&rig, 120 * TICKS_PER_SECOND);
    assert_true(rig_count(&rig, EVENT_FIRE, "bell") >= 2);
    assert_true(rig_count(&rig, EVENT_ARRIVE, "foragers.1") > 10);
    for (int i = 1; i <= 6; i++) {
        const char *name = arena_format(&rig.arena, "villagers.%d", i);
        assert_contains(rig_texts(&rig, EVENT_ARRIVE, name), "third second first well lane home");
        assert_true(rig_count(&rig, EVENT_WAIT, name) > 0);
    }
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL) + rig_count(&rig, EVENT_REFUSED, NULL),
                     0);
    rig_close(&rig);
}

static void route_is_sent_on_64_times_in_a_tick_and_the_rest_count_as_one(void **state)
{
    (void)state;
    Input inputs[70];
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        inputs[i] = (Input){INPUT_ACTION, .action = "{do: go_next, actors: ada}"};
    }
    for (uint32_t count = 64; count <= COUNT_OF(inputs); count++) {
        Rig rig = yard_open(SIX_POINTS ADA("points: " ALL_SIX));
        rig_run(&rig, 1);
        rig.log.count = 0;
        rig_step(&rig, inputs, count);
        rig_run(&rig, 2);
        assert_int_equal(rig_count(&rig, EVENT_GO, "ada"), count == 64 ? 64 : 65);
        rig_close(&rig);
    }
}

static void script_that_answers_its_route_with_go_next_cannot_hang_a_tick(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"points: ['1', '2']", "return {go = function(self) self:act('go_next') end}"},
        {"points: ['1']",
         "return {wait = function(self) self:act('go_next') self:act('go_next') end}"},
        {"points: []", "return {finish = function(self) self:act('override', {max_speed = 9}) "
                       "self:act('override', {max_speed = 9}) end}"},
    };
    static const EventType HEARD[] = {EVENT_GO, EVENT_WAIT, EVENT_FINISH};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Rig rig =
            rig_open(arena_format(&arena,
                                  YARD SIX_POINTS
                                  "- {name: ada, at: [1300, 1000], script: ada.lua, route: {%s}}\n",
                                  CASES[i][0]),
                     "ada.lua", CASES[i][1], NULL);
        rig_run(&rig, 9);
        assert_in_range(rig_count(&rig, HEARD[i], "ada"), 9 * 64, 11 * 70);
        assert_int_equal(rig_count(&rig, EVENT_SCRIPT_ERROR, NULL), 0);
        rig_close(&rig);
    }
    arena_free(&arena);
}

static void points_behave_as_any_other_list(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"local n = 0 for _, p in pairs(points) do n = n + p.x end print(n)", "12300"},
        {"local n = 0 for _, p in ipairs(points) do n = n + p.x end print(n)", "12300"},
        {"print(points[0], points[7], points['1'], points[2.0].name, (next(points)))",
         "nil nil nil 2 1"},
        {"points[2].mark = 5 points[1] = 0 print(points[2].mark, #points)", "5 6"},
        {"print(table.remove(points).name, #points, points[6])", "6 5 nil"},
        {"table.sort(points, function(a, b) return a.x > b.x end) print(points[1].name)", "6"},
        {"print(self.kept[3].name, #self.kept, select('#', table.unpack(points)))", "3 6 6"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *script = arena_format(
            &arena,
            "return {initialize = function(self, route) self.kept = route.points end,\n"
            "next = function(self, route) if not route.current then return 1 end\n"
            "local points = route.points %s return 'finished' end}",
            CASES[i][0]);
        Rig rig = rig_open(WITH_ORDER("spy"), "orders/spy.lua", script, NULL);
        rig_save_and_restore(&rig);
        run_until(&rig, EVENT_FINISH, "ada", 1);
        assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), CASES[i][1]);
        rig_close(&rig);
    }
    arena_free(&arena);
}

static void bad_order_that_only_a_script_or_an_admin_names_is_reported_then(void **state)
{
    (void)state;
    Rig rig = rig_open(
        YARD SIX_POINTS ADA("points: " ALL_SIX) "- {at: [1, 1], script: maker.lua}",
        "orders/broken.lua", "return {}", "maker.lua",
        "return {begin_play = function()\n"
        "  world.spawn {name = 'bob', route = {points = {'1'}, order = 'broken'}}\n"
        "  world.spawn {name = 'cy', route = {points = {'1'}, order = {type = 'steps', x = 1}}}\n"
        "end}",
        NULL);
    rig_do(&rig, "{do: override, actors: [ada], order: broken}");
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "bob"), "\"next\" must be a function");
    assert_contains(rig_texts(&rig, EVENT_SCRIPT_ERROR, "cy"), "has no parameter \"x\"");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "\"next\" must be a function");
    assert_string_equal(first_targets(&rig, "ada", 3), "1 2 3");
    assert_int_equal(rig_count(&rig, EVENT_GO, "bob") + rig_count(&rig, EVENT_GO, "cy"), 0);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_goes_three_on_and_one_back_through_saves),
        cmocka_unit_test(unlooped_steps_turns_at_the_start_and_finishes_at_the_end),
        cmocka_unit_test(steps_skips_or_waits_as_its_bypass_says),
        cmocka_unit_test(file_beside_the_scene_is_an_order_with_the_scenes_parameters),
        cmocka_unit_test(script_sees_its_actor_and_its_points),
        cmocka_unit_test(script_that_picks_a_full_point_or_its_own_waits),
        cmocka_unit_test(order_that_keeps_failing_is_reported_once_and_its_actor_stands),
        cmocka_unit_test(override_with_a_wrong_parameter_is_refused_and_changes_nothing),
        cmocka_unit_test(order_may_send_on_another_actor_of_the_same_order),
        cmocka_unit_test(wrong_settings_are_errors_with_their_lines),
        cmocka_unit_test(broken_script_is_an_error_if_it_is_used_and_else_a_warning),
        cmocka_unit_test(new_scene_starts_its_routes_afresh_on_its_own_points),
        cmocka_unit_test(patrol_shows_each_order_a_queue_and_the_bell),
        cmocka_unit_test(route_is_sent_on_64_times_in_a_tick_and_the_rest_count_as_one),
        cmocka_unit_test(script_that_answers_its_route_with_go_next_cannot_hang_a_tick),
        cmocka_unit_test(points_behave_as_any_other_list),
        cmocka_unit_test(bad_order_that_only_a_script_or_an_admin_names_is_reported_then),
    };
    cap_memory(128);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
