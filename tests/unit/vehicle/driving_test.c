// One vehicle or a few: the model, the three tasks, routes, leaders, and what is in the way.

#include "unit/vehicle/roads.h"
#include "unit/vehicle/watch.h"

#define FIELD "world: {size: [40000, 20000]}\nactors:\n"
// The car starts at [2000, 5000], and drives along y = 5000.
#define ROAD(keys)                                                                                 \
    FIELD "- {name: end, at: [38000, 5000], control_point: {}}\n"                                  \
          "- {name: car, at: [2000, 5000], vehicle: {" keys "}, route: {points: [end]}}\n"
#define BEND(actions)                                                                              \
    FIELD "- {name: a, at: [8000, 5000], control_point: {actions: [" actions "]}}\n"               \
          "- {name: b, at: [8000, 12000], control_point: {}}\n"                                    \
          "- {name: car, at: [2000, 5000], vehicle: {},\n"                                         \
          "   route: {points: [a, b], order: {type: sequential, looped: false}}}\n"

static void run_seconds(Rig *rig, uint32_t seconds)
{
    assert_int_equal(watch_run(rig, seconds * TICKS_PER_SECOND).crashes, 0);
}

static void run_until(Rig *rig, EventType type, uint32_t count)
{
    while (rig_count(rig, type, "car") < count) {
        rig_run(rig, 1);
        assert_true(rig->view->tick < 3000);
    }
}

static double heading_of(const Rig *rig, const char *name)
{
    return rig->view->headings.items[rig_slot(rig, name)];
}

static void throttle_is_as_set_until_top_speed(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD("give_way: false, throttle: 0.75"), NULL);
    double speed = 0;
    while (speed < 1190) {
        rig_run(&rig, 1);
        speed += (400 * 0.75 - 0.1 * speed) / 30;
        assert_near(watch_speed(&rig, "car"), speed, 0.01);
        assert_near(watch_reading(&rig, "car", "throttle"), 0.75, 0);
    }
    for (int tick = 0; tick < 30; tick++) {
        speed = watch_speed(&rig, "car");
        rig_run(&rig, 1);
        assert_near(watch_reading(&rig, "car", "throttle"), speed > 1199.99 ? 0 : 0.75, 0);
        assert_near(watch_speed(&rig, "car"), 1195, 5.01);
    }
    rig_close(&rig);
}

static void each_task_follows_its_formula(void **state)
{
    // Where two others stand, as the car sees them. Its range is 1,000.
    static const struct {
        int first[2], second[2];
        double throttle, brake, steer;
    } CASES[] = {
        {{800, 0}, {5000, 0}, 1, 0.2 * 1.5, 0},
        {{600, 450}, {900, -300}, 1, 0.25 * 1.5, 0}, // the nearer one counts
        {{480, 0}, {5000, 0}, 0, 0.52 * 1.5, 0},
        {{240, 180 + 1}, {5000, 0}, 0, 1, 0},
        {{1001, 0}, {-600, 0}, 1, 0, 0},
        {{0, 400}, {5000, 0}, 1, 0, -0.6 * 0.2},
        {{-300, -400}, {0, 800}, 1, 0, 0.5 * 0.2},
        {{450, 600}, {700, 0}, 1, 0.3 * 1.5, -0.25 * 0.2},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const char *scene = arena_format(
            *state,
            ROAD("give_way: false, sensor_range: 1000, brake_modifier: 1.5, steer_modifier: 0.2") //
            "- {at: [%d, %d], vehicle: {}}\n- {at: [%d, %d], vehicle: {}}\n",
            2000 + CASES[i].first[0], 5000 + CASES[i].first[1], 2000 + CASES[i].second[0],
            5000 + CASES[i].second[1]);
        Rig rig = rig_open(scene, NULL);
        rig_run(&rig, 1);
        assert_near(watch_reading(&rig, "car", "throttle"), CASES[i].throttle, 0);
        assert_near(watch_reading(&rig, "car", "brake"), CASES[i].brake, 1e-5);
        assert_near(watch_reading(&rig, "car", "steer"), CASES[i].steer, 1e-5);
        assert_near(watch_speed(&rig, "car"),
                    fmax(0, 400 * CASES[i].throttle - 1200 * CASES[i].brake) / 30, 1e-3);
        rig_close(&rig);
    }
}

