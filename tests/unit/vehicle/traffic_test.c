// Right of way over long runs: nobody crashes, and nobody is left standing.
//
// Labels: long

#include "base/random.h"
#include "geometry/trig.h"
#include "unit/vehicle/roads.h"
#include "unit/vehicle/watch.h"

static Watch flows(const char *what, const char *scene, uint32_t ticks, double longest_stand_s)
{
    Watch watch = watch_scene(scene, ticks);
    print_message("%s: %u crashes, stood %.1f s at most, %.0f cm/s (slowest %.0f), %.0f cm off\n",
                  what, watch.crashes, watch.longest_stand_s, watch.mean_speed,
                  watch.slowest_mean_speed, watch.most_off_line_cm);
    assert_int_equal(watch.crashes, 0);
    assert_true(watch.longest_stand_s < longest_stand_s);
    return watch;
}

static void a_figure_of_eight_flows(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Watch watch = flows("eight", roads_eight(*state, 12, seed, ""), TEN_MINUTES, 10);
        assert_true(watch.straight_samples > 0 && watch.most_off_line_cm <= 50);
        assert_true(watch.slowest_mean_speed > 500);
    }
}

static void a_town_flows_at_over_half_of_top_speed(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Watch watch =
            flows("town", roads_town(*state, (Town){4, 6000, 40, seed}, ""), TEN_MINUTES, 20);
        assert_true(watch.straight_samples > 0 && watch.most_off_line_cm <= 50);
        assert_true(watch.mean_speed >= 600);
    }
}

static void without_giving_way_the_town_fails(void **state)
{
    const char *keys = "give_way: false";
    Watch town = watch_scene(roads_town(*state, (Town){4, 6000, 40, 1}, keys), TEN_MINUTES / 5);
    print_message("%u crashes, stood %.0f s\n", town.crashes, town.longest_stand_s);
    assert_true(town.longest_stand_s > 60);
}

static void a_crowded_town_does_not_lock(void **state)
{
    flows("crowded", roads_town(*state, (Town){4, 3000, 40, 1}, ""), TEN_MINUTES, 45);
}

// Each turn is -1 for left, 0 for straight on and 1 for right.
static void four_cars_get_through_in_every_mix_of_turns(void **state)
{
    const Vec2 middle = {8000, 8000};
    for (int mix = 0; mix < 81; mix++) {
        Roads roads = roads_begin(*state, 16000, "");
        for (int car = 0, rest = mix; car < 4; car++, rest /= 3) {
            float turn = (float)(rest % 3 - 1);
            Vec2 in = trig_direction(90.0f * (float)car),
                 out = trig_direction(90 * ((float)car + turn));
            Vec2 corner =
                vec2_add(middle, vec2_rotate((Vec2){-turn * ROADS_LANE_CM, ROADS_LANE_CM}, in));
            Vec2 start = vec2_add(middle, vec2_rotate((Vec2){-4000, ROADS_LANE_CM}, in));
            Vec2 end = vec2_add(middle, vec2_rotate((Vec2){6000, ROADS_LANE_CM}, out));
            const Vec2 points[] = {corner, end};
            roads_add_car(&roads, start, points, 2, false);
        }
        Rig rig = rig_open(roads.text, NULL);
        uint32_t crashes = 0, finished = 0;
        for (int second = 0; second < 70 && finished < 4; second++) {
            crashes += watch_run(&rig, TICKS_PER_SECOND).crashes;
            finished = rig_count(&rig, EVENT_FINISH, NULL);
        }
        if (crashes > 0 || finished != 4) {
            fail_msg("mix %d: %u crashes, %u finished", mix, crashes, finished);
        }
        rig_close(&rig);
    }
}

// A bow tie: one lane, whose two long sides cross at the angle. The cars go the same way there, or
// nearly head on.
static const char *bow_tie(Arena *arena, float degrees, bool is_head_on)
{
    const Vec2 middle = {15000, 15000};
    Vec2 arm = vec2_scale(trig_direction(degrees / 2), 7000);
    const Vec2 same_way[] = {{-arm.x, -arm.y}, {arm.x, arm.y},  {arm.x, 9000},   {-9000, 9000},
                             {-9000, arm.y},   {-arm.x, arm.y}, {arm.x, -arm.y}, {arm.x, -9000},
                             {-9000, -9000},   {-9000, -arm.y}};
    const Vec2 head_on[] = {{-arm.x, -arm.y}, {arm.x, arm.y},  {9000, 3000},  {9000, -3000},
                            {arm.x, -arm.y},  {-arm.x, arm.y}, {-9000, 3000}, {-9000, -3000}};
    const Vec2 *corners = is_head_on ? head_on : same_way;
    uint32_t count = is_head_on ? 8 : 10;
    Roads roads = roads_begin(arena, 30000, "");
    for (uint32_t car = 0; car < 8; car++) {
        uint32_t side = car % 2 * count / 2;
        Vec2 points[10];
        for (uint32_t i = 0; i < count; i++) {
            points[i] = vec2_add(middle, corners[(side + 1 + i) % count]);
        }
        Vec2 from = vec2_add(middle, corners[side]);
        Vec2 way = vec2_direction_or(vec2_subtract(points[0], from), (Vec2){0, 0});
        roads_add_car(&roads, vec2_add_scaled(from, way, 400 * (float)(car & ~1u)), points, count,
                      true);
    }
    return roads.text;
}

