// Players who drive: how the vehicle answers, getting in and out, and what the others do about it.

#include "base/random.h"
#include "geometry/trig.h"
#include "unit/vehicle/watch.h"

enum {
    SECOND = TICKS_PER_SECOND
};

static const Steer EAST = {127, 0}, WEST = {-127, 0}, SOUTH = {0, 127}, NORTH = {0, -127};
static const Steer NOWHERE = {0, 0};

#define START "world: {size: [40000, 20000]}\nactors:\n  - {at: [1000, 1000], player_start: {}}\n"
#define YARD START "  - {name: van, at: [5000, 10000], vehicle: {}}\n"
#define FENCE(points)                                                                              \
    "  - {at: [0, 0], obstacle: {shape: fence, thickness: 20, points: " points "}}\n"

static ActorId herder_of(const Rig *rig, PlayerId player)
{
    return view_find_player(rig->view, player)->herder;
}

static void act(Rig *rig, PlayerId player, const char *action)
{
    rig_input(rig,
              (Input){.type = INPUT_ACTION, .action = action, .subject = herder_of(rig, player)});
}

static Rig at_the_wheel(const char *scene)
{
    Rig rig = rig_open(scene, NULL);
    rig_join(&rig, 1, NULL, false);
    act(&rig, 1, "{do: drive, vehicle: van}");
    return rig;
}

static void steer(Rig *rig, Steer way, uint32_t ticks)
{
    rig_input(rig, (Input){INPUT_STEER, 1, .steer = way});
    rig_run(rig, ticks - 1);
}

static Vec2 herder_at(const Rig *rig)
{
    return rig->view->motions.items[id_slot(herder_of(rig, 1))].position;
}

static float van_heading(const Rig *rig)
{
    return rig->view->headings.items[rig_slot(rig, "van")];
}

static ActorId driver(const Rig *rig)
{
    return (ActorId)rig_property(rig, "van", "vehicle.driver").number;
}

static bool is_on_foot(const Rig *rig, PlayerId player)
{
    return view_detail(rig->view, id_slot(herder_of(rig, player)))->parent == NO_ACTOR &&
           view_find_player(rig->view, player)->wheel.vehicle == NO_ACTOR;
}

static void it_goes_where_it_is_steered_and_stops_when_let_go(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD);
    assert_int_equal(driver(&rig), herder_of(&rig, 1));
    steer(&rig, EAST, SECOND);
    assert_near(watch_speed(&rig, "van"), 4000 * (1 - exp(-0.1)), 2);
    steer(&rig, EAST, 4 * SECOND);
    assert_near(watch_speed(&rig, "van"), 1200, 0.1);
    steer(&rig, (Steer){0, 64}, 3 * SECOND);
    assert_near(van_heading(&rig), 90, 0.5);
    assert_near(watch_speed(&rig, "van"), 1200 * 64 / 127.0, 1);
    steer(&rig, NOWHERE, SECOND);
    assert_near(watch_speed(&rig, "van"), 0, 0);
    assert_true(vec2_equal(herder_at(&rig), rig_position(&rig, "van")));
    rig_close(&rig);
}

static void steering_behind_it_brakes_and_then_reverses(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD);
    steer(&rig, EAST, 3 * SECOND);
    steer(&rig, WEST, 3 * SECOND);
    assert_near(van_heading(&rig), 0, 0);
    assert_near(rig.view->motions.items[rig_slot(&rig, "van")].velocity.x, -450, 0.1);
    steer(&rig, (Steer){-90, 90}, 3 * SECOND);
    assert_near(van_heading(&rig), -45, 1);
    // The tail points south-west, so south-east is to its side: it stops, and turns there nose
    // first.
    steer(&rig, (Steer){90, 90}, 4 * SECOND);
    assert_near(van_heading(&rig), 45, 1);
    rig_close(&rig);
}

