// The limits of docs/limits.md on manoeuvres, each met and passed. The one on a way round walls is
// in route/long_search_test.c.

#include "unit/memory_cap.h"
#include "unit/vehicle/roads.h"
#include "unit/world/rig.h"
#include "world/vehicle/driver.h"

static const Surroundings OPEN_FIELD = {.start = {.facing = {1, 0}},
                                        .bounds = {{-9000, -9000}, {9000, 9000}}};

static bool is_found(Goal goal, Manoeuvre *found)
{
    Search search = {0};
    bool succeeded = search_manoeuvre(&search, &OPEN_FIELD, goal, found);
    search_free(&search);
    return succeeded;
}

static float estimate_nothing(const void *context, Waypoint *at)
{
    (void)context, (void)at;
    return 0;
}

// Each step asks once. The context points to the number of steps until the answer is yes.
static bool is_last_asked(const void *context, Waypoint at, Arc *last)
{
    (void)at, (void)last;
    int *left = *(int *const *)context;
    return --*left == 0;
}

static void a_search_takes_7000_steps(void **state)
{
    (void)state;
    int left = 7000, *counter = &left;
    const Goal goal = {&counter, estimate_nothing, is_last_asked, .most_cost_cm = INFINITY};
    Manoeuvre found;
    assert_true(is_found(goal, &found));
    left = 7001;
    assert_false(is_found(goal, &found));
    assert_int_equal(left, 1);
}

// A stage is a metre forward, or a metre back again. The context is how many are wanted.
static float estimate_shunts(const void *context, Waypoint *at)
{
    at->stage += (at->pose.position.x > 50) == (at->stage % 2 == 0);
    return 1000 * (float)(*(const uint32_t *)context - at->stage);
}

static bool has_shunted(const void *context, Waypoint at, Arc *last)
{
    (void)last;
    return at.stage == *(const uint32_t *)context;
}

static void a_manoeuvre_has_64_arcs(void **state)
{
    (void)state;
    uint32_t shunts = 64;
    const Goal goal = {&shunts, estimate_shunts, has_shunted, .most_cost_cm = INFINITY};
    Manoeuvre found;
    assert_true(is_found(goal, &found));
    assert_int_equal(found.count, 64);
    shunts = 65;
    assert_false(is_found(goal, &found));
}

// The car faces the end of a lane that is too narrow to turn in. Its point is far behind it.
static Rig open_dead_end(Arena *arena, int depth_cm, float heading)
{
    const Vec2 car = {20000, 20000}, end = vec2_add_scaled(car, trig_direction(heading), -18000);
    Roads roads = roads_begin(arena, 40000, "");
    roads_write(&roads,
                "- {name: end, at: [%f, %f], control_point: {}}\n"
                "- {name: car, kind: car, at: [%f, %f], heading: %f, route: {points: [end]}}\n"
                "- {at: [%f, %f], heading: %f, obstacle: {shape: fence,\n"
                "   points: [[-%d, 130], [300, 130], [300, -130], [-%d, -130]]}}\n",
                end.x, end.y, car.x, car.y, heading, car.x, car.y, heading, depth_cm, depth_cm);
    return rig_open(roads.text, NULL);
}

static void run_until_blocked_or_there(Rig *rig)
{
    while (rig_count(rig, EVENT_ARRIVE, "car") + rig_count(rig, EVENT_BLOCKED, "car") == 0) {
        assert_true(rig->view->tick < 90 * TICKS_PER_SECOND);
        rig_run(rig, 1);
    }
}

static bool gets_out(Arena *arena, int depth_cm, float heading)
{
    Rig rig = open_dead_end(arena, depth_cm, heading);
    run_until_blocked_or_there(&rig);
    bool has_arrived = rig_count(&rig, EVENT_ARRIVE, "car") > 0;
    rig_close(&rig);
    return has_arrived;
}

static void a_manoeuvre_leads_90_m_along_each_axis(void **state)
{
    // It backs out of the lane, and then needs some 8 m more to turn in.
    for (int quarter = 0; quarter < 4; quarter++) {
        assert_true(gets_out(*state, 7800, 90 * (float)quarter));
        assert_false(gets_out(*state, 8600, 90 * (float)quarter));
    }
    assert_true(gets_out(*state, 11300, 45));
    assert_false(gets_out(*state, 12400, 45));
}

static void one_that_is_blocked_looks_only_in_every_eighth_tick(void **state)
{
    Rig rig = open_dead_end(*state, 10000, 0);
    run_until_blocked_or_there(&rig);
    uint32_t looks_between_sixteenths = 0;
    for (int tick = 0; tick < 60 * TICKS_PER_SECOND; tick++) {
        rig_run(&rig, 1);
        if (vehicles_of(rig.world)->search.steps > 0) {
            assert_int_equal(rig.view->tick % 8, 0);
            looks_between_sixteenths += rig.view->tick % 16 != 0;
        }
    }
    assert_true(looks_between_sixteenths > 0);
    rig_close(&rig);
}

// Each is out of the others' sight, with its point inside its turning circle.
static Rig open_cars_that_must_turn(Arena *arena, uint32_t count)
{
    Roads roads = roads_begin(arena, 400000, "");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / 32;
        Vec2 at = {(float)(10000 * (1 + i % 32)), (float)(10000 * (1 + row))};
        roads_write(&roads,
                    "- {name: p%u, at: [%f, %f], control_point: {reach: 15}}\n"
                    "- {kind: car, at: [%f, %f], route: {points: [p%u]}}\n",
                    i, at.x - 135, at.y + 300, at.x, at.y, i);
    }
    return rig_open(roads.text, NULL);
}

static uint32_t count_manoeuvres(const Rig *rig)
{
    const Vehicles *vehicles = vehicles_of(rig->world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < vehicles->tactics.count; i++) {
        count += vehicles->tactics.items[i].purpose != PURPOSE_NONE;
    }
    return count;
}

static void run_until_a_manoeuvre(Rig *rig)
{
    while (count_manoeuvres(rig) == 0) {
        assert_true(rig->view->tick < 5 * TICKS_PER_SECOND);
        rig_run(rig, 1);
    }
}

static void no_search_starts_after_2000_steps_until_the_next_tick(void **state)
{
    Rig rig = open_cars_that_must_turn(*state, 1);
    run_until_a_manoeuvre(&rig);
    const uint32_t steps_each = vehicles_of(rig.world)->search.steps;
    assert_in_range(steps_each, 2, 200); // so that one car more is less than a tenth more
    rig_close(&rig);

    const uint32_t most = (2000 + steps_each - 1) / steps_each;
    for (uint32_t count = most; count <= most + 1; count++) {
        rig = open_cars_that_must_turn(*state, count);
        run_until_a_manoeuvre(&rig);
        assert_int_equal(count_manoeuvres(&rig), most);
        rig_run(&rig, 1);
        assert_int_equal(count_manoeuvres(&rig), count);
        rig_close(&rig);
    }
}

int main(void)
{
    Arena arena = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_takes_7000_steps),
        cmocka_unit_test(a_manoeuvre_has_64_arcs),
        cmocka_unit_test_prestate(a_manoeuvre_leads_90_m_along_each_axis, &arena),
        cmocka_unit_test_prestate(one_that_is_blocked_looks_only_in_every_eighth_tick, &arena),
        cmocka_unit_test_prestate(no_search_starts_after_2000_steps_until_the_next_tick, &arena),
    };
    cap_memory(64);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
