// Reversing, turning, passing and making way, and `blocked` where none of them helps.

#include "base/random.h"
#include "geometry/trig.h"
#include "motion/chassis.h"
#include "unit/vehicle/layouts.h"
#include "unit/vehicle/watch.h"
#include "world/vehicle/manoeuvre.h"

#define FIELD "world: {size: [30000, 20000]}\nactors:\n"
// The car drives along y = 5000.
#define ROAD                                                                                       \
    FIELD "- {name: end, at: [16000, 5000], control_point: {}}\n"                                  \
          "- {name: car, at: [2000, 5000], vehicle: {}, route: {points: [end]}}\n"
// Fences from one x to another, so far to either side of y = 5000.
#define LANE(from, to, half)                                                                       \
    "- {at: [0, 5000], obstacle: {shape: fence, points: [[" #from ", " #half "], [" #to ", " #half \
    "]]}}\n"                                                                                       \
    "- {at: [0, 5000], obstacle: {shape: fence, points: [[" #from ", -" #half "], [" #to           \
    ", -" #half "]]}}\n"

// Runs until there have been so many such events. Nothing may crash, or report that it is blocked.
static void run_until(Rig *rig, EventType type, const char *name, uint32_t count, uint32_t seconds)
{
    while (rig_count(rig, type, name) < count) {
        assert_true(rig->view->tick < seconds * TICKS_PER_SECOND);
        assert_int_equal(watch_run(rig, 1).crashes, 0);
    }
    assert_int_equal(rig_count(rig, EVENT_BLOCKED, NULL), 0);
}

static bool is_reversing(const Rig *rig, const char *name)
{
    Slot slot = rig_slot(rig, name);
    return vec2_dot(rig->view->motions.items[slot].velocity,
                    trig_direction(rig->view->headings.items[slot])) < 0;
}

static void in_reverse_the_rear_axle_keeps_to_the_same_circle(void **state)
{
    (void)state;
    const double radius = 270 / tan(35 * M_PI / 180);
    Chassis chassis = {.motion.position = {135, 0}};
    double speed = 0;
    for (int tick = 0; tick < 90; tick++) {
        chassis = chassis_step(chassis, (Controls){.throttle = -1, .steer = 1}, 1200);
        speed = fmin(450, speed + (400 - 0.1 * speed) / 30);
        double angle = chassis.heading * M_PI / 180;
        assert_near(chassis.speed, -speed, 0.01);
        assert_near(chassis.motion.position.x - 135 * cos(angle), radius * sin(angle), 0.2);
        assert_near(chassis.motion.position.y - 135 * sin(angle), radius * (1 - cos(angle)), 0.2);
    }
    // Forward throttle slows it, and it stands for a tick before it goes the other way.
    while (chassis.speed < 0) {
        chassis = chassis_step(chassis, (Controls){.throttle = 1}, 1200);
    }
    assert_near(chassis.speed, 0, 0);
    assert_near(chassis_step(chassis, (Controls){.throttle = 1}, 1200).speed, 400.0 / 30, 1e-4);
}

static void it_gets_within_reach_of_a_point_inside_its_turning_circle(void **state)
{
    for (uint64_t seed = 0; seed < 80; seed++) {
        Random random = random_stream(seed, 0);
        // It is to stop there or to drive through, and the point is near the middle of the circle.
        Vec2 off = vec2_scale(trig_direction(random_between(&random, 0, 360)),
                              random_between(&random, 0, 290));
        Vec2 point = {roundf(5000 - 135 + off.x),
                      roundf(5000 + (seed % 2 ? 386.0f : -386.0f) + off.y)};
        const int reach = seed % 3 ? 50 : 15;
        Rig rig =
            rig_open(arena_format(*state,
                                  FIELD "- {name: a, at: [%f, %f], control_point: {reach: %d%s}}\n"
                                        "- {name: b, at: [12000, 5000], control_point: {}}\n"
                                        "- {name: car, at: [5000, 5000], vehicle: {give_way: %s}, "
                                        "route: {points: [a, b]}}\n",
                                  point.x, point.y, reach, seed % 4 < 2 ? "" : ", actions: []",
                                  seed % 5 ? "true" : "false"),
                     NULL);
        run_until(&rig, EVENT_ARRIVE, "car", 1, 20);
        assert_true(vec2_distance(rig_position(&rig, "car"), point) <= (float)reach);
        rig_close(&rig);
    }
}

