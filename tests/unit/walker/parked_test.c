// Walkers among bodies that cannot give way.

#include "base/random.h"
#include "geometry/trig.h"
#include "unit/walker/layout.h"

// A wall down the middle with a door at y = 1000 and, if asked, another at y = 3500.
static Layout open_yard(float door_cm, bool has_second_door)
{
    Layout layout = layout_begin(8000, 4000);
    layout_add_block(&layout, (Box){{3950, 0}, {4050, 1000 - door_cm / 2}});
    layout_add_block(&layout, (Box){{3950, 1000 + door_cm / 2}, {4050, 3400}});
    layout_add_block(&layout, (Box){{3950, has_second_door ? 3600 : 3400}, {4050, 4000}});
    layout_add(&layout, "name: goal, at: [7000, 1000], control_point: {actions: []}");
    layout_add(&layout, "name: ada, at: [1000, 1000], route: {points: [goal]}");
    return layout;
}

static const char *const PLUGS[] = {
    "name: plug, at: [4000, 1000], vehicle: {}",
    "name: plug, at: [4000, 1000], radius: 90, route: {points: [goal], active: false}",
};

static void walker_takes_another_door_when_a_body_fills_the_first(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(PLUGS); i++) {
        Layout layout = open_yard(260, true);
        layout_add(&layout, "%s", PLUGS[i]);
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, 1, (3000 + 2600 + 4000) / 300.0);
        assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
        rig_close(&rig);
    }
}

static void walker_with_no_other_door_says_blocked_once_and_waits_until_the_body_goes(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(PLUGS); i++) {
        Layout layout = open_yard(260, false);
        layout_add(&layout, "%s", PLUGS[i / 2]);
        Rig rig = layout_open(&layout);
        rig_run(&rig, 15 * TICKS_PER_SECOND);
        assert_still_for(&rig, 5);
        assert_true(vec2_distance(rig_position(&rig, "ada"), (Vec2){4000, 1000}) < 330);
        rig_do(&rig, i % 2 ? "{do: destroy, actors: [plug]}"
                           : "{do: move, actors: [plug], to: [6000, 3000]}");
        run_until_arrivals(&rig, 1, 20 + 3300 / 300.0 + 1.5);
        assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "ada"), "goal");
        rig_close(&rig);
    }
}

static void walkers_bound_for_a_point_under_a_car_wait_beside_it(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        Random random = random_stream(seed, 1);
        Layout layout = layout_begin(6000, 6000);
        layout_add(&layout, "name: goal, at: [3000, 3000], control_point: {}");
        layout_add(&layout, "at: [3000, 3000], heading: %u, vehicle: {}",
                   random_below(&random, 360));
        for (uint32_t i = 0; i <= seed; i++) {
            Vec2 way = trig_direction(random_between(&random, 0, 40) + 45 * (float)i);
            layout_add(&layout, "name: w%u, at: [%g, %g], route: {points: [goal]}", i,
                       3000 + 2000 * way.x, 3000 + 2000 * way.y);
        }
        Rig rig = layout_open(&layout);
        rig_run(&rig, 20 * TICKS_PER_SECOND);
        assert_still_for(&rig, 3);
        for (uint32_t i = 0; i <= seed; i++) {
            const char *name = arena_format(&rig.arena, "w%u", i);
            assert_int_equal(rig_count(&rig, EVENT_BLOCKED, name), 1);
            assert_true(vec2_distance(rig_position(&rig, name), (Vec2){3000, 3000}) < 600);
        }
        assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 0);
        rig_close(&rig);
    }
}

static Rig open_row_of_cars(void)
{
    Layout layout = layout_begin(8000, 8000);
    for (int i = 0; i < 14; i++) {
        layout_add(&layout, "at: [4000, %d], heading: 90, vehicle: {}", 230 + 480 * i);
    }
    layout_add(&layout, "name: goal, at: [7000, 1000], control_point: {actions: []}");
    layout_add(&layout, "name: ada, at: [1000, 1000], route: {points: [goal]}");
    return layout_open(&layout);
}