static void it_stands_still_at_a_wall_and_can_steer_off_it(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD FENCE("[[8000, 0], [8000, 20000]]"));
    steer(&rig, EAST, 6 * SECOND);
    Vec2 stopped = rig_position(&rig, "van");
    assert_near(stopped.x, 8000 - 10 - 225, 1);
    for (int i = 0; i < SECOND; i++) {
        rig_run(&rig, 1);
        assert_true(vec2_equal(rig_position(&rig, "van"), stopped) &&
                    watch_speed(&rig, "van") == 0);
    }
    steer(&rig, SOUTH, 5 * SECOND);
    assert_near(van_heading(&rig), 90, 1);
    assert_true(rig_position(&rig, "van").y > 11500);
    // Pressed against it at 20 degrees, it slides on.
    steer(&rig, (Steer){43, 119}, 2 * SECOND);
    assert_true(watch_speed(&rig, "van") > 900 && rig_position(&rig, "van").x < 7900);
    rig_close(&rig);
}

static void a_crash_stops_it_and_is_reported_once(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD "  - {name: car, at: [9000, 10000], heading: 90, vehicle: {}}\n");
    steer(&rig, EAST, 8 * SECOND);
    assert_near(rig_position(&rig, "van").x, 9000 - 90 - 225, 1);
    assert_int_equal(rig_count(&rig, EVENT_CRASH, NULL), 1);
    steer(&rig, WEST, 2 * SECOND);
    steer(&rig, EAST, 4 * SECOND);
    assert_int_equal(rig_count(&rig, EVENT_CRASH, NULL), 2);
    assert_true(vec2_equal(rig_position(&rig, "car"), (Vec2){9000, 10000}));
    rig_close(&rig);
}

static void a_herder_gets_out_on_its_own_side_of_a_fence_or_not_at_all(void **state)
{
    (void)state;
#define LEFT FENCE("[[4000, 9895], [6000, 9895]]")
#define RIGHT FENCE("[[4000, 10105], [6000, 10105]]")
#define ENDS FENCE("[[4760, 9000], [4760, 11000]]") "  - {at: [5460, 10000], vehicle: {}}\n"
    const struct {
        const char *scene;
        Vec2 side;
    } cases[] = {{YARD, {0, -1}},
                 {YARD LEFT, {0, 1}},
                 {YARD LEFT RIGHT, {-1, 0}},
                 {YARD LEFT RIGHT ENDS, {0, 0}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig rig = at_the_wheel(cases[i].scene);
        act(&rig, 1, "alight");
        bool has_room = !vec2_equal(cases[i].side, (Vec2){0, 0});
        float out_cm = rig.view->actors.items[id_slot(herder_of(&rig, 1))].radius + 20;
        assert_near(herder_at(&rig).x, 5000 + cases[i].side.x * (225 + out_cm), 0.01);
        assert_near(herder_at(&rig).y, 10000 + cases[i].side.y * (90 + out_cm), 0.01);
        assert_int_equal(is_on_foot(&rig, 1), has_room);
        assert_int_equal(rig_count(&rig, EVENT_REFUSED, NULL), !has_room);
        rig_close(&rig);
    }
}

static void the_first_at_a_wheel_keeps_it_until_they_leave(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD);
    rig_join(&rig, 2, NULL, false);
    act(&rig, 2, "{do: drive, vehicle: van}");
    assert_true(driver(&rig) == herder_of(&rig, 1) && is_on_foot(&rig, 2));
    assert_string_equal(rig_texts(&rig, EVENT_REFUSED, NULL) +
                            strlen(rig_texts(&rig, EVENT_REFUSED, NULL)) - 23,
                        "is driving that vehicle");
    steer(&rig, EAST, 3 * SECOND);
    rig_input(&rig, (Input){.type = INPUT_LEAVE, .player = 1});
    rig_run_beside_restored(&rig, 2 * SECOND);
    assert_true(driver(&rig) == NO_ACTOR && watch_speed(&rig, "van") == 0);
    act(&rig, 2, "{do: drive, vehicle: van}");
    assert_int_equal(driver(&rig), herder_of(&rig, 2));
    rig_close(&rig);
}

