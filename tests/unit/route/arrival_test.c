// To have arrived is to be near the point, and on its side of every wall.

#include "base/random.h"
#include "unit/route/yard.h"

enum {
    SEEDS = 60,
    FENCES = 5,
};

static const char *const SORTS[] = {"", "flock: {}, ", "vehicle: {}, "};
static const Vec2 GOAL = {5000, 5000};

// Runs a tick, and says how far from the goal the farthest that arrived in it was.
static float run_and_measure(Rig *rig, Vec2 goal)
{
    uint32_t since = rig->log.count;
    rig_run(rig, 1);
    float farthest_cm = 0;
    for (uint32_t i = since; i < rig->log.count; i++) {
        if (rig->log.items[i].type == EVENT_ARRIVE) {
            Vec2 position = rig->view->motions.items[id_slot(rig->log.items[i].actor)].position;
            farthest_cm = float_max(farthest_cm, vec2_distance(position, goal));
        }
    }
    return farthest_cm;
}

static void nobody_arrives_through_a_fence_and_all_do_once_it_is_gone(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = random_stream(seed, 1);
        uint32_t degrees = random_below(&random, 360), beyond = 70 + random_below(&random, 100);
        double x = cos(degrees * M_PI / 180), y = sin(degrees * M_PI / 180);
        double start = seed % 2 ? 2500 : beyond + 300;
        Rig rig =
            yard_open("- {name: goal, at: [5000, 5000], control_point: {reach: 700%s}}\n"
                      "- {name: next, at: [%f, %f], control_point: {actions: []}}\n"
                      "- {name: fence, at: [%f, %f], heading: %u, obstacle: {shape: fence, points: "
                      "[[0, -30000], [0, 30000]]}}\n"
                      "- {name: ada, at: [%f, %f], heading: %u, %sroute: {points: [goal, next]}}",
                      seed % 4 < 2 ? "" : ", actions: []", 5000 + 2000 * x, 5000 + 2000 * y,
                      5000 - beyond * x, 5000 - beyond * y, degrees, 5000 - start * x,
                      5000 - start * y, degrees, SORTS[seed % 3]);
        rig_run(&rig, 400);
        assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 0);
        assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "ada"), "goal");
        rig_do(&rig, "{do: destroy, actors: [fence]}");
        run_until(&rig, EVENT_ARRIVE, "ada", 1);
        rig_close(&rig);
    }
}

static double side_of(Vec2 a, Vec2 b, Vec2 point)
{
    return ((double)b.x - a.x) * (point.y - a.y) - ((double)b.y - a.y) * (point.x - a.x);
}

static bool lies_between(const Vec2 fence[2], Vec2 a, Vec2 b)
{
    return side_of(fence[0], fence[1], a) * side_of(fence[0], fence[1], b) < 0 &&
           side_of(a, b, fence[0]) * side_of(a, b, fence[1]) < 0;
}

// Short fences across the ways to the goal, some of them within its reach.
static const char *scatter_fences(Arena *arena, Random *random, Vec2 fences[FENCES][2])
{
    const char *text = "";
    for (int i = 0; i < FENCES; i++) {
        double angle = random_between(random, 0, 6.28f), distance = random_between(random, 70, 500);
        for (int end = 0; end < 2; end++) {
            double aside = random_between(random, 30, 250) * (end ? 1.0 : -1.0);
            fences[i][end] =
                (Vec2){(float)round(GOAL.x + distance * cos(angle) - aside * sin(angle)),
                       (float)round(GOAL.y + distance * sin(angle) + aside * cos(angle))};
        }
        text = arena_format(
            arena, "%s- {at: [0, 0], obstacle: {shape: fence, points: [[%g, %g], [%g, %g]]}}\n",
            text, fences[i][0].x, fences[i][0].y, fences[i][1].x, fences[i][1].y);
    }
    return text;
}

static void each_of_a_crowd_among_fences_arrives_in_sight_of_the_point(void **state)
{
    (void)state;
    uint32_t arrivals = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = random_stream(seed, 2);
        Arena arena = {0};
        Vec2 fences[FENCES][2];
        const char *obstacles = scatter_fences(&arena, &random, fences);
        Rig rig = rig_open(
            arena_format(
                &arena,
                "kinds: {guest: {%sroute: {points: [goal]}}}\n" YARD "%s"
                "- {name: goal, at: [5000, 5000], control_point: {reach: %u, actions: []}}\n"
                "- {at: [3800, 5000], spawner: {kind: guest, count: 10, spread: 500}}",
                SORTS[seed % 2], obstacles, 50 + random_below(&random, 500)),
            NULL);
        while (rig.view->tick < 600 && rig_count(&rig, EVENT_ARRIVE, NULL) < 10) {
            uint32_t since = rig.log.count;
            rig_run(&rig, 1);
            for (uint32_t i = since; i < rig.log.count; i++) {
                Logged event = rig.log.items[i];
                for (int j = 0; event.type == EVENT_ARRIVE && j < FENCES; j++) {
                    Vec2 position = rig.view->motions.items[id_slot(event.actor)].position;
                    assert_false(lies_between(fences[j], position, GOAL));
                }
            }
        }
        arrivals += rig_count(&rig, EVENT_ARRIVE, NULL);
        rig_close(&rig);
        arena_free(&arena);
    }
    assert_true(arrivals > 8 * SEEDS);
}