static void walker_goes_round_the_end_of_a_long_row_of_cars_even_if_restored(void **state)
{
    (void)state;
    Rig unbroken = open_row_of_cars(), restored = open_row_of_cars();
    run_until_arrivals(&unbroken, 1, (3000 + 6000 + 6600) / 300.0);
    assert_int_equal(rig_count(&unbroken, EVENT_BLOCKED, NULL), 0);
    while (restored.view->tick < unbroken.view->tick) {
        rig_save_and_restore(&restored);
        uint32_t left = (uint32_t)(unbroken.view->tick - restored.view->tick);
        rig_run(&restored, left < 37 ? left : 37);
    }
    assert_int_equal(world_hash(restored.world), world_hash(unbroken.world));
    rig_close(&unbroken);
    rig_close(&restored);
}

static void walkers_take_turns_in_the_gap_that_a_car_leaves(void **state)
{
    (void)state;
    Layout layout = open_yard(340, false);
    layout_add(&layout, "at: [4000, 930], vehicle: {}");
    layout_add(&layout, "name: home, at: [1000, 1000], control_point: {actions: []}");
    for (int i = 0; i < 16; i++) {
        layout_add(&layout, "at: [%d, %d], route: {points: [%s]}", i % 2 ? 5500 : 2500,
                   300 + 100 * i, i % 2 ? "home" : "goal");
    }
    Rig rig = layout_open(&layout);
    run_until_arrivals(&rig, 17, 45);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
    rig_close(&rig);
}

static void walkers_that_meet_a_car_in_a_lane_back_out_for_it(void **state)
{
    (void)state;
    for (uint32_t count = 1; count <= 7; count += 3) {
        Layout layout = layout_begin(9000, 4000);
        layout_add_block(&layout, (Box){{3700, 0}, {5300, 1870}});
        layout_add_block(&layout, (Box){{3700, 2130}, {5300, 4000}});
        layout_add(&layout, "name: east, at: [8000, 2000], control_point: {actions: []}");
        layout_add(&layout, "name: west, at: [1000, 2000], control_point: {actions: []}");
        layout_add(&layout, "at: [1500, 2000], vehicle: {}, route: {points: [east]}");
        for (uint32_t i = 0; i < count; i++) {
            layout_add(&layout, "at: [%u, 2000], route: {points: [west]}", 6000 + 110 * i);
        }
        Rig rig = layout_open(&layout);
        run_until_arrivals(&rig, count + 1, 70);
        rig_close(&rig);
    }
}

static void walker_behind_a_sheep_that_has_nowhere_to_go_says_blocked(void **state)
{
    (void)state;
    Layout layout = layout_begin(3000, 120);
    layout_add(&layout, "name: goal, at: [2950, 60], control_point: {reach: 10}");
    layout_add(&layout, "at: [2950, 60], flock: {}");
    layout_add(&layout, "name: ada, at: [2000, 60], route: {points: [goal]}");
    Rig rig = layout_open(&layout);
    rig_run(&rig, 40 * TICKS_PER_SECOND);
    assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "ada"), "goal");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walker_takes_another_door_when_a_body_fills_the_first),
        cmocka_unit_test(walker_with_no_other_door_says_blocked_once_and_waits_until_the_body_goes),
        cmocka_unit_test(walkers_bound_for_a_point_under_a_car_wait_beside_it),
        cmocka_unit_test(walker_goes_round_the_end_of_a_long_row_of_cars_even_if_restored),
        cmocka_unit_test(walkers_take_turns_in_the_gap_that_a_car_leaves),
        cmocka_unit_test(walkers_that_meet_a_car_in_a_lane_back_out_for_it),
        cmocka_unit_test(walker_behind_a_sheep_that_has_nowhere_to_go_says_blocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