static void whatever_takes_the_herder_or_the_vehicle_away_ends_the_drive(void **state)
{
    (void)state;
    const char *const actions[] = {"detach",
                                   "destroy",
                                   "{do: move, to: [3000, 3000]}",
                                   "{do: move, to: [3000, 3000], seconds: 1}",
                                   "{do: destroy, actors: [van]}",
                                   "end_round"};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        Rig rig = at_the_wheel(YARD "game: {round_seconds: 600}\n");
        steer(&rig, EAST, SECOND);
        act(&rig, 1, actions[i]);
        steer(&rig, NOWHERE, 1);
        rig_run_beside_restored(&rig, 3);
        rig_run(&rig, 15 * SECOND);
        print_message("%s\n", actions[i]);
        assert_true(is_on_foot(&rig, 1));
        Vec2 before = herder_at(&rig);
        steer(&rig, (Steer){0, before.y < 10000 ? -127 : 127}, SECOND / 2);
        assert_true(vec2_distance(before, herder_at(&rig)) > 100);
        assert_true(rig_find(&rig, "van") == NO_SLOT || watch_speed(&rig, "van") == 0);
        rig_close(&rig);
    }
}

static void changing_vehicles_frees_the_first_and_only_a_vehicle_will_do(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD "  - {name: car, at: [5000, 5000], vehicle: {}}\n"
                                "  - {name: rock, at: [100, 100]}\n");
    act(&rig, 1, "{do: drive, vehicle: rock}");
    assert_non_null(strstr(rig_texts(&rig, EVENT_REFUSED, NULL), "no vehicle \"rock\""));
    assert_int_equal(driver(&rig), herder_of(&rig, 1));
    act(&rig, 1, "{do: drive, vehicle: car}");
    steer(&rig, EAST, SECOND);
    assert_true(driver(&rig) == NO_ACTOR && watch_speed(&rig, "van") == 0);
    assert_true(watch_speed(&rig, "car") > 300);
    rig_close(&rig);
}

static void a_vehicle_goes_back_to_its_route(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(
        START "  - {name: end, at: [15000, 10000], control_point: {}}\n"
              "  - {name: van, at: [5000, 10000], vehicle: {}, route: {points: [end]}}\n");
    steer(&rig, NORTH, 5 * SECOND);
    assert_true(rig_position(&rig, "van").y < 8000);
    steer(&rig, WEST, 2 * SECOND);
    act(&rig, 1, "alight");
    steer(&rig, NOWHERE, 30 * SECOND);
    assert_true(rig_count(&rig, EVENT_ARRIVE, "van") > 0);
    rig_close(&rig);
}

static void sheep_fear_the_driver_and_not_the_van(void **state)
{
    (void)state;
    for (int drives = 0; drives < 2; drives++) {
        const char *scene = YARD "  - {name: ewe, at: [5000, 10400], flock: {}}\n";
        Rig rig = drives ? at_the_wheel(scene) : rig_open(scene, NULL);
        rig_run(&rig, 2 * SECOND);
        assert_int_equal(rig_position(&rig, "ewe").y > 10600, drives);
        rig_close(&rig);
    }
}

// They come to the crossing together, whichever is a little the earlier.
static void another_gives_way_at_a_crossing(void **state)
{
    (void)state;
    for (uint32_t late = 0; late <= 12; late += 6) {
        Rig rig = at_the_wheel(
            YARD "  - {name: end, at: [11000, 19000], control_point: {}}\n"
                 "  - {name: car, at: [11000, 4000], heading: 90, vehicle: {throttle: 1},\n"
                 "     route: {points: [end]}}\n");
        rig_run(&rig, late);
        steer(&rig, EAST, 7 * SECOND + SECOND / 2);
        assert_true(rig_position(&rig, "van").x > 11400 && rig_position(&rig, "car").y < 9700);
        rig_run(&rig, 15 * SECOND);
        assert_true(rig_count(&rig, EVENT_ARRIVE, "car") > 0);
        assert_int_equal(rig_count(&rig, EVENT_CRASH, NULL), 0);
        rig_close(&rig);
    }
}