// Its point is behind it and to the right, so it turns at full lock.
static void the_rear_axle_turns_on_the_bicycles_circle(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: a, at: [1000, 12000], control_point: {}}\n"
                             "- {name: car, at: [9000, 5000], vehicle: {}, route: {points: [a]}}\n",
                       NULL);
    const double radius = 270 / tan(35 * M_PI / 180);
    while (heading_of(&rig, "car") < 60) {
        rig_run(&rig, 1);
        assert_true(rig.view->tick < 200);
        assert_near(watch_reading(&rig, "car", "steer"), 1, 1e-5);
        Vec2 at = rig_position(&rig, "car");
        double angle = heading_of(&rig, "car") * M_PI / 180;
        assert_near(at.x - 135 * cos(angle), 9000 - 135 + radius * sin(angle), 0.2);
        assert_near(at.y - 135 * sin(angle), 5000 + radius * (1 - cos(angle)), 0.2);
    }
    rig_close(&rig);
}

static void it_drives_through_a_plain_point_and_stops_at_the_last(void **state)
{
    (void)state;
    Rig rig = rig_open(BEND("go_next"), NULL);
    run_until(&rig, EVENT_ARRIVE, 1);
    assert_near(watch_speed(&rig, "car"), 450, 15);
    assert_true(vec2_distance(rig_position(&rig, "car"), (Vec2){8000, 5000}) < 250);
    run_until(&rig, EVENT_FINISH, 1);
    run_seconds(&rig, 2);
    assert_near(vec2_distance(rig_position(&rig, "car"), (Vec2){8000, 12000}), 0, 5);
    assert_near(watch_speed(&rig, "car"), 0, 0);
    rig_close(&rig);
}

static void it_stops_at_a_point_with_other_actions(void **state)
{
    (void)state;
    Rig rig = rig_open(BEND("{do: wait, seconds: 2}, go_next"), NULL);
    run_until(&rig, EVENT_ARRIVE, 1);
    rig_run(&rig, 55);
    assert_near(vec2_distance(rig_position(&rig, "car"), (Vec2){8000, 5000}), 0, 5);
    run_until(&rig, EVENT_FINISH, 1);
    assert_near(vec2_distance(rig_position(&rig, "car"), (Vec2){8000, 12000}), 0, 10);
    rig_close(&rig);
}

// These have hairpins, and points by the world's edge.
static void it_drives_under_every_order(void **state)
{
    const char *orders[] = {"sequential", "random", "steps"};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
        Rig rig =
            rig_open(arena_format(*state,
                                  FIELD "- {name: a, at: [50, 50], control_point: {}}\n"
                                        "- {name: b, at: [5000, 900], control_point: {}}\n"
                                        "- {name: c, at: [4000, 4000], control_point: {}}\n"
                                        "- {name: d, at: [3500, 4200], control_point: {}}\n"
                                        "- {name: car, at: [2000, 2000], vehicle: {},\n"
                                        "   route: {points: [a, b, c, d], order: {type: %s}}}\n",
                                  orders[i]),
                     NULL);
        assert_true(watch_run(&rig, 120 * TICKS_PER_SECOND).longest_stand_s < 1);
        assert_true(rig_count(&rig, EVENT_ARRIVE, "car") >= 14);
        rig_close(&rig);
    }
}

static void it_stands_while_stopped_and_goes_on_when_started(void **state)
{
    const char *components[] = {"vehicle", "route"};
    for (int i = 0; i < 2; i++) {
        Rig rig = rig_open(ROAD(""), NULL);
        run_seconds(&rig, 5);
        rig_do(&rig,
               arena_format(*state, "{do: stop, actors: [car], component: %s}", components[i]));
        run_seconds(&rig, 1);
        Vec2 stood = rig_position(&rig, "car");
        run_seconds(&rig, 3);
        assert_true(vec2_equal(rig_position(&rig, "car"), stood));
        rig_do(&rig, "{do: start, actors: [car]}");
        run_until(&rig, EVENT_ARRIVE, 1);
        rig_close(&rig);
    }
}