static void it_turns_in_a_street_too_narrow_for_its_circle_or_backs_out(void **state)
{
    const int halves[] = {450, 330, 200, 130};
    for (int i = 0; i < 4; i++) {
        Rig rig = rig_open(
            arena_format(*state,
                         FIELD
                         "- {name: end, at: [1500, 5000], control_point: {}}\n"
                         "- {name: car, at: [7000, 5000], vehicle: {}, route: {points: [end]}}\n"
                         "- {at: [4000, 5000], obstacle: {shape: fence, points: [[0, %d], [4000, "
                         "%d], [4000, %d], [0, %d]]}}\n",
                         halves[i], halves[i], -halves[i], -halves[i]),
            NULL);
        bool has_reversed = false;
        while (rig_count(&rig, EVENT_ARRIVE, "car") == 0) {
            assert_true(rig.view->tick < 40 * TICKS_PER_SECOND);
            rig_run(&rig, 1);
            has_reversed |= is_reversing(&rig, "car") && watch_reading(&rig, "car", "throttle") < 0;
            float x = fmaxf(4000, rig_position(&rig, "car").x);
            assert_true(watch_distance(&rig, "car", (Vec2){x, 5000.0f + (float)halves[i]}) > 0);
            assert_true(watch_distance(&rig, "car", (Vec2){x, 5000.0f - (float)halves[i]}) > 0);
        }
        assert_true(has_reversed);
        assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
        rig_close(&rig);
    }
}

static void it_passes_what_stands_in_its_lane_and_comes_back_to_its_line(void **state)
{
    const char *const things[] = {"vehicle: {}", "vehicle: {}, heading: 70", "flock: {}",
                                  "route: {}", "obstacle: {shape: circle, radius: 400}"};
    for (size_t i = 0; i < sizeof things / sizeof *things; i++) {
        Rig rig = rig_open(
            arena_format(*state, ROAD "- {name: thing, at: [8000, 5020], %s}\n", things[i]), NULL);
        while (rig_position(&rig, "car").x < 12000) {
            assert_true(rig.view->tick < 25 * TICKS_PER_SECOND);
            assert_int_equal(watch_run(&rig, 1).crashes, 0);
            assert_true(watch_distance(&rig, "car", rig_position(&rig, "thing")) > 50);
        }
        assert_near(rig_position(&rig, "car").y, 5000, 10);
        run_until(&rig, EVENT_ARRIVE, "car", 1, 35);
        rig_close(&rig);
    }
}

static void it_waits_for_a_gap_in_the_other_lane_to_pass(void **state)
{
    Roads roads = roads_begin(*state, 60000, "");
    roads_write(
        &roads,
        "- {at: [0, 4800], obstacle: {shape: fence, points: [[0, 420], [60000, 420], [60000, "
        "-420], [0, -420]]}}\n"
        "- {kind: car, at: [8000, 5000]}\n"
        "- {name: exit, at: [500, 4600], control_point: {reach: 300, actions: [destroy]}}\n");
    roads_add_car(&roads, (Vec2){3000, 5000}, &(Vec2){14000, 5000}, 1, false);
    for (int car = 0; car < 12; car++) {
        roads_write(&roads,
                    "- {kind: car, at: [%d, 4600], heading: 180, route: {points: [exit]}}\n",
                    12000 + 2500 * car);
    }
    Rig rig = rig_open(roads.text, NULL);
    run_until(&rig, EVENT_ARRIVE, "car0", 1, 45);
    run_until(&rig, EVENT_ARRIVE, NULL, 13, 90);
    rig_close(&rig);
}

#define ONCOMING                                                                                   \
    "- {name: start, at: [2000, 5000], control_point: {}}\n"                                       \
    "- {name: other, at: [16000, 5000], heading: 180, vehicle: {}, route: {points: [start]}}\n"