static void a_convoy_follows_it_round_a_corner_and_go_to_catches_it_up(void **state)
{
    (void)state;
    Rig rig = at_the_wheel(YARD FENCE(
        "[[2000, 10700], [9500, 10700], [9500, 19000]]") "  - {name: one, at: [4200, 10000], "
                                                         "vehicle: {follow: van}}\n"
                                                         "  - {name: two, at: [3400, 10000], "
                                                         "vehicle: {follow: one}}\n"
                                                         "  - {name: chaser, at: [20000, 4000], "
                                                         "heading: 90, vehicle: {}, route: {}}\n");
    steer(&rig, EAST, 6 * SECOND);
    rig_do(&rig, "{do: go_to, actors: [chaser], to: van}");
    steer(&rig, SOUTH, 5 * SECOND);
    steer(&rig, NOWHERE, 25 * SECOND);
    Vec2 van = rig_position(&rig, "van");
    assert_true(van.y > 14000);
    assert_near(rig_position(&rig, "one").x, van.x, 100);
    assert_near(rig_position(&rig, "one").y, van.y - 700, 200);
    assert_near(rig_position(&rig, "two").y, van.y - 1400, 400);
    assert_true(vec2_distance(rig_position(&rig, "chaser"), van) < 800);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, "chaser"), 1);
    assert_int_equal(rig_count(&rig, EVENT_CRASH, NULL), 0);
    rig_close(&rig);
}

// In a pen with a sharp corner, a post, sheep and traffic, with any steer and getting in and out.
static void wild_driving_breaks_nothing_and_survives_any_save(void **state)
{
    (void)state;
    Rig rig =
        at_the_wheel(YARD FENCE("[[3000, 8000], [9000, 9000], [3000, 12000], [3000, 8000]]") FENCE(
            "[[4000, 11000], [4001, 11000]]") "  - {at: [6500, 9400], heading: 30, vehicle: {}}\n"
                                              "  - {at: [3800, 9000], vehicle: {follow: van}}\n"
                                              "  - {at: [4400, 9500], flock: {}}\n");
    const Vec2 corners[] = {{3000, 8000}, {9000, 9000}, {3000, 12000}, {3000, 8000}};
    Random random = random_stream(20, 0);
    float driven_cm = 0;
    for (int turn = 0; turn < 200; turn++) {
        Vec2 before = rig_position(&rig, "van");
        steer(&rig, steer_from_vector(trig_direction(random_between(&random, -180, 180))), 1);
        rig_run_beside_restored(&rig, 2);
        for (uint32_t left = random_below(&random, 3 * SECOND); left > 0; left--) {
            rig_run(&rig, 1);
            assert_int_equal(watch_overlaps(&rig), 0);
            assert_true(watch_distance(&rig, "van", (Vec2){4000, 11000}) >= 10);
            for (int side = 0; side < 3; side++) {
                Vec2 along = vec2_subtract(corners[side + 1], corners[side]);
                assert_true(vec2_cross(along, vec2_subtract(herder_at(&rig), corners[side])) > 0);
            }
        }
        driven_cm += vec2_distance(before, rig_position(&rig, "van"));
        act(&rig, 1, turn % 10 == 9 ? "alight" : "{do: drive, vehicle: van}");
    }
    print_message("%.0f m, %u crashes\n", driven_cm / 100, rig_count(&rig, EVENT_CRASH, NULL));
    assert_true(driven_cm > 30000 && rig_count(&rig, EVENT_CRASH, NULL) > 0);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_goes_where_it_is_steered_and_stops_when_let_go),
        cmocka_unit_test(steering_behind_it_brakes_and_then_reverses),
        cmocka_unit_test(it_stands_still_at_a_wall_and_can_steer_off_it),
        cmocka_unit_test(a_crash_stops_it_and_is_reported_once),
        cmocka_unit_test(a_herder_gets_out_on_its_own_side_of_a_fence_or_not_at_all),
        cmocka_unit_test(the_first_at_a_wheel_keeps_it_until_they_leave),
        cmocka_unit_test(whatever_takes_the_herder_or_the_vehicle_away_ends_the_drive),
        cmocka_unit_test(changing_vehicles_frees_the_first_and_only_a_vehicle_will_do),
        cmocka_unit_test(a_vehicle_goes_back_to_its_route),
        cmocka_unit_test(sheep_fear_the_driver_and_not_the_van),
        cmocka_unit_test(another_gives_way_at_a_crossing),
        cmocka_unit_test(a_convoy_follows_it_round_a_corner_and_go_to_catches_it_up),
        cmocka_unit_test(wild_driving_breaks_nothing_and_survives_any_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
