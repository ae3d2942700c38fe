#include "unit/world/rig.h"

#include "world/actor/actor.h"
#include "world/actor/lookup.h"
#include "world/lifecycle/lifecycle.h"
#include "world/lifecycle/lifespans.h"
#include "world/trigger/nearby.h"

#define FIELD "world: {size: [20000, 20000]}\n"

static void placed_actor_takes_its_steps_in_order(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors: [{name: ewe, at: [500, 500], flock: {}, trigger: {after: 9}, lifespan: 1}]",
        NULL);
    rig_run(&rig, 30);
    assert_string_equal(rig_texts(&rig, EVENT_LIFECYCLE, "ewe"),
                        "post_load pre_register register post_register pre_initialize activate "
                        "initialize post_initialize begin_play end_play");
    assert_int_equal(rig_event(&rig, EVENT_DESPAWN, "ewe", 0).tick, 30);
    assert_string_equal(rig_texts(&rig, EVENT_DESPAWN, "ewe"), "lifespan");
    rig_close(&rig);
}

static void spawned_actor_takes_its_steps_in_order(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "kinds: {sheep: {flock: {}}}\n"
                             "actors: [{name: barn, at: [500, 500], spawner: {kind: sheep}}]",
                       NULL);
    rig_shut_down(&rig);
    assert_string_equal(rig_texts(&rig, EVENT_LIFECYCLE, "barn.1"),
                        "component_created pre_register register post_register post_created "
                        "construct on_construction pre_initialize activate initialize "
                        "post_initialize begin_play end_play");
    assert_string_equal(rig_texts(&rig, EVENT_DESPAWN, "barn.1"), "shutdown");
    rig_close(&rig);
}

static void actors_loaded_together_are_all_initialised_before_any_plays(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "actors: [{at: [1, 1], children: [{at: [1, 0]}]}, {at: [2, 2]}]", NULL);
    const char *steps = rig_texts(&rig, EVENT_LIFECYCLE, NULL);
    assert_string_equal(strstr(steps, "begin_play"), "begin_play begin_play begin_play");
    rig_close(&rig);
}

static void inactive_component_is_activated_when_started_and_initialised_once(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors: [{name: ewe, at: [900, 900], flock: {active: false, cruise_speed: 200}}]",
        NULL);
    rig_run(&rig, 30);
    assert_near(rig_position(&rig, "ewe").x, 900, 0);
    rig_do(&rig, "{do: start, actors: [ewe]}");
    rig_run(&rig, 30);
    rig_do(&rig, "{do: stop, actors: [ewe], component: flock}");
    float stopped_at = rig_position(&rig, "ewe").x;
    assert_true(stopped_at > 950);
    rig_run(&rig, 30);
    assert_near(rig_position(&rig, "ewe").x, stopped_at, 0);
    rig_do(&rig, "{do: start, actors: [ewe]}");
    assert_string_equal(rig_texts(&rig, EVENT_LIFECYCLE, "ewe"),
                        "post_load pre_register register post_register pre_initialize initialize "
                        "post_initialize begin_play activate activate");
    rig_close(&rig);
}

static void deferred_actor_neither_moves_nor_shows_until_finished(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "kinds: {sheep: {at: [900, 900], lifespan: 2, flock: {cruise_speed: 200}}}", NULL);
    Spawn spawn = spawn_from_def(rig.world, rig.scene->kinds.items[rig.scene->kinds.count - 1]);
    Error error;
    Slot slot = actor_spawn_deferred(rig.world, &spawn, &error);
    rig_run(&rig, 90);
    rig_save_and_restore(&rig);
    assert_int_equal(rig.view->actor_count, 0);
    assert_near(actor_position(rig.world, slot).x, 900, 0);

    assert_true(actor_finish_spawn(rig.world, slot, &error));
    assert_false(actor_finish_spawn(rig.world, slot, &error));
    rig_run(&rig, 59);
    assert_true(rig.view->motions.items[slot].position.x > 1000);
    rig_run(&rig, 1);
    assert_int_equal(rig.view->actor_count, 0);
    rig_close(&rig);
}