static void two_that_meet_in_the_open_keep_right_and_never_stop(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD ONCOMING, NULL);
    rig_run(&rig, 3 * TICKS_PER_SECOND);
    while (rig_position(&rig, "car").x < rig_position(&rig, "other").x) {
        assert_int_equal(watch_run(&rig, 1).crashes, 0);
        assert_true(watch_speed(&rig, "car") > 400 && watch_speed(&rig, "other") > 400);
    }
    assert_true(rig_position(&rig, "car").y > 5100 && rig_position(&rig, "other").y < 4900);
    run_until(&rig, EVENT_ARRIVE, NULL, 2, 20);
    rig_close(&rig);
}

// The lane is too long to see through, and each has another behind it.
static void of_two_queues_that_meet_in_a_narrow_lane_one_backs_out(void **state)
{
    (void)state;
    Rig rig = rig_open(
        FIELD LANE(
            7000, 17000,
            160) "- {name: east, at: [26000, 5000], control_point: {reach: 300, actions: "
                 "[destroy]}}\n"
                 "- {name: west, at: [1000, 5000], control_point: {reach: 300, actions: "
                 "[destroy]}}\n"
                 "- {at: [6500, 5000], vehicle: {}, route: {points: [east]}}\n"
                 "- {at: [5700, 5000], vehicle: {}, route: {points: [east]}}\n"
                 "- {at: [17500, 5000], heading: 180, vehicle: {}, route: {points: [west]}}\n"
                 "- {at: [18300, 5000], heading: 180, vehicle: {}, route: {points: [west]}}\n",
        NULL);
    run_until(&rig, EVENT_ARRIVE, NULL, 4, 120);
    rig_close(&rig);
}

// Walkers are caught between the two, and another follows each. None can pass a car on the bridge.
static void two_that_meet_on_a_bridge_with_walkers_all_get_over(void **state)
{
    for (int half = 140; half <= 180; half += 20) {
        Roads roads = roads_begin(*state, 20000, "");
        roads_write(
            &roads,
            "- {at: [10000, 0], obstacle: {shape: rectangle, half_width: 1500, half_height: %d}}\n"
            "- {at: [10000, 20000], obstacle: {shape: rectangle, half_width: 1500, half_height: "
            "%d}}\n"
            "- {name: p0, at: [16000, 10000], control_point: {reach: 300, actions: [destroy]}}\n"
            "- {name: p1, at: [4000, 10000], control_point: {reach: 300, actions: [destroy]}}\n"
            "- {kind: car, at: [9300, 10000], route: {points: [p0]}}\n"
            "- {kind: car, at: [10700, 10000], heading: 180, route: {points: [p1]}}\n",
            10000 - half, 10000 - half);
        const int walkers_x[] = {8700, 11300, 10100, 9900};
        for (int i = 0; i < 4; i++) {
            roads_write(&roads, "- {at: [%d, 10000], route: {points: [p%d]}}\n", walkers_x[i],
                        i % 2);
        }
        Rig rig = rig_open(roads.text, NULL);
        while (rig_count(&rig, EVENT_ARRIVE, NULL) < 6) {
            assert_true(rig.view->tick < 180 * TICKS_PER_SECOND);
            rig_run(&rig, 1);
        }
        assert_int_equal(rig.view->totals.crashes, 0);
        rig_close(&rig);
    }
}

static void a_sheep_that_it_cannot_pass_is_shooed(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD LANE(1000, 9000, 170) "- {at: [7500, 5000], flock: {}}\n", NULL);
    run_until(&rig, EVENT_ARRIVE, "car", 1, 60);
    rig_close(&rig);
}

static void it_finds_the_far_gap_in_a_long_fence_and_its_follower_comes_too(void **state)
{
    (void)state;
    Rig rig =
        rig_open(ROAD "- {name: second, at: [1200, 5000], vehicle: {follow: car}}\n"
                      "- {at: [9000, 0], obstacle: {shape: fence, points: [[0, 0], [0, 17000]]}}\n",
                 NULL);
    run_until(&rig, EVENT_ARRIVE, "car", 1, 60);
    assert_int_equal(watch_run(&rig, 20 * TICKS_PER_SECOND).crashes, 0);
    assert_near(vec2_distance(rig_position(&rig, "second"), (Vec2){16000, 5000}), 700, 100);
    rig_close(&rig);
}