static void point_within_something_solid_is_reached_from_round_it(void **state)
{
    (void)state;
#define WELL                                                                                       \
    "- {name: well, at: [5000, 5000], control_point: {reach: 500, actions: []}, "                  \
    "obstacle: {shape: circle, radius: 100}}\n"                                                    \
    "- {name: ada, at: [3000, 5000], %sroute: {points: [well]}}\n"
    for (size_t i = 0; i < COUNT_OF(SORTS); i++) {
        Rig rig = yard_open(WELL, SORTS[i]);
        run_until(&rig, EVENT_ARRIVE, "ada", 1);
        assert_int_equal(rig_count(&rig, EVENT_BLOCKED, NULL), 0);
        rig_close(&rig);

        rig = yard_open(WELL "- {at: [4870, 0], obstacle: {shape: fence, points: [[0, 0], "
                             "[0, 20000]]}}",
                        SORTS[i]);
        rig_run(&rig, 400);
        assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 0);
        rig_close(&rig);
    }
}

// A file of walkers is the worst case, since each comes up behind the last.
static void file_of_walkers_settles_within_the_disc_that_so_many_fill(void **state)
{
    (void)state;
    const Vec2 goals[] = {{15000, 5000}, {15000, 100}, {19900, 100}}; // open, by a wall, cornered
    for (uint64_t seed = 0; seed < 18; seed++) {
        Random random = random_stream(seed, 3);
        uint32_t count = 5 + random_below(&random, 40), radius = 20 + random_below(&random, 60);
        Vec2 goal = goals[seed % 3];
        Arena arena = {0};
        const char *file = "";
        for (uint32_t i = 0; i < count; i++) {
            file = arena_format(
                &arena, "%s- {at: [%g, %g], radius: %u, %sroute: {points: [goal]}}\n", file,
                goal.x - 500 - (float)(2 * radius * i), goal.y, radius, SORTS[seed % 6 == 3]);
        }
        Rig rig = yard_open("- {name: goal, at: [%g, %g], control_point: {actions: []}}\n%s",
                            goal.x, goal.y, file);
        for (uint32_t there = 0; there < count; there = rig_count(&rig, EVENT_ARRIVE, NULL)) {
            assert_true(rig.view->tick < 90 * TICKS_PER_SECOND);
            float farthest_cm = run_and_measure(&rig, goal);
            assert_true(farthest_cm <= 50 + (seed % 3 ? 2.4 : 1.5) * radius * sqrt(there + 1));
        }
        rig_run(&rig, 150);
        for (Slot slot = 1; slot <= count && seed % 6 != 3; slot++) {
            Motion motion = rig.view->motions.items[slot];
            assert_true(vec2_distance(motion.position, goal) <= 50 + 2.4 * radius * sqrt(count));
            assert_true(vec2_equal(motion.velocity, (Vec2){0, 0}));
        }
        rig_close(&rig);
        arena_free(&arena);
    }
}

static void only_the_first_three_of_a_queue_of_vehicles_have_arrived(void **state)
{
    (void)state;
#define CAR(x) "- {at: [" #x ", 5000], vehicle: {}, route: {points: [goal]}}\n"
    Rig rig = yard_open("- {name: goal, at: [5000, 5000], control_point: {actions: []}}\n" CAR(4000)
                            CAR(3200) CAR(2400) CAR(1600) CAR(800));
    for (int tick = 0; tick < 60 * TICKS_PER_SECOND; tick++) {
        assert_true(run_and_measure(&rig, GOAL) < 1500);
    }
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 3);
    rig_close(&rig);
}