static void skew_crossings_flow(void **state)
{
    const float angles[] = {10, 20, 40};
    for (size_t i = 0; i < sizeof angles / sizeof *angles; i++) {
        flows("skew", bow_tie(*state, angles[i], false), TEN_MINUTES / 3, 15);
        flows("head on", bow_tie(*state, angles[i], true), TEN_MINUTES / 3, 20);
    }
}

static void shallow_merges_flow(void **state)
{
    const float angles[] = {4, 10, 25};
    for (size_t i = 0; i < sizeof angles / sizeof *angles; i++) {
        Roads roads = roads_begin(*state, 30000, "");
        for (int car = 0; car < 12; car++) {
            float side = car % 2 ? 1 : -1;
            Vec2 join = {14000, 15000}, way = trig_direction(-side * angles[i] / 2);
            Vec2 slip = vec2_add_scaled(join, way, -11000);
            Vec2 points[] = {join,
                             {20000, 15000},
                             {20000, 15000 + side * 5000},
                             {slip.x, 15000 + side * 5000},
                             slip};
            roads_add_car(&roads, vec2_add_scaled(slip, way, 400 * (float)(car & ~1)), points, 5,
                          true);
        }
        flows("merge", roads.text, TEN_MINUTES / 3, 15);
    }
}

// The stream takes over a minute to go by, and each car's claim reaches the car in front.
static void a_car_gets_across_an_unbroken_stream(void **state)
{
    Roads roads = roads_begin(*state, 200000, "");
    roads_add_car(&roads, (Vec2){100000, 1000}, &(Vec2){100000, 19000}, 1, false);
    roads_write(&roads, "- {name: end, at: [199000, 12000], control_point: {}}\n");
    for (int car = 0; car < 50; car++) {
        roads_write(&roads, "- {kind: car, at: [%d, 12000], route: {points: [end]}}\n",
                    98000 - 1900 * car);
    }
    Rig rig = rig_open(roads.text, NULL);
    // On an empty road it needs 18 s.
    assert_int_equal(watch_run(&rig, 28 * TICKS_PER_SECOND).crashes, 0);
    assert_int_equal(rig_count(&rig, EVENT_FINISH, "car0"), 1);
    rig_close(&rig);
}

static const char *convoy(Arena *arena, const Vec2 *points, uint32_t count, int cars, int seed)
{
    Roads roads = roads_begin(arena, 40000, "");
    const Vec2 start = {20000, points[0].y};
    roads_add_car(&roads, start, points, count, true);
    // With an even seed each follows the one before it, and otherwise all follow the van.
    for (int car = 1; car <= cars; car++) {
        roads_write(&roads,
                    "- {name: car%d, kind: car, at: [%.0f, %.0f], vehicle: {follow: car%d}}\n", car,
                    start.x - (float)(car * (600 + 150 * seed)), start.y, seed % 2 ? 0 : car - 1);
    }
    return roads.text;
}

static const Vec2 CIRCUIT[] = {{34000, 5000}, {34000, 15000}, {4000, 15000}, {4000, 5000}};

static void a_convoy_stops_behind_a_van_that_stops_dead(void **state)
{
    for (int seed = 1; seed <= 3; seed++) {
        Rig rig = rig_open(convoy(*state, CIRCUIT, 4, 5, seed), NULL);
        // Ten times in ten minutes, and so at ten places on the circuit.
        for (int stop = 0; stop < 10; stop++) {
            Watch moving = watch_run(&rig, 45 * TICKS_PER_SECOND + 37 * (uint32_t)seed);
            assert_true(moving.crashes == 0 && moving.slowest_mean_speed > 600);
            rig_do(&rig, "{do: stop, actors: [car0]}");
            assert_near(watch_speed(&rig, "car0"), 0, 0);
            assert_int_equal(watch_run(&rig, 15 * TICKS_PER_SECOND).crashes, 0);
            assert_near(watch_speed(&rig, "car5"), 0, 10);
            rig_do(&rig, "{do: start, actors: [car0]}");
        }
        rig_close(&rig);
    }
}

static void a_convoy_passes_a_car_that_pulled_over(void **state)
{
    for (int seed = 1; seed <= 4; seed++) {
        Rig rig = rig_open(convoy(*state, CIRCUIT, 4, 5, seed), NULL);
        rig_run(&rig, 100 * (uint32_t)seed);
        rig_do(&rig, "{do: set, actors: [car2], properties: {passengers: 0}}");
        Watch parked = watch_run(&rig, TEN_MINUTES);
        assert_int_equal(parked.crashes, 0);
        assert_near(watch_speed(&rig, "car2"), 0, 0);
        // Four of the six at top speed would give no more than this, so five have kept going.
        assert_true(parked.mean_speed > 1200 * 4.0 / 6);

        rig_do(&rig, "{do: set, actors: [car2], properties: {passengers: 2}}");
        Watch after = watch_run(&rig, TEN_MINUTES / 10);
        assert_true(after.crashes == 0 && after.slowest_mean_speed > 600);
        rig_close(&rig);
    }
}

