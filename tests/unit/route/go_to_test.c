// The `go_to` action, and the questions that a script asks before it gives chase.

#include "unit/world/rig.h"

#define FIELD "world: {size: [20000, 20000]}\nactors:\n"
#define FENCE "- {at: [5000, 5000], obstacle: {shape: fence, points: [[0, -2000], [0, 2000]]}}\n"

static void a_walker_goes_round_a_fence_to_a_spot_and_stays(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD FENCE "- {name: wolf, at: [4000, 5000], max_speed: 900, route: {}}\n", NULL);
    rig_do(&rig, "{do: go_to, actors: wolf, to: [6000, 5000]}");
    rig_run_beside_restored(&rig, 200);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "wolf"), 1);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, "wolf"), 0);
    assert_true(vec2_distance(rig_position(&rig, "wolf"), (Vec2){6000, 5000}) <= 50);
    rig_close(&rig);
}

static void a_wolf_catches_a_sheep_that_flees_it(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: wolf, at: [4000, 5000], max_speed: 700, tags: wolf,\n"
                             "   route: {begin: {do: go_to, to: sheep}}}\n"
                             "- {name: sheep, at: [6000, 5000], heading: 90, max_speed: 500,\n"
                             "   flock: {fears: wolf, cruise_speed: 300}}\n",
                       NULL);
    for (int i = 0; i < 600 && rig_count(&rig, EVENT_ARRIVE, "wolf") == 0; i++) {
        rig_run_beside_restored(&rig, 1);
    }
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "wolf"), "sheep");
    assert_true(vec2_distance(rig_position(&rig, "wolf"), rig_position(&rig, "sheep")) < 200);
    assert_true(rig_position(&rig, "sheep").y > 6000);
    rig_close(&rig);
}

static void a_script_sends_it_after_actors_that_have_no_name(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: wolf, at: [4000, 5000], route: {}, script: wolf.lua}\n"
                             "- {at: [5000, 5000], tags: prey}\n"
                             "- {at: [5000, 6000], tags: prey}\n",
                       "wolf.lua",
                       "local function hunt(self) local prey = self:near(9000, 'prey')[1]\n"
                       "  if prey then self:act('go_to', {to = prey, delay = 0.2}) end end\n"
                       "return {begin_play = function(self) self:after(0.1, 'hunt') end,\n"
                       "  hunt = hunt, arrive = function(self, prey)\n"
                       "  print(select(2, prey:position())) prey:destroy() hunt(self) end}",
                       NULL);
    rig_run_beside_restored(&rig, 250);
    assert_string_equal(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "");
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), "5000.0 6000.0");
    rig_close(&rig);
}

static void it_is_blocked_by_a_wall_and_by_the_loss_of_its_target(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: wall, at: [5000, 0], obstacle: {shape: fence,\n"
                             "   points: [[0, 0], [0, 20000]]}}\n"
                             "- {name: wolf, at: [4000, 5000], route: {}}\n"
                             "- {name: bone, at: [9000, 5000]}\n",
                       NULL);
    rig_do(&rig, "{do: go_to, actors: wolf, to: bone}");
    rig_run(&rig, 150);
    assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "wolf"), "bone");
    rig_do(&rig, "{do: destroy, actors: wall}");
    rig_run(&rig, 90);
    rig_do(&rig, "{do: destroy, actors: bone}");
    Vec2 there = rig_position(&rig, "wolf");
    rig_run(&rig, 30);
    assert_true(there.x > 5500 && vec2_equal(there, rig_position(&rig, "wolf")));
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, "wolf"), 2);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "wolf"), 0);

    rig_do(&rig, "{do: go_to, actors: wolf, to: bone}");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "there is no actor \"bone\"");
    rig_close(&rig);
}

static void it_frees_its_claim_and_go_next_resumes_the_route(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: seat, at: [3000, 1000],\n"
                             "   control_point: {max_actors: 1, actions: []}}\n"
                             "- {name: well, at: [1000, 3000], control_point: {actions: []}}\n"
                             "- {name: a, at: [1000, 1000], route: {points: [seat, well]}}\n"
                             "- {name: b, at: [4000, 1000], route: {points: [seat]}}\n",
                       NULL);
    rig_run(&rig, 5);
    rig_do(&rig, "{do: go_to, actors: a, to: [1000, 2000]}");
    rig_run(&rig, 200);
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "b"), "seat");
    assert_near(rig_position(&rig, "a").y, 2000, 50);
    rig_do(&rig, "{do: go_to, actors: a, to: [9000, 9000]}");
    rig_do(&rig, "{do: go_next, actors: a}");
    rig_run(&rig, 200);
    assert_string_equal(rig_event(&rig, EVENT_ARRIVE, "a", 1).text, "well");
    rig_close(&rig);
}