static void vehicle_goes_after_a_point_that_has_moved_far_off_its_line(void **state)
{
    (void)state;
    for (int stops = 0; stops < 2; stops++) {
        Rig rig = yard_open("- {name: goal, at: [15000, 5000], control_point: {%s}}\n"
                            "- {name: next, at: [2000, 12000], control_point: {}}\n"
                            "- {at: [2000, 5000], vehicle: {}, route: {points: [goal, next]}}",
                            stops ? "actions: []" : "");
        rig_run(&rig, 300);
        rig_do(&rig, "{do: move, actors: [goal], to: [3000, 7000]}");
        while (rig_count(&rig, EVENT_ARRIVE, NULL) == 0) {
            assert_true(rig.view->tick < 90 * TICKS_PER_SECOND);
            assert_true(run_and_measure(&rig, (Vec2){3000, 7000}) < 500);
        }
        assert_true(vec2_distance(rig.view->motions.items[2].position, (Vec2){3000, 7000}) < 500);
        rig_close(&rig);
    }
}

static void vehicle_does_not_arrive_at_a_point_far_beyond_the_worlds_edge(void **state)
{
    (void)state;
    Rig rig = yard_open("- {name: goal, at: [25000, 5000], control_point: {}}\n"
                        "- {name: ada, at: [17000, 5000], vehicle: {}, route: {points: [goal]}}");
    rig_run(&rig, 600);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 0);
    assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "ada"), "goal");
    rig_close(&rig);
}

static void vehicle_stops_for_a_point_that_it_passes_behind_a_fence(void **state)
{
    (void)state;
    Rig rig =
        yard_open("- {name: goal, at: [9000, 5000], control_point: {}}\n"
                  "- {name: next, at: [15000, 5000], control_point: {actions: []}}\n"
                  "- {name: fence, at: [0, 5300], obstacle: {shape: fence, points: [[0, 0], "
                  "[20000, 0]]}}\n"
                  "- {name: ada, at: [1000, 5000], vehicle: {}, route: {points: [goal, next]}}");
    while (rig_position(&rig, "ada").x < 7000) {
        rig_run(&rig, 1);
    }
    rig_do(&rig, "{do: move, actors: [goal], to: [7100, 5400]}");
    rig_run(&rig, 300);
    assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 0);
    assert_string_equal(rig_texts(&rig, EVENT_BLOCKED, "ada"), "goal");
    assert_true(rig_position(&rig, "ada").x < 8200);
    rig_close(&rig);
}

// The walker is all but still, so how near the point comes follows from its glide alone.
static void point_that_sweeps_past_within_a_tick_is_reached(void **state)
{
    (void)state;
    for (int aside = 5; aside < 100; aside += 10) {
        Rig rig = yard_open("- {name: bus, at: [1000, %d], control_point: {actions: []}}\n"
                            "- {at: [5000, 5000], max_speed: 1, route: {points: [bus]}}",
                            5000 + aside);
        rig_do(&rig,
               arena_format(&rig.arena, "{do: move, actors: [bus], to: [9900, %d], seconds: 0.1}",
                            5000 + aside));
        rig_run(&rig, 5);
        assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), aside < 50);
        rig_close(&rig);
    }
}

static void flock_member_arrives_in_the_tick_that_it_first_comes_within_reach(void **state)
{
    (void)state;
    uint32_t passes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Random random = random_stream(seed, 4);
        uint32_t x = 1000 + random_below(&random, 2000), speed = 3000 + random_below(&random, 9000);
        Rig rig = yard_open("- {name: goal, at: [5000, 5000], control_point: {reach: 20}}\n"
                            "- {name: ada, at: [%u, 5000], max_speed: %u, flock: {}, route: "
                            "{points: [goal]}}",
                            x, speed);
        while (rig_position(&rig, "ada").x < GOAL.x - 20) {
            assert_true(rig.view->tick < 300 && rig_count(&rig, EVENT_ARRIVE, NULL) == 0);
            rig_run(&rig, 1);
        }
        assert_int_equal(rig_count(&rig, EVENT_ARRIVE, NULL), 1);
        passes += rig_position(&rig, "ada").x > GOAL.x + 20;
        rig_close(&rig);
    }
    assert_true(passes > SEEDS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_arrives_through_a_fence_and_all_do_once_it_is_gone),
        cmocka_unit_test(each_of_a_crowd_among_fences_arrives_in_sight_of_the_point),
        cmocka_unit_test(point_within_something_solid_is_reached_from_round_it),
        cmocka_unit_test(file_of_walkers_settles_within_the_disc_that_so_many_fill),
        cmocka_unit_test(only_the_first_three_of_a_queue_of_vehicles_have_arrived),
        cmocka_unit_test(vehicle_goes_after_a_point_that_has_moved_far_off_its_line),
        cmocka_unit_test(vehicle_does_not_arrive_at_a_point_far_beyond_the_worlds_edge),
        cmocka_unit_test(vehicle_stops_for_a_point_that_it_passes_behind_a_fence),
        cmocka_unit_test(point_that_sweeps_past_within_a_tick_is_reached),
        cmocka_unit_test(flock_member_arrives_in_the_tick_that_it_first_comes_within_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