// A trail that nobody follows yet keeps 256 corners at most, and a lap has four.
static void a_follower_that_starts_late_takes_up_what_is_left_of_the_trail(void **state)
{
    const Vec2 lap[] = {{12000, 5000}, {12000, 8000}, {9000, 8000}, {9000, 5000}};
    Roads roads = roads_begin(*state, 20000, "");
    roads_add_car(&roads, (Vec2){10000, 5000}, lap, 4, true);
    roads_write(&roads,
                "- {name: late, at: [2000, 5000], vehicle: {follow: car0, active: false}}\n");
    Rig rig = rig_open(roads.text, NULL);
    while (rig_count(&rig, EVENT_ARRIVE, "car0") < 300) {
        rig_run(&rig, 1000);
        assert_true(rig.view->tick < 10 * TEN_MINUTES);
    }
    rig_do(&rig, "{do: start, actors: [late]}");
    rig_run(&rig, 60 * TICKS_PER_SECOND);
    assert_true(watch_run(&rig, 60 * TICKS_PER_SECOND).slowest_mean_speed > 400);
    assert_true(box_contains((Box){{8700, 4700}, {12300, 8300}}, rig_position(&rig, "late")));
    assert_int_equal(rig.view->totals.crashes, 0);
    rig_close(&rig);
}

static void a_convoy_crosses_its_own_trail(void **state)
{
    const float loops_cm[] = {1400, 2500, 4000};
    for (int seed = 1; seed <= 3; seed++) {
        float loop_cm = loops_cm[seed - 1];
        const Vec2 points[] = {{24000 + loop_cm, 20000},
                               {24000 + loop_cm, 20000 - loop_cm},
                               {24000, 20000 - loop_cm},
                               {24000, 26000},
                               {6000, 26000},
                               {6000, 20000}};
        Watch watch = flows("own trail", convoy(*state, points, 6, 11, seed), TEN_MINUTES / 2, 15);
        assert_true(watch.slowest_mean_speed > 400);
    }
}

// They start facing any way and roam among shared points.
static void cars_that_roam_at_random_do_not_crash(void **state)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Random random = random_stream(seed, 0);
        Roads roads = roads_begin(*state, 20000, "");
        for (int i = 0; i < 12; i++) {
            float x = random_between(&random, 1500, 18500),
                  y = random_between(&random, 1500, 18500);
            roads_write(&roads, "- {name: p%d, at: [%.0f, %.0f], control_point: {}}\n", i, x, y);
        }
        for (int i = 0; i < 9; i++) {
            roads_write(&roads,
                        "- {kind: car, at: [%d, %d], heading: %u, route: {order: {type: random},\n"
                        "   points: [p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11]}}\n",
                        8000 + i % 3 * 2000, 8000 + i / 3 * 2000, random_below(&random, 360));
        }
        if (watch_scene(roads.text, TEN_MINUTES / 10).crashes > 0) {
            fail_msg("seed %u", (unsigned)seed);
        }
    }
}

static void the_built_in_scenes_flow(void **state)
{
    (void)state;
    flows("convoy", "convoy", TEN_MINUTES, 60);
    assert_true(flows("built-in town", "town", TEN_MINUTES, 20).mean_speed >= 600);
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_figure_of_eight_flows, &arena),
        cmocka_unit_test_prestate(a_town_flows_at_over_half_of_top_speed, &arena),
        cmocka_unit_test_prestate(without_giving_way_the_town_fails, &arena),
        cmocka_unit_test_prestate(a_crowded_town_does_not_lock, &arena),
        cmocka_unit_test_prestate(four_cars_get_through_in_every_mix_of_turns, &arena),
        cmocka_unit_test_prestate(skew_crossings_flow, &arena),
        cmocka_unit_test_prestate(shallow_merges_flow, &arena),
        cmocka_unit_test_prestate(a_car_gets_across_an_unbroken_stream, &arena),
        cmocka_unit_test_prestate(a_convoy_stops_behind_a_van_that_stops_dead, &arena),
        cmocka_unit_test_prestate(a_convoy_passes_a_car_that_pulled_over, &arena),
        cmocka_unit_test_prestate(a_follower_that_starts_late_takes_up_what_is_left_of_the_trail,
                                  &arena),
        cmocka_unit_test_prestate(a_convoy_crosses_its_own_trail, &arena),
        cmocka_unit_test_prestate(cars_that_roam_at_random_do_not_crash, &arena),
        cmocka_unit_test(the_built_in_scenes_flow),
    };
    if (count > 1) {
        cmocka_set_test_filter(arguments[1]);
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
