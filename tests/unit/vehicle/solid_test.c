// Vehicles never overlap, however badly they drive and wherever they are put.

#include "base/random.h"
#include "unit/vehicle/roads.h"
#include "unit/vehicle/watch.h"

#define BLIND "give_way: false, brake_modifier: 0, sensor_range: 1"
// The car drives along y = 5000, and sees nothing.
#define ROAD                                                                                       \
    "world: {size: [40000, 20000]}\nactors:\n"                                                     \
    "- {name: end, at: [20000, 5000], control_point: {}}\n"                                        \
    "- {name: car, at: [2000, 5000], vehicle: {" BLIND "}, route: {points: [end]}}\n"

static void a_square_blow_stops_it_at_the_other_and_is_reported_once(void **state)
{
    const int headings[] = {0, 90, 180}, half_depths[] = {225, 90, 225};
    for (int i = 0; i < 3; i++) {
        Rig rig = rig_open(
            arena_format(*state,
                         ROAD "- {name: wreck, at: [9000, 5060], heading: %d, vehicle: {}}\n",
                         headings[i]),
            NULL);
        assert_int_equal(watch_run(&rig, 30 * TICKS_PER_SECOND).overlaps, 0);
        assert_string_equal(rig_texts(&rig, EVENT_CRASH, NULL), "wreck");
        assert_near(rig_position(&rig, "car").x, 9000 - half_depths[i] - 225 - 0.5, 0.5);
        assert_true(vec2_equal(rig_position(&rig, "wreck"), (Vec2){9000, 5060}));
        assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "car"), "end");
        rig_close(&rig);
    }
}

static void a_glancing_blow_deflects_it_and_it_drives_on(void **state)
{
    for (int side = -1; side <= 1; side += 2) {
        // The wreck's side slants across the edge of the car's path.
        Rig rig =
            rig_open(arena_format(*state, ROAD "- {at: [9000, %d], heading: %d, vehicle: {}}\n",
                                  5000 + side * 170, -side * 15),
                     NULL);
        float farthest_cm = 0;
        for (int tick = 0; tick < 12 * TICKS_PER_SECOND; tick++) {
            assert_int_equal(watch_run(&rig, 1).overlaps, 0);
            assert_true(watch_speed(&rig, "car") > 0);
            farthest_cm = fmaxf(farthest_cm, (float)side * (5000 - rig_position(&rig, "car").y));
        }
        assert_int_equal(rig.view->totals.crashes, 1);
        assert_true(farthest_cm > 60 && rig_position(&rig, "car").x > 11000);
        rig_close(&rig);
    }
}

static void blind_drivers_at_any_speed_never_overlap(void **state)
{
    uint64_t crashes = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        Random random = random_stream(seed, 0);
        // Some are as far from the origin as can be, where rounding is coarsest.
        const float side_cm = seed % 3 ? 60000 : 1000000, middle = side_cm - 30000;
        Roads roads = roads_begin(*state, side_cm, BLIND);
        for (int car = 0; car < 8; car++) {
            float spread_cm = seed % 2 ? 1500 : 25000;
            Vec2 out = {random_between(&random, -spread_cm, spread_cm),
                        random_between(&random, -spread_cm, spread_cm)};
            const Vec2 points[] = {{middle - out.x, middle - out.y},
                                   {middle + out.x, middle + out.y}};
            roads_add_car(&roads, points[1], points, 2, true);
        }
        Rig rig = rig_open(roads.text, NULL);
        rig_do(&rig,
               "{do: override, actors: [car0, car1, car2, car3, car4, car5], max_speed: 4000}");
        assert_int_equal(watch_run(&rig, 40 * TICKS_PER_SECOND).overlaps, 0);
        crashes += rig.view->totals.crashes;
        rig_close(&rig);
    }
    assert_true(crashes > 100);
}

static void vehicles_that_are_put_on_each_other_are_parted_at_once(void **state)
{
    Roads roads = roads_begin(*state, 20000, "");
    roads_write(&roads,
                "- {at: [0, 5150], obstacle: {shape: fence, points: [[0, 0], [20000, 0]]}}\n");
    for (int car = 0; car < 8; car++) {
        roads_write(&roads, "- {name: car%d, kind: car, at: [5000, 5000], heading: %d}\n", car,
                    car);
    }
    Rig rig = rig_open(roads.text, NULL);
    assert_int_equal(watch_overlaps(&rig), 0);
    assert_true(vec2_equal(rig_position(&rig, "car0"), (Vec2){5000, 5000}));
    rig_do(&rig, "{do: move, actors: [car7], to: [5100, 4990]}");
    assert_int_equal(watch_overlaps(&rig), 0);
    assert_int_equal(rig.view->totals.crashes, 8);
    for (int car = 0; car < 8; car++) {
        assert_true(rig_position(&rig, arena_format(*state, "car%d", car)).y < 5150);
    }
    // One that is carried through the rest pushes them aside.
    rig_do(&rig, "{do: move, actors: [car0], to: [5000, 3000], seconds: 3}");
    assert_int_equal(watch_run(&rig, 4 * TICKS_PER_SECOND).overlaps, 0);
    assert_true(vec2_equal(rig_position(&rig, "car0"), (Vec2){5000, 3000}));
    rig_close(&rig);
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_square_blow_stops_it_at_the_other_and_is_reported_once, &arena),
        cmocka_unit_test_prestate(a_glancing_blow_deflects_it_and_it_drives_on, &arena),
        cmocka_unit_test_prestate(blind_drivers_at_any_speed_never_overlap, &arena),
        cmocka_unit_test_prestate(vehicles_that_are_put_on_each_other_are_parted_at_once, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