static void after_a_jump_it_drives_straight_to_its_point(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD(""), NULL);
    run_seconds(&rig, 5);
    rig_do(&rig, "{do: move, actors: [car], to: [28000, 15000], heading: -45}");
    assert_true(watch_speed(&rig, "car") < 20);
    run_seconds(&rig, 5);
    Vec2 at = rig_position(&rig, "car");
    assert_true(at.x > 30000);
    assert_near(at.x + at.y, 43000, 2);
    rig_close(&rig);
}

static void it_is_carried_while_attached_and_drives_on_after(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD("") "- {name: ferry, at: [2000, 5000]}\n", NULL);
    rig_do(&rig, "{do: attach, actors: [car], to: ferry, offset: [0, 0]}");
    rig_do(&rig, "{do: move, actors: [ferry], to: [2000, 9000], seconds: 4}");
    run_seconds(&rig, 5);
    assert_near(vec2_distance(rig_position(&rig, "car"), (Vec2){2000, 9000}), 0, 1);
    rig_do(&rig, "{do: detach, actors: [car]}");
    run_until(&rig, EVENT_ARRIVE, 1);
    assert_near(vec2_distance(rig_position(&rig, "car"), (Vec2){38000, 5000}), 0, 5);
    rig_close(&rig);
}

#define CONVOY                                                                                     \
    BEND("go_next")                                                                                \
    "- {name: second, at: [1000, 4000], heading: 45, vehicle: {follow: car}}\n"                    \
    "- {name: third, at: [400, 3400], heading: 45, vehicle: {follow: second}}\n"

static void followers_go_by_their_leaders_start_and_round_its_corners(void **state)
{
    (void)state;
    Rig rig = rig_open(CONVOY, NULL);
    const Vec2 spots[] = {{1000, 4000}, {2000, 5000}, {8000, 5000}};
    float nearest[] = {INFINITY, INFINITY, INFINITY};
    for (int tick = 0; tick < 30 * TICKS_PER_SECOND; tick++) {
        rig_run(&rig, 1);
        for (int i = 0; i < 3; i++) {
            nearest[i] = fminf(nearest[i], vec2_distance(rig_position(&rig, "third"), spots[i]));
        }
    }
    assert_true(nearest[0] < 30 && nearest[1] < 150 && nearest[2] < 250);
    assert_near(vec2_distance(rig_position(&rig, "second"), (Vec2){8000, 11300}), 0, 20);
    assert_near(vec2_distance(rig_position(&rig, "third"), (Vec2){8000, 10600}), 0, 20);
    assert_int_equal(rig.view->totals.crashes, 0);
    rig_close(&rig);
}

static void the_three_tasks_alone_keep_a_convoy_apart(void **state)
{
    (void)state;
    Rig rig = rig_open(
        ROAD("give_way: false") "- {name: second, at: [1200, 5000], kind: follower}\n"
                                "- {name: third, at: [400, 5000], kind: follower}\n"
                                "kinds: {follower: {vehicle: {follow: car, give_way: false}}}\n",
        NULL);
    run_seconds(&rig, 20);
    assert_true(watch_speed(&rig, "third") > 1100);
    rig_do(&rig, "{do: stop, actors: [car]}");
    run_seconds(&rig, 10);
    assert_near(watch_speed(&rig, "second") + watch_speed(&rig, "third"), 0, 0);
    rig_close(&rig);
}

static void followers_stop_when_their_leader_despawns(void **state)
{
    (void)state;
    Rig rig = rig_open(CONVOY, NULL);
    run_seconds(&rig, 6);
    assert_true(watch_speed(&rig, "second") > 500 && watch_speed(&rig, "third") > 500);
    rig_do(&rig, "{do: destroy, actors: [car]}");
    run_seconds(&rig, 3);
    assert_near(watch_speed(&rig, "second") + watch_speed(&rig, "third"), 0, 0);
    rig_close(&rig);
}