static void a_crowd_that_is_sent_to_one_spot_all_arrives(void **state)
{
    (void)state;
    Rig rig = rig_open("kinds: {man: {route: {begin: {do: go_to, to: [6000, 5000]}}}}\n" FIELD
                       "- {at: [3000, 5000], spawner: {kind: man, count: 40, spread: 1000}}\n",
                       NULL);
    rig_run(&rig, 30 * 30);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 40);
    rig_close(&rig);
}

static void a_vehicle_drives_to_a_spot_and_then_to_a_body(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: car, at: [3000, 5000], route: {}, vehicle: {}}\n"
                             "- {name: ewe, at: [9000, 9000], heading: 90,\n"
                             "   flock: {cruise_speed: 100}}\n",
                       NULL);
    rig_do(&rig, "{do: go_to, actors: car, to: [9000, 5000]}");
    rig_run(&rig, 15 * 30);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "car"), 1);
    assert_true(vec2_distance(rig_position(&rig, "car"), (Vec2){9000, 5000}) < 100);
    rig_do(&rig, "{do: go_to, actors: car, to: ewe}");
    for (int i = 0; i < 900 && rig_count(&rig, EVENT_ARRIVE, "car") == 1; i++) {
        rig_run_beside_restored(&rig, 1);
    }
    assert_string_equal(rig_event(&rig, EVENT_ARRIVE, "car", 1).text, "ewe");
    assert_true(vec2_distance(rig_position(&rig, "car"), rig_position(&rig, "ewe")) < 1000);
    rig_close(&rig);
}

static void assert_answers(const char *expressions, const char *expected)
{
    Arena arena = {0};
    Rig rig = rig_open(
        FIELD FENCE "- {name: me, at: [4000, 5000], script: me.lua}\n"
                    "- {name: rock, at: [4000, 9000], obstacle: {shape: square, half_width: 500}}\n"
                    "- {at: [4000, 3000], obstacle: {shape: circle, radius: 300, solid: false}}\n"
                    "- {at: [15000, 0], obstacle: {shape: fence, points: [[0, 0], [0, 20000]]}}\n",
        "me.lua",
        arena_format(&arena,
                     "local sees, way = world.line_of_sight, world.path_length\n"
                     "return {begin_play = function(self) print(%s) end}",
                     expressions),
        NULL);
    assert_string_equal(rig_texts(&rig, EVENT_SCRIPT_ERROR, NULL), "");
    assert_string_equal(rig_texts(&rig, EVENT_PRINT, NULL), expected);
    rig_close(&rig);
    arena_free(&arena);
}

static void only_what_is_solid_and_between_blocks_sight(void **state)
{
    (void)state;
    assert_answers("sees(self, 4900, 5000), sees(self, 6000, 5000), sees(self, 4000, 1000)",
                   "true false true");
    assert_answers("sees(self, world.find('rock')), sees(world.find('rock'), self)", "true true");
    assert_answers("sees(self, 4000, 9000), sees(3900, 9000, 4100, 9000), sees(self, 4000, 12000)",
                   "false false false");
    // The fence's round end reaches 10 cm past its last point.
    assert_answers("sees(0, 7009, 14000, 7009), sees(0, 7011, 14000, 7011)", "false true");
    assert_answers("sees(3000, 8000, 5000, 10000), sees(self, -1, 5000), sees(self, self)",
                   "false false true");
}

static void a_path_is_as_long_as_the_way_round(void **state)
{
    (void)state;
    assert_answers("way(1000, 1000, 1300, 1400)", "500.0");
    // Two slopes of 500 by 500, and the rock's side of 1,000.
    assert_answers("math.abs(way(4000, 8000, 4000, 10000) - (1000 + 1000 * 2 ^ 0.5)) < 3", "true");
    assert_answers("way(self, 6000, 5000) > way(self, 6000, 5000, 0) + 50", "true");
    assert_answers("way(self, 16000, 5000), way(self, 4000, 9000), way(4000, 9000, self)",
                   "nil nil nil");
    assert_answers("way(self, 14980, 1000) ~= nil, way(self, 15020, 1000)", "true nil");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_goes_round_a_fence_to_a_spot_and_stays),
        cmocka_unit_test(a_wolf_catches_a_sheep_that_flees_it),
        cmocka_unit_test(a_script_sends_it_after_actors_that_have_no_name),
        cmocka_unit_test(it_is_blocked_by_a_wall_and_by_the_loss_of_its_target),
        cmocka_unit_test(it_frees_its_claim_and_go_next_resumes_the_route),
        cmocka_unit_test(a_crowd_that_is_sent_to_one_spot_all_arrives),
        cmocka_unit_test(a_vehicle_drives_to_a_spot_and_then_to_a_body),
        cmocka_unit_test(only_what_is_solid_and_between_blocks_sight),
        cmocka_unit_test(a_path_is_as_long_as_the_way_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