static void lifespan_can_be_lengthened_shortened_and_lifted(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "kinds: {spark: {lifespan: 1, at: [5, 5]}}\n"
              "actors: [{name: a, kind: spark}, {name: b, kind: spark}, {name: c, kind: spark}]",
        NULL);
    rig_run(&rig, 10);
    actor_set_lifespan(rig.world, rig_slot(&rig, "a"), 2);
    actor_set_lifespan(rig.world, rig_slot(&rig, "b"), 0.1);
    actor_set_lifespan(rig.world, rig_slot(&rig, "c"), 0);
    rig_run(&rig, 100);
    assert_int_equal(rig_event(&rig, EVENT_DESPAWN, "a", 0).tick, 70);
    assert_int_equal(rig_event(&rig, EVENT_DESPAWN, "b", 0).tick, 13);
    assert_int_equal(rig_count(&rig, EVENT_DESPAWN, "c"), 0);
    rig_close(&rig);
}

static void rider_keeps_its_pose_and_stays_while_a_child_goes_with_the_parent(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "actors:\n"
              "- {name: flag, at: [0, 0], attach: {to: lamp, offset: [0, 10], heading: 5}}\n"
              "- {name: cart, at: [1000, 1000], children: [{name: lamp, at: [100, 0]}]}\n",
        NULL);
    assert_true(vec2_equal(rig_position(&rig, "flag"), (Vec2){1100, 1010}));
    rig_do(&rig, "{do: move, actors: [cart], to: [2000, 2000], heading: 90}");
    assert_true(vec2_equal(rig_position(&rig, "lamp"), (Vec2){2000, 2100}));
    assert_true(vec2_equal(rig_position(&rig, "flag"), (Vec2){1990, 2100}));
    assert_near(rig.view->headings.items[rig_slot(&rig, "flag")], 95, 0);

    rig_do(&rig, "{do: attach, actors: [cart], to: flag}");
    assert_contains(rig_texts(&rig, EVENT_REFUSED, NULL), "cannot be attached to itself");

    rig_do(&rig, "{do: destroy, actors: [cart]}");
    assert_int_equal(rig.view->actor_count, 1);
    assert_true(vec2_equal(rig_position(&rig, "flag"), (Vec2){1990, 2100}));
    assert_int_equal(view_detail(rig.view, rig_slot(&rig, "flag"))->parent, NO_ACTOR);
    rig_close(&rig);
}

static void placed_actor_can_ride_on_one_that_a_spawner_makes_at_the_start(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "kinds: {sheep: {flock: {cruise_speed: 200}}}\nactors:\n"
              "- {name: bell, at: [0, 0], attach: {to: barn.2, offset: [0, 0]}}\n"
              "- {name: barn, at: [5000, 5000], spawner: {kind: sheep, count: 3, spread: 900}}",
        NULL);
    assert_true(vec2_equal(rig_position(&rig, "bell"), rig_position(&rig, "barn.2")));
    rig_run(&rig, 30);
    assert_true(vec2_equal(rig_position(&rig, "bell"), rig_position(&rig, "barn.2")));
    rig_close(&rig);
}

static void section_loads_once_and_unloads_whole(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD
        "kinds: {seed: {}}\nsections:\n"
        "  orchard: [{name: tree, at: [5, 5], spawner: {kind: seed}, children: [{at: [1, 1]}]}]",
        NULL);
    rig_do(&rig, "{do: load, section: orchard}");
    rig_do(&rig, "{do: load, section: orchard}");
    assert_int_equal(rig.view->actor_count, 3);
    rig_do(&rig, "{do: unload, section: orchard}");
    assert_string_equal(rig_texts(&rig, EVENT_DESPAWN, NULL), "unloaded unloaded");
    rig_do(&rig, "{do: load, section: orchard}");
    assert_int_equal(rig_count(&rig, EVENT_SPAWN, "tree.1"), 1);
    assert_int_equal(rig_count(&rig, EVENT_SPAWN, "tree.2"), 1);
    rig_close(&rig);
}

