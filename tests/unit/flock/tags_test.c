// Flocks that fear and follow by tag, and bodies that are pushed.

#include "unit/world/rig.h"

#define FIELD "world: {size: [20000, 20000]}\n"

static Vec2 velocity_of(const Rig *rig, const char *name)
{
    return rig->view->motions.items[rig_slot(rig, name)].velocity;
}

static void a_tagged_actor_frightens_as_a_herder_does(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n"
                             "- {name: fox, at: [5000, 5000], tags: [fox, red]}\n"
                             "- {name: shy, at: [6000, 5000], flock: {fears: [red, fox]}}\n"
                             "- {name: bold, at: [4000, 5000], flock: {}}\n",
                       NULL);
    rig_run(&rig, 1);
    assert_near(velocity_of(&rig, "shy").x, 400 * (1 - 1000 / 1500.0) / 30, 1e-3);
    assert_near(velocity_of(&rig, "bold").x, 0, 0);
    rig_close(&rig);
}

static void tags_and_lists_can_change_in_play(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {wolf: {tags: [wolf]}}\n"
                             "actors:\n"
                             "- {name: fox, at: [5000, 5000]}\n"
                             "- {name: a, at: [6000, 5000], flock: {fears: wolf}}\n"
                             "- {name: b, at: [4000, 5000], flock: {}}\n",
                       NULL);
    rig_run(&rig, 5);
    assert_near(velocity_of(&rig, "a").x, 0, 0);
    rig_do(&rig, "{do: set, actors: fox, tags: [wolf]}");
    rig_do(&rig, "{do: set, actors: b, flock: {follows: [wolf]}}");
    rig_do(&rig, "{do: set, actors: [a, b], flock: {alignment: 1}}"); // which keeps the lists
    rig_run_beside_restored(&rig, 10);
    assert_true(velocity_of(&rig, "a").x > 40 && velocity_of(&rig, "b").x > 100);

    rig_do(&rig, "{do: set, actors: a, flock: {fears: []}}");
    float speed = velocity_of(&rig, "a").x;
    rig_run(&rig, 1);
    assert_near(velocity_of(&rig, "a").x, speed * (1 - 0.5 / 30), 1e-3);
    rig_close(&rig);
}

static void a_follower_comes_to_rest_by_its_leader(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n"
                             "- {at: [5000, 5000], radius: 80, tags: [hay]}\n"
                             "- {name: near, at: [6400, 5000], flock: {follows: [hay]}}\n"
                             "- {name: far, at: [3400, 5000], flock: {follows: [hay]}}\n",
                       NULL);
    rig_run(&rig, 600);
    assert_near(rig_position(&rig, "near").x, 5000 + 80 + 200, 1);
    assert_near(velocity_of(&rig, "near").x, 0, 0);
    assert_near(rig_position(&rig, "far").x, 3400, 0);
    rig_close(&rig);
}

static void a_flock_goes_the_whole_way_with_a_shepherd(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds: {sheep: {flock: {follows: [shepherd]}}}\n"
                       "actors:\n"
                       "- {name: end, at: [15000, 5000], control_point: {}}\n"
                       "- {name: s, at: [3000, 5000], tags: [shepherd], route: {points: end}}\n"
                       "- {name: f, at: [2500, 5000], spawner: {kind: sheep, count: 20, "
                       "spread: 500}}\n",
                 NULL);
    rig_run(&rig, 60 * 30);
    assert_near(rig_position(&rig, "s").x, 15000, 300);
    for (int i = 1; i <= 20; i++) {
        Vec2 sheep = rig_position(&rig, arena_format(&rig.arena, "f.%d", i));
        assert_true(vec2_distance(sheep, rig_position(&rig, "s")) < 1000);
    }
    rig_close(&rig);
}