static void an_empty_car_pulls_over_where_the_shoulder_is_clear_and_drives_on(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD("passengers: 0") "- {at: [5000, 5450], obstacle: {shape: rectangle, "
                                             "half_width: 3000, half_height: 100}}\n",
                       NULL);
    run_seconds(&rig, 20);
    assert_in_range(rig_position(&rig, "car").x, 8000, 11000);
    assert_near(rig_position(&rig, "car").y, 5400, 20);
    assert_near(heading_of(&rig, "car"), 0, 3);
    assert_near(watch_speed(&rig, "car"), 0, 0);
    rig_do(&rig, "{do: set, actors: [car], properties: {passengers: 1}}");
    run_seconds(&rig, 8);
    assert_near(rig_position(&rig, "car").y, 5000, 5);
    assert_true(watch_speed(&rig, "car") > 1190);
    rig_close(&rig);
}

static void a_car_that_has_parked_across_a_road_moves_on(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD("passengers: 0") "- {name: far, at: [4000, 1000], control_point: {}}\n"
                                             "- {name: other, at: [4000, 19000], heading: -90,\n"
                                             "   vehicle: {}, route: {points: [far]}}\n",
                       NULL);
    run_seconds(&rig, 8);
    assert_near(vec2_distance(rig_position(&rig, "car"), (Vec2){4000, 5400}), 0, 150);
    run_seconds(&rig, 30);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "other"), 1);
    assert_near(rig_position(&rig, "car").y, 5400, 20);
    rig_close(&rig);
}

static void an_empty_car_passes_one_that_stands_on_the_shoulder(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD("passengers: 0") "- {at: [4000, 5400], vehicle: {}}\n", NULL);
    run_seconds(&rig, 20);
    assert_in_range(rig_position(&rig, "car").x, 4500, 8000);
    assert_near(rig_position(&rig, "car").y, 5400, 20);
    assert_near(watch_speed(&rig, "car"), 0, 0);
    rig_close(&rig);
}

static void a_convoy_waits_behind_its_head_while_that_is_pulled_over(void **state)
{
    (void)state;
    Rig rig =
        rig_open(ROAD("") "- {name: second, at: [1200, 5000], vehicle: {follow: car}}\n", NULL);
    run_seconds(&rig, 5);
    rig_do(&rig, "{do: set, actors: [car], properties: {passengers: 0}}");
    run_seconds(&rig, 15);
    assert_near(rig_position(&rig, "car").y, 5400, 20);
    assert_near(rig_position(&rig, "car").x - rig_position(&rig, "second").x, 700, 20);
    assert_near(watch_speed(&rig, "second"), 0, 0);
    rig_do(&rig, "{do: set, actors: [car], properties: {passengers: 1}}");
    run_seconds(&rig, 10);
    assert_true(watch_speed(&rig, "second") > 1000);
    rig_close(&rig);
}

static void it_stops_short_of_what_is_on_its_path_and_no_other(void **state)
{
    static const struct {
        const char *keys;
        int radius;
    } THINGS[] = {
        {"flock: {foresight: 0}", 50},
        {"obstacle: {shape: square, half_width: 100}", 100},
        {"obstacle: {shape: fence, points: [[0, -100], [0, 100]]}", 10},
        {"vehicle: {}, heading: 90", 90},
    };
    for (size_t i = 0; i < sizeof THINGS / sizeof *THINGS; i++) {
        Rig rig = rig_open(arena_format(*state,
                                        ROAD("") "- {at: [6000, 5400], %s}\n"
                                                 "- {name: thing, at: [12000, 5000], %s}\n",
                                        THINGS[i].keys, THINGS[i].keys),
                           NULL);
        run_seconds(&rig, 1);
        while (watch_speed(&rig, "car") > 0) {
            assert_int_equal(watch_run(&rig, 1).crashes, 0);
            assert_true(rig.view->tick < 20 * TICKS_PER_SECOND);
        }
        assert_in_range(watch_distance(&rig, "car", rig_position(&rig, "thing")) - THINGS[i].radius,
                        50, 350);
        assert_true(rig_property(&rig, "car", "vehicle.braking").boolean);
        rig_do(&rig, "{do: destroy, actors: [thing]}");
        run_seconds(&rig, 1);
        assert_false(rig_property(&rig, "car", "vehicle.braking").boolean);
        run_until(&rig, EVENT_ARRIVE, 1);
        rig_close(&rig);
    }
}

