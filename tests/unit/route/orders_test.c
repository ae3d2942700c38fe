#include "unit/route/yard.h"

#include "base/random.h"

static const char *const BYPASSES[] = {"none", "targeted", "occupied", "both"};

// The two who fill the point "full" are given by how they begin: a creeper never gets there.
typedef struct BypassRow {
    const char *first, *second;
    bool skips[4];
} BypassRow;

static const BypassRow TARGETED = {"go_next", "go_next", {false, true, false, true}};
static const BypassRow OCCUPIED = {"teleport_next", "teleport_next", {false, false, true, true}};
static const BypassRow MIXED = {"go_next", "teleport_next", {false, false, false, true}};

enum {
    ASKERS = 40
};

static Rig open_before_a_full_point(const BypassRow *row, const char *type, const char *bypass)
{
    Rig rig = yard_open(
        "- {name: full, at: [9000, 9000], control_point: {max_actors: 2, actions: []}}\n"
        "- {name: open, at: [15000, 15000], control_point: {}}\n"
        "- {name: one, at: [500, 500], max_speed: 1, route: {points: [full], begin: [%s]}}\n"
        "- {name: two, at: [500, 900], max_speed: 1, route: {points: [full], begin: [%s]}}\n"
        "- {name: ask, at: [4000, 4000], spawner: {kind: asker, count: %d, spread: 2000}}\n"
        "kinds:\n"
        "  asker: {route: {points: [full, open], order: {type: %s, bypass: %s},\n"
        "                  begin: [{do: go_next, delay: 0.1}]}}\n",
        row->first, row->second, ASKERS, type, bypass);
    rig_run(&rig, 3);
    return rig;
}

static void check_row(const BypassRow *row, const char *type)
{
    for (size_t i = 0; i < COUNT_OF(BYPASSES); i++) {
        Rig rig = open_before_a_full_point(row, type, BYPASSES[i]);
        uint32_t waiting = rig_count(&rig, EVENT_WAIT, NULL);
        assert_int_equal(claims_on(&rig, "full"), 2);
        assert_int_equal(claims_on(&rig, "open"), ASKERS - waiting);
        if (row->skips[i]) {
            assert_int_equal(waiting, 0);
        } else if (strcmp(type, "random") == 0) {
            assert_in_range(waiting, ASKERS / 4, ASKERS * 3 / 4);
        } else {
            assert_int_equal(waiting, ASKERS);
        }

        // Those who wait ask again twice a second, and keep to the point that they wait for.
        rig_run(&rig, TICKS_PER_SECOND);
        assert_int_equal(rig_count(&rig, EVENT_WAIT, NULL), 3 * waiting);
        assert_int_equal(claims_on(&rig, "open"), ASKERS - waiting);
        rig_close(&rig);
    }
}

static void sequential_order_follows_the_bypass_table(void **state)
{
    (void)state;
    check_row(&TARGETED, "sequential");
    check_row(&OCCUPIED, "sequential");
    check_row(&MIXED, "sequential");
}

static void random_order_follows_the_bypass_table(void **state)
{
    (void)state;
    check_row(&TARGETED, "random");
    check_row(&OCCUPIED, "random");
    check_row(&MIXED, "random");
}

static void sequential_order_loops(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['1', '2', '1', '3']"));
    assert_string_equal(first_targets(&rig, "ada", 6), "1 2 1 3 1 2");
    assert_string_equal(rig_texts(&rig, EVENT_ARRIVE, "ada"), "1 2 1 3 1");
    assert_int_equal(rig_event(&rig, EVENT_GO, "ada", 0).tick, 0);
    rig_close(&rig);
}

static void unlooped_order_finishes_once_and_keeps_its_seat(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['1', '2'], order: {looped: false}"));
    run_until(&rig, EVENT_FINISH, "ada", 1);
    rig_do(&rig, "{do: go_next, actors: [ada]}");
    rig_run(&rig, 60);
    assert_string_equal(rig_texts(&rig, EVENT_GO, "ada"), "1 2");
    assert_int_equal(rig_count(&rig, EVENT_FINISH, "ada"), 1);
    assert_int_equal(claims_on(&rig, "2"), 1);
    assert_near(rig_position(&rig, "ada").x, 1600, 50);
    rig_close(&rig);
}