// The speed away from a herder who stands 10 m off, after one tick.
static float first_speed_by_herder(const char *flock, bool barks)
{
    Arena arena = {0};
    Rig rig =
        rig_open(arena_format(&arena,
                              FIELD "kinds: {herder: {tags: [player]}, w: {tags: [wolf]}}\n"
                                    "actors:\n"
                                    "- {at: [5000, 5000], player_start: {}}\n"
                                    "- {name: a, at: [6000, 5000], flock: {active: no, %s}}\n",
                              flock),
                 NULL);
    ActorId herder = rig_join(&rig, 1, "", false);
    if (barks) {
        rig_input(&rig, (Input){INPUT_CALL, 1, .call = {.actor = herder, .name = "bark"}});
    }
    rig_do(&rig, "{do: start, actors: a}");
    float speed = velocity_of(&rig, "a").x;
    rig_close(&rig);
    arena_free(&arena);
    return speed;
}

static void a_herder_frightens_once_unless_it_is_followed(void **state)
{
    (void)state;
    const double fright = 400 * (1 - 1000 / 1500.0) / 30;
    assert_near(first_speed_by_herder("fears: wolf", false), fright, 1e-3);
    assert_near(first_speed_by_herder("fears: player", false), fright, 1e-3);
    assert_near(first_speed_by_herder("follows: player", false), -400 / 30.0, 1e-3);
    assert_near(first_speed_by_herder("follows: player", true), 1200 * (1 - 1000 / 3000.0) / 30,
                1e-3);
}

static void push_moves_every_sort_of_body(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "actors:\n"
                             "- {name: sheep, at: [2000, 2000], velocity: [0, 100], flock: {}}\n"
                             "- {name: walker, at: [2000, 5000], route: {}}\n"
                             "- {name: car, at: [2000, 8000], route: {}, vehicle: {}}\n"
                             "- {name: post, at: [2000, 11000]}\n"
                             "- {name: stopped, at: [2000, 14000], flock: {active: false}}\n"
                             "- {at: [2000, 17000], player_start: {}}\n",
                       NULL);
    Slot herder = id_slot(rig_join(&rig, 1, "", false));
    float down = velocity_of(&rig, "sheep").y;
    rig_do(&rig, "{do: push, tag: '*', velocity: [250, 0]}");
    assert_near(velocity_of(&rig, "sheep").x, 250 * (1 - 0.5 / 30), 1e-2);
    assert_near(velocity_of(&rig, "sheep").y, down * (1 - 0.5 / 30), 1e-2);
    assert_near(velocity_of(&rig, "walker").x, 250, 1e-2);
    rig_run_beside_restored(&rig, 30);
    assert_near(rig_position(&rig, "walker").x, 2000 + 250 * 0.5, 10);
    assert_true(rig_position(&rig, "car").x > 2005);
    assert_true(rig.view->motions.items[herder].position.x > 2001);
    assert_near(rig_position(&rig, "post").x, 2000, 0);
    assert_near(rig_position(&rig, "stopped").x, 2000, 0);

    rig_do(&rig, "{do: push, actors: sheep, velocity: [100000, 0]}");
    assert_near(vec2_length(velocity_of(&rig, "sheep")), 600, 11);
    rig_close(&rig);
}

static void an_unknown_tag_is_an_error_with_its_line(void **state)
{
    (void)state;
    static const char TEXT[] = FIELD "kinds:\n"
                                     "  fox: {tags: [foxes]}\n"
                                     "  sheep: {flock: {fears: [foxs]}}\n";
    Problems problems = {0};
    assert_null(scene_load_files(&(SceneFile){"a.yaml", TEXT, sizeof TEXT - 1}, 1, &problems));
    assert_contains(problems_describe(&problems),
                    "a.yaml:4:27: error: no actor has the tag \"foxs\"; did you mean \"foxes\"?");
    problems_free(&problems);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tagged_actor_frightens_as_a_herder_does),
        cmocka_unit_test(tags_and_lists_can_change_in_play),
        cmocka_unit_test(a_follower_comes_to_rest_by_its_leader),
        cmocka_unit_test(a_flock_goes_the_whole_way_with_a_shepherd),
        cmocka_unit_test(a_herder_frightens_once_unless_it_is_followed),
        cmocka_unit_test(push_moves_every_sort_of_body),
        cmocka_unit_test(an_unknown_tag_is_an_error_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