// Two streets lead through a block, 100 m apart, and neither is wide enough to turn in.
static void it_takes_another_street_when_a_parked_car_closes_its_own(void **state)
{
    for (int half = 170; half <= 250; half += 80) {
        Rig rig = rig_open(arena_format(*state,
                                        ROAD "- {at: [8000, 5000], vehicle: {}}\n"
                                             "- {at: [9000, 0], obstacle: {shape: rectangle, "
                                             "half_width: 5000, half_height: %d}}\n"
                                             "- {at: [9000, 10000], obstacle: {shape: rectangle, "
                                             "half_width: 5000, half_height: %d}}\n"
                                             "- {at: [9000, 20000], obstacle: {shape: rectangle, "
                                             "half_width: 5000, half_height: %d}}\n",
                                        5000 - half, 5000 - half, 5000 - half),
                           NULL);
        run_until(&rig, EVENT_ARRIVE, "car", 1, 100);
        rig_close(&rig);
    }
}

// On full lock the outer front corner sweeps the widest circle. The other points a corner at that.
static void a_manoeuvre_sees_the_slightest_graze_of_two_corners(void **state)
{
    (void)state;
    const Pose start = {{135, 0}, {1, 0}};
    const Vec2 centre = {0, (float)(270 / tan(35 * M_PI / 180))};
    const Manoeuvre turn = {1, {{CHASSIS_TIGHTEST_PER_CM, 900}}};
    const Vec2 corner = vec2_subtract((Vec2){360, -90}, centre);
    for (int degrees = 20; degrees < 90; degrees++) {
        Vec2 out = vec2_rotate(vec2_direction_or(corner, corner), trig_direction((float)degrees));
        Vec2 facing = vec2_rotate(out, trig_direction(-45));
        Vec2 middle = vec2_add(centre, vec2_rotate((Vec2){225, 90}, facing));
        Pose grazed = {vec2_add_scaled(middle, out, vec2_length(corner) - 0.1f), facing};
        Pose missed = {vec2_add_scaled(middle, out, vec2_length(corner) + 8), facing};
        assert_true(manoeuvre_gap_cm(&turn, start, grazed) < 900);
        assert_true(manoeuvre_gap_cm(&turn, start, missed) == INFINITY);
    }
}

// Its cars often make way, and wait for those that have. There is always a way out.
static void nobody_says_blocked_for_one_that_is_about_to_drive_off(void **state)
{
    Rig rig = rig_open(layout_generate(*state, 710014).scene, NULL);
    assert_int_equal(watch_run(&rig, TEN_MINUTES).crashes, 0);
    assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
    rig_close(&rig);
}

static void with_no_way_it_says_blocked_once_and_goes_on_when_one_opens(void **state)
{
    const char *const plugs[] = {"vehicle: {}", "obstacle: {shape: square, half_width: 120}",
                                 "flock: {fear: 0}"};
    for (size_t i = 0; i < sizeof plugs / sizeof *plugs; i++) {
        Rig rig = rig_open(
            arena_format(
                *state,
                ROAD LANE(
                    0, 30000,
                    190) "- {name: second, at: [1000, 5000], vehicle: {}, route: {points: [end]}}\n"
                         "- {name: plug, at: [8000, 5000], %s}\n",
                plugs[i]),
            NULL);
        assert_int_equal(watch_run(&rig, 70 * TICKS_PER_SECOND).crashes, 0);
        assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "car"), "end");
        assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "second"), "end");
        assert_true(rig_event(&rig, EVENT_BLOCKED, "car", 0).tick < 25 * TICKS_PER_SECOND);
        rig_do(&rig, "{do: destroy, actors: [plug]}");
        assert_int_equal(watch_run(&rig, 15 * TICKS_PER_SECOND).crashes, 0);
        assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "car"), 1);
        rig_close(&rig);
    }
}