static void it_stops_short_of_a_maps_wall(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {map: {file: wall.map, cell: 1000}}\nactors:\n"
                       "- {name: end, at: [7500, 500], control_point: {}}\n"
                       "- {name: car, at: [500, 500], vehicle: {}, route: {points: [end]}}\n",
                       "wall.map", "type octile\nheight 1\nwidth 8\nmap\n......@.\n", NULL);
    run_seconds(&rig, 15);
    assert_near(rig_position(&rig, "car").x, 6000 - 225 - 100, 5);
    rig_close(&rig);
}

static void it_never_enters_an_obstacle_that_comes_too_late_to_brake_for(void **state)
{
    Rig rig = rig_open(
        ROAD("") "- {name: rock, at: [100, 100], obstacle: {shape: square, half_width: 100}}\n",
        NULL);
    run_seconds(&rig, 5);
    float face = rig_position(&rig, "car").x + 400;
    rig_do(&rig, arena_format(*state, "{do: move, actors: [rock], to: [%f, 5000]}", face + 100));
    float nearest_cm = INFINITY;
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        rig_run(&rig, 1);
        nearest_cm = fminf(nearest_cm, face - rig_position(&rig, "car").x);
    }
    assert_in_range(nearest_cm, 225, 270);
    rig_close(&rig);
}

static void sheep_go_round_a_vehicle(void **state)
{
    (void)state;
    Rig rig = rig_open(FIELD "- {name: car, at: [5000, 5000], vehicle: {}}\n"
                             "- {name: sheep, at: [5170, 4000], heading: 90, "
                             "flock: {cruise_speed: 200}}\n",
                       NULL);
    for (int tick = 0; tick < 10 * TICKS_PER_SECOND; tick++) {
        rig_run(&rig, 1);
        assert_true(watch_distance(&rig, "car", rig_position(&rig, "sheep")) > 45);
    }
    assert_true(rig_position(&rig, "sheep").y > 5300);
    rig_close(&rig);
}

static void it_brakes_for_a_herder_who_cannot_walk_through_it(void **state)
{
    (void)state;
    Rig rig = rig_open(ROAD("") "- {at: [9000, 5000], player_start: {}}\n", NULL);
    Slot herder = id_slot(rig_join(&rig, 1, NULL, false));
    run_seconds(&rig, 12);
    assert_near(rig_position(&rig, "car").x, 9000 - 50 - 100 - 225, 20);
    for (int tick = 0; tick < 60; tick++) {
        rig_input(&rig, (Input){.type = INPUT_STEER, .player = 1, .steer = {-STEER_FULL, 0}});
        assert_true(watch_distance(&rig, "car", rig.view->motions.items[herder].position) > 49);
    }
    assert_near(watch_distance(&rig, "car", rig.view->motions.items[herder].position), 50, 1);
    rig_close(&rig);
}

static void two_that_start_on_one_spot_part_and_both_finish(void **state)
{
    Roads roads = roads_begin(*state, 20000, "");
    for (int i = 0; i < 2; i++) {
        roads_add_car(&roads, (Vec2){2000, 2000}, &(Vec2){9000, 2000}, 1, false);
    }
    Rig rig = rig_open(roads.text, NULL);
    assert_int_equal(rig.view->totals.crashes, 1);
    assert_int_equal(watch_run(&rig, 30 * TICKS_PER_SECOND).crashes, 0);
    assert_int_equal(rig_count(&rig, EVENT_FINISH, NULL), 2);
    assert_near(rig_position(&rig, "car0").x + rig_position(&rig, "car1").x, 2 * 9000 - 700, 60);
    rig_close(&rig);
}