static void spawner_keeps_its_interval_and_queues_batches(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD "kinds: {seed: {}}\nactors:\n"
              "- {name: a, at: [5, 5], spawner: {kind: seed, count: 2, interval: 1}}\n"
              "- {name: b, at: [5000, 900], spawner: {kind: seed, count: 300, at_start: false,"
              " spread: [4000, 200]}}",
        NULL);
    rig_run(&rig, 9);
    assert_int_equal(rig.view->actor_count, 3);
    rig_do(&rig, "{do: spawn, actors: [a, b]}");
    rig_run(&rig, 200);
    const char *names[] = {"a.1", "a.2", "a.3", "a.4"};
    for (uint32_t i = 0; i < 4; i++) {
        assert_int_equal(rig_event(&rig, EVENT_SPAWN, names[i], 0).tick, 30 * i);
    }
    assert_int_equal(rig_event(&rig, EVENT_SPAWN, "b.300", 0).tick, 10);
    assert_int_equal(rig.view->actor_count, 306);

    SlotList made = {0};
    lookup_spawned_by(rig.world, "b", &made);
    Box covered = {{5000, 900}, {5000, 900}};
    for (uint32_t i = 0; i < made.count; i++) {
        covered = box_include(covered, actor_position(rig.world, made.items[i]));
    }
    assert_in_range(covered.max.x - covered.min.x, 3800, 4000);
    assert_in_range(covered.max.y - covered.min.y, 190, 200);
    ARRAY_FREE(&made);
    rig_close(&rig);
}

static void search_by_distance_equals_a_look_at_everyone(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "kinds:\n  post: {lifespan: 1}\n  sheep: {flock: {cruise_speed: 300}, "
                       "children: [{at: [70, 0]}]}\n"
                       "actors:\n- {at: [9000, 9000], spawner: {kind: post, count: 99, spread: "
                       "3000, interval: 0.03}}\n"
                       "- {at: [9000, 9000], spawner: {kind: sheep, count: 50, spread: 3000}}",
                 NULL);
    Random random = random_stream(4, 0);
    SlotList found = {0};
    for (int tick = 0; tick < 90; tick++) {
        rig_run(&rig, 1);
        Vec2 centre = {random_between(&random, 7000, 11000), 9000};
        uint32_t expected = 0;
        for (Slot slot = 0; slot < rig.view->actors.count; slot++) {
            expected += view_id(rig.view, slot) &&
                        vec2_distance(centre, rig.view->motions.items[slot].position) <= 1500;
        }
        found.count = 0;
        actors_within(rig.world, centre, 1500, &found);
        assert_int_equal(found.count, expected);
        for (uint32_t i = 1; i < found.count; i++) {
            assert_true(vec2_distance(centre, actor_position(rig.world, found.items[i - 1])) <=
                        vec2_distance(centre, actor_position(rig.world, found.items[i])));
        }
    }
    ARRAY_FREE(&found);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placed_actor_takes_its_steps_in_order),
        cmocka_unit_test(spawned_actor_takes_its_steps_in_order),
        cmocka_unit_test(actors_loaded_together_are_all_initialised_before_any_plays),
        cmocka_unit_test(inactive_component_is_activated_when_started_and_initialised_once),
        cmocka_unit_test(deferred_actor_neither_moves_nor_shows_until_finished),
        cmocka_unit_test(lifespan_can_be_lengthened_shortened_and_lifted),
        cmocka_unit_test(rider_keeps_its_pose_and_stays_while_a_child_goes_with_the_parent),
        cmocka_unit_test(placed_actor_can_ride_on_one_that_a_spawner_makes_at_the_start),
        cmocka_unit_test(section_loads_once_and_unloads_whole),
        cmocka_unit_test(spawner_keeps_its_interval_and_queues_batches),
        cmocka_unit_test(search_by_distance_equals_a_look_at_everyone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