// Every car takes the last exit, and they come faster than it can carry them.
static void a_small_roundabout_fed_from_all_sides_empties(void **state)
{
    const Vec2 middle = {15000, 15000};
    for (int radius = 1100; radius <= 1700; radius += 300) {
        Roads roads = roads_begin(*state, 30000, "");
        for (int arm = 0; arm < 4; arm++) {
            Vec2 in = trig_direction(90.0f * (float)arm),
                 out = trig_direction(90.0f * (float)(arm + 3));
            Vec2 points[11] = {vec2_add(middle, vec2_rotate((Vec2){(float)radius + 800, 250}, in))};
            for (int i = 1; i < 9; i++) {
                points[i] = vec2_add_scaled(middle, trig_direction((float)(90 * arm + 30 * i)),
                                            (float)radius);
            }
            points[9] = vec2_add(middle, vec2_rotate((Vec2){(float)radius + 800, -250}, out));
            for (int car = 0; car < 6; car++) {
                points[10] =
                    vec2_add(middle, vec2_rotate((Vec2){(float)(14000 - 900 * car), -250}, out));
                roads_add_car(&roads, vec2_add_scaled(points[0], in, (float)(2000 + 800 * car)),
                              points, 11, false);
            }
        }
        Rig rig = rig_open(roads.text, NULL);
        run_until(&rig, EVENT_FINISH, NULL, 24, 180);
        rig_close(&rig);
    }
}

// The saves fall in manoeuvres, detours, pauses and queues for an alley.
static void a_restored_world_gets_round_to_the_bit(void **state)
{
    const uint64_t seeds[] = {11, 14, 15};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) {
        const char *scene = layout_generate(*state, seeds[i]).scene;
        Rig unbroken = rig_open(scene, NULL), restored = rig_open(scene, NULL);
        uint32_t in_reverse = 0;
        for (int round = 0; round < 120; round++) {
            rig_run(&unbroken, 23);
            in_reverse += is_reversing(&restored, "car0") || is_reversing(&restored, "car1");
            rig_save_and_restore(&restored);
            rig_run(&restored, 23);
            assert_int_equal(world_hash(restored.world), world_hash(unbroken.world));
        }
        assert_true(in_reverse > 0);
        rig_close(&unbroken);
        rig_close(&restored);
    }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(in_reverse_the_rear_axle_keeps_to_the_same_circle, &arena),
        cmocka_unit_test_prestate(it_gets_within_reach_of_a_point_inside_its_turning_circle,
                                  &arena),
        cmocka_unit_test_prestate(it_turns_in_a_street_too_narrow_for_its_circle_or_backs_out,
                                  &arena),
        cmocka_unit_test_prestate(it_passes_what_stands_in_its_lane_and_comes_back_to_its_line,
                                  &arena),
        cmocka_unit_test_prestate(it_waits_for_a_gap_in_the_other_lane_to_pass, &arena),
        cmocka_unit_test_prestate(two_that_meet_in_the_open_keep_right_and_never_stop, &arena),
        cmocka_unit_test_prestate(of_two_queues_that_meet_in_a_narrow_lane_one_backs_out, &arena),
        cmocka_unit_test_prestate(two_that_meet_on_a_bridge_with_walkers_all_get_over, &arena),
        cmocka_unit_test_prestate(a_sheep_that_it_cannot_pass_is_shooed, &arena),
        cmocka_unit_test_prestate(it_finds_the_far_gap_in_a_long_fence_and_its_follower_comes_too,
                                  &arena),
        cmocka_unit_test_prestate(it_takes_another_street_when_a_parked_car_closes_its_own, &arena),
        cmocka_unit_test_prestate(a_manoeuvre_sees_the_slightest_graze_of_two_corners, &arena),
        cmocka_unit_test_prestate(nobody_says_blocked_for_one_that_is_about_to_drive_off, &arena),
        cmocka_unit_test_prestate(with_no_way_it_says_blocked_once_and_goes_on_when_one_opens,
                                  &arena),
        cmocka_unit_test_prestate(a_small_roundabout_fed_from_all_sides_empties, &arena),
        cmocka_unit_test_prestate(a_restored_world_gets_round_to_the_bit, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