static void a_spawner_puts_no_car_in_front_of_a_moving_one(void **state)
{
    (void)state;
    Rig rig =
        rig_open(FIELD "- {name: a, at: [12000, 5000], control_point: {}}\n"
                       "- {name: b, at: [12000, 7000], control_point: {}}\n"
                       "- {name: c, at: [2000, 7000], control_point: {}}\n"
                       "- {name: d, at: [2000, 5000], control_point: {}}\n"
                       "- {name: depot, at: [8000, 5000], spawner: {kind: car, at_start: false}}\n"
                       "- {name: car, kind: car, at: [3000, 5000]}\n"
                       "kinds: {car: {vehicle: {}, route: {points: [a, b, c, d]}}}\n",
                 NULL);
    while (rig_position(&rig, "car").x < 8000 - 800) {
        rig_run(&rig, 1);
    }
    rig_do(&rig, "{do: spawn, actors: [depot]}");
    rig_run(&rig, 3 * TICKS_PER_SECOND);
    assert_true(rig_position(&rig, "depot.1").x < rig_position(&rig, "car").x);
    assert_int_equal(rig.view->totals.crashes, 0);
    rig_close(&rig);
}

static void a_restored_world_drives_on_to_the_bit(void **state)
{
    const char *scenes[] = {"convoy", roads_town(*state, (Town){3, 3000, 14, 5}, "")};
    for (int i = 0; i < 2; i++) {
        Rig unbroken = rig_open(scenes[i], NULL), restored = rig_open(scenes[i], NULL);
        for (int round = 0; round < 40; round++) {
            assert_int_equal(watch_run(&unbroken, 43).crashes, 0);
            rig_save_and_restore(&restored);
            rig_run(&restored, 43);
            assert_int_equal(world_hash(restored.world), world_hash(unbroken.world));
        }
        rig_close(&unbroken);
        rig_close(&restored);
    }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(throttle_is_as_set_until_top_speed, &arena),
        cmocka_unit_test_prestate(each_task_follows_its_formula, &arena),
        cmocka_unit_test_prestate(the_rear_axle_turns_on_the_bicycles_circle, &arena),
        cmocka_unit_test_prestate(it_drives_through_a_plain_point_and_stops_at_the_last, &arena),
        cmocka_unit_test_prestate(it_stops_at_a_point_with_other_actions, &arena),
        cmocka_unit_test_prestate(it_drives_under_every_order, &arena),
        cmocka_unit_test_prestate(it_stands_while_stopped_and_goes_on_when_started, &arena),
        cmocka_unit_test_prestate(after_a_jump_it_drives_straight_to_its_point, &arena),
        cmocka_unit_test_prestate(it_is_carried_while_attached_and_drives_on_after, &arena),
        cmocka_unit_test_prestate(followers_go_by_their_leaders_start_and_round_its_corners,
                                  &arena),
        cmocka_unit_test_prestate(the_three_tasks_alone_keep_a_convoy_apart, &arena),
        cmocka_unit_test_prestate(followers_stop_when_their_leader_despawns, &arena),
        cmocka_unit_test_prestate(an_empty_car_pulls_over_where_the_shoulder_is_clear_and_drives_on,
                                  &arena),
        cmocka_unit_test_prestate(a_car_that_has_parked_across_a_road_moves_on, &arena),
        cmocka_unit_test_prestate(an_empty_car_passes_one_that_stands_on_the_shoulder, &arena),
        cmocka_unit_test_prestate(a_convoy_waits_behind_its_head_while_that_is_pulled_over, &arena),
        cmocka_unit_test_prestate(it_stops_short_of_what_is_on_its_path_and_no_other, &arena),
        cmocka_unit_test_prestate(it_stops_short_of_a_maps_wall, &arena),
        cmocka_unit_test_prestate(it_never_enters_an_obstacle_that_comes_too_late_to_brake_for,
                                  &arena),
        cmocka_unit_test_prestate(sheep_go_round_a_vehicle, &arena),
        cmocka_unit_test_prestate(it_brakes_for_a_herder_who_cannot_walk_through_it, &arena),
        cmocka_unit_test_prestate(two_that_start_on_one_spot_part_and_both_finish, &arena),
        cmocka_unit_test_prestate(a_spawner_puts_no_car_in_front_of_a_moving_one, &arena),
        cmocka_unit_test_prestate(a_restored_world_drives_on_to_the_bit, &arena),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