static void unlooped_order_waits_rather_than_skip_past_the_end(void **state)
{
    (void)state;
    Rig rig =
        yard_open(SIX_POINTS "- {name: last, at: [1300, 2000], control_point: {max_actors: 1}}\n"
                             "- {name: sitter, at: [1300, 2000], route: {points: [last]}}\n" ADA(
                                 "points: ['1', last], order: {looped: false, retry_delay: 2}"));
    run_until(&rig, EVENT_WAIT, "ada", 2);
    Tick first = rig_event(&rig, EVENT_WAIT, "ada", 0).tick;
    assert_int_equal(rig.view->tick, first + 60);
    rig_do(&rig, "{do: destroy, actors: [sitter]}");
    run_until(&rig, EVENT_FINISH, "ada", 1);
    assert_int_equal(rig_event(&rig, EVENT_GO, "ada", 1).tick, first + 120);
    rig_close(&rig);
}

static void order_waits_when_every_point_is_skipped(void **state)
{
    (void)state;
    static const char *const TYPES[] = {"sequential", "random"};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        Rig rig = yard_open("- {name: a, at: [3000, 1000], control_point: {max_actors: 1}}\n"
                            "- {name: b, at: [3000, 2000], control_point: {max_actors: 1}}\n"
                            "- {at: [9000, 1000], route: {points: [a]}}\n"
                            "- {at: [9000, 2000], route: {points: [b]}}\n" ADA(
                                "points: [a, b], order: {type: %s, retry_delay: 0}"),
                            TYPES[i]);
        rig_run(&rig, 9);
        assert_int_equal(rig_count(&rig, EVENT_WAIT, "ada"), 10);
        assert_int_equal(rig_count(&rig, EVENT_GO, "ada"), 0);
        assert_near(rig_position(&rig, "ada").x, 1000, 0);
        rig_close(&rig);
    }
}

// A field of points that send a jumper straight on, so that it makes one draw a tick.
enum {
    POINTS = 12
};

typedef struct Field {
    Vec2 at[POINTS + 1]; // the last is where the jumper starts
    int priority[POINTS];
    uint32_t hops[POINTS + 1][POINTS];
} Field;

static Field jump_about(uint64_t seed, const char *mode, int nearest, uint32_t ticks)
{
    Field field = {.at[POINTS] = {5000, 5000}};
    Random random = random_stream(seed, 0);
    Arena arena = {0};
    const char *points = "", *names = "";
    for (int i = 0; i < POINTS; i++) {
        field.at[i].x = (float)(500 + random_below(&random, 9000));
        field.at[i].y = (float)(500 + random_below(&random, 9000));
        // In some fields one point stands above all the rest.
        field.priority[i] = (int)random_below(&random, 3) + (i == 5 && seed % 2 ? 9 : 0);
        points = arena_format(&arena,
                              "%s- {name: p%d, at: [%.0f, %.0f], control_point: "
                              "{priority: %d, actions: [teleport_next]}}\n",
                              points, i, (double)field.at[i].x, (double)field.at[i].y,
                              field.priority[i]);
        names = arena_format(&arena, "%sp%d, ", names, i);
    }
    Rig rig = yard_open("%s- {at: [5000, 5000], route: {points: [%s p0], begin: [teleport_next],\n"
                        "   order: {type: random, priority: %s, nearest: %d}}}\n",
                        points, names, mode, nearest);
    rig_run(&rig, ticks);
    long from = POINTS;
    for (uint32_t i = 0; i < rig.log.count; i++) {
        if (rig.log.items[i].type == EVENT_GO) {
            long to = strtol(rig.log.items[i].text + 1, NULL, 10);
            field.hops[from][to]++;
            from = to;
        }
    }
    assert_int_equal(rig_count(&rig, EVENT_GO, NULL), ticks + 1);
    rig_close(&rig);
    arena_free(&arena);
    return field;
}

// Whether `to` is among the nearest of the other points whose priority is at least so much.
static bool is_in_range(const Field *field, int from, int to, int nearest, int least_priority)
{
    int nearer = 0;
    for (int i = 0; i < POINTS; i++) {
        nearer += i != from && field->priority[i] >= least_priority &&
                  vec2_distance(field->at[from], field->at[i]) <
                      vec2_distance(field->at[from], field->at[to]);
    }
    return to != from && field->priority[to] >= least_priority && (!nearest || nearer < nearest);
}

static bool is_candidate(const Field *field, int from, int to, const char *mode, int nearest)
{
    if (strcmp(mode, "ignore") == 0) {
        return is_in_range(field, from, to, nearest, 0);
    }
    bool always = strcmp(mode, "always") == 0;
    int highest = 0;
    for (int i = 0; i < POINTS; i++) {
        if (is_in_range(field, from, i, always ? 0 : nearest, 0) && field->priority[i] > highest) {
            highest = field->priority[i];
        }
    }
    return field->priority[to] >= highest &&
           is_in_range(field, from, to, nearest, always ? highest : 0);
}

// Every hop is to a candidate, and Pearson's statistic over all the points is as an even draw's.
static void check_mode(const char *mode)
{
    static const int NEAREST[] = {0, 3, 5, 11, 40};
    double statistic = 0, freedom = 0;
    for (uint64_t seed = 0; seed < 2 * COUNT_OF(NEAREST); seed++) {
        int nearest = NEAREST[seed / 2];
        Field field = jump_about(seed, mode, nearest, 3000);
        for (int from = 0; from <= POINTS; from++) {
            double candidates = 0, hops = 0;
            for (int to = 0; to < POINTS; to++) {
                bool is_allowed = is_candidate(&field, from, to, mode, nearest);
                assert_true(is_allowed || field.hops[from][to] == 0);
                candidates += is_allowed;
                hops += field.hops[from][to];
            }
            double expected = hops / candidates;
            for (int to = 0; to < POINTS && expected >= 10; to++) {
                double excess = field.hops[from][to] - expected;
                statistic +=
                    is_candidate(&field, from, to, mode, nearest) ? excess * excess / expected : 0;
            }
            freedom += expected >= 10 ? candidates - 1 : 0;
        }
    }
    assert_true(freedom > 20);
    assert_near(statistic, freedom, 4 * sqrt(2 * freedom));
}

static void ignoring_priority_draws_evenly_from_the_nearest(void **state)
{
    (void)state;
    check_mode("ignore");
}

static void priority_in_range_draws_evenly_from_the_best_of_the_nearest(void **state)
{
    (void)state;
    check_mode("in_range");
}

static void priority_always_draws_evenly_from_the_nearest_of_the_best(void **state)
{
    (void)state;
    check_mode("always");
}

static void distances_are_those_of_when_the_route_started(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS
                        "- {name: early, at: [1000, 1000], kind: near}\n"
                        "- {name: late, at: [1000, 1200], spawner: {kind: near, at_start: false}}\n"
                        "kinds:\n"
                        "  near: {route: {points: " ALL_SIX ", order: {type: random, nearest: 1},\n"
                        "                 begin: [{do: go_next, delay: 1}]}}\n");
    rig_do(&rig, "{do: move, actors: ['6'], to: [1000, 1150]}");
    rig_do(&rig, "{do: spawn, actors: [late]}");
    rig_save_and_restore(&rig);
    assert_string_equal(first_targets(&rig, "early", 2), "1 2");
    assert_string_equal(first_targets(&rig, "late.1", 2), "6 1");
    rig_close(&rig);
}

static void random_order_leaves_out_the_point_that_it_is_at_though_it_is_listed_twice(void **state)
{
    (void)state;
    Rig rig = yard_open(SIX_POINTS ADA("points: ['2', '1', '2', '3', '6']"));
    run_until(&rig, EVENT_GO, "ada", 3);
    rig_do(&rig, "{do: override, actors: [ada], order: {type: random, nearest: 1}}");
    assert_string_equal(first_targets(&rig, "ada", 4), "2 1 2 1");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sequential_order_follows_the_bypass_table),
        cmocka_unit_test(random_order_follows_the_bypass_table),
        cmocka_unit_test(sequential_order_loops),
        cmocka_unit_test(unlooped_order_finishes_once_and_keeps_its_seat),
        cmocka_unit_test(unlooped_order_waits_rather_than_skip_past_the_end),
        cmocka_unit_test(order_waits_when_every_point_is_skipped),
        cmocka_unit_test(ignoring_priority_draws_evenly_from_the_nearest),
        cmocka_unit_test(priority_in_range_draws_evenly_from_the_best_of_the_nearest),
        cmocka_unit_test(priority_always_draws_evenly_from_the_nearest_of_the_best),
        cmocka_unit_test(distances_are_those_of_when_the_route_started),
        cmocka_unit_test(random_order_leaves_out_the_point_that_it_is_at_though_it_is_listed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
