// The parts of a bot's strategy. Whole games are played in the system tests.

#include "base/memory.h"
#include "geometry/trig.h"
#include "herding/herding_groups.h"
#include "herding/herding_way.h"
#include "motion/herder.h"
#include "unit/testing.h"

static const HerdingPen PEN = {{{7500, 7500}, {2000, 1000}, {1, 0}}, {0, -1}, 1600};

static HerdingSight sight_of(const Motion *sheep, uint32_t count)
{
    return (HerdingSight){
        .world_size = {15000, 15000},
        .self.position = {1000, 1000},
        .max_speed = 900,
        .sheep = sheep,
        .sheep_count = count,
        .pen = &PEN,
    };
}

static Chart chart_of(const Edge *edges, uint32_t count)
{
    HerdingSight sight = sight_of(NULL, 0);
    sight.walls = &(WallChunk){.bounds.max = sight.world_size, .edges = edges, .edge_count = count};
    sight.wall_count = 1;
    Chart chart;
    chart_draw(&chart, &sight);
    return chart;
}

static void chained_sheep_are_one_group_and_penned_ones_are_in_none(void **state)
{
    (void)state;
    const Motion sheep[] = {
        {{1000, 100}, {30, 0}}, {{5000, 100}, {0, 0}},  {{2180, 100}, {60, 0}},
        {{1590, 100}, {0, 0}},  {{7500, 7500}, {0, 0}},
    };
    HerdingSight sight = sight_of(sheep, COUNT_OF(sheep));
    SheepGroups groups;
    herding_find_groups(&sight, &groups);
    assert_int_equal(groups.group_count, 2);
    assert_int_equal(groups.groups[0].size, 3);
    assert_near(groups.groups[0].centre.x, 1590, 0.01);
    assert_near(groups.groups[0].velocity.x, 30, 0.01);
}

static void of_too_many_sheep_the_nearer_are_heeded(void **state)
{
    (void)state;
    Motion sheep[1000];
    for (int i = 0; i < 1000; i++) {
        sheep[i] = (Motion){.position = {11000 - 10.0f * (float)i, 1000}};
    }
    HerdingSight sight = sight_of(sheep, 1000);
    SheepGroups groups;
    herding_find_groups(&sight, &groups);
    assert_in_range(groups.sheep_count, HERDING_MOST_SHEEP / 4, HERDING_MOST_SHEEP);
    for (uint32_t i = 0; i < groups.sheep_count; i++) {
        assert_true(groups.sheep[i].position.x <= 1000 + 10 * HERDING_MOST_SHEEP);
    }
}

static void way_from_anywhere_enters_by_the_gate(void **state)
{
    (void)state;
    const char *const sides[] = {"top", "bottom", "left", "right"};
    Random random = random_stream(1, 1);
    for (int round = 0; round < 400; round++) {
        HerdingPen pen = PEN;
        pen.gate = gate_outward(gate_named(sides[round % 4]));
        HerdingSight sight = sight_of(NULL, 0);
        sight.pen = &pen;
        pen.floor.facing = trig_direction(round < 100 ? 0 : random_between(&random, -180, 180));
        Vec2 at = {.x = random_between(&random, 0, 15000)};
        at.y = random_between(&random, 0, 15000);
        if (oriented_box_contains(pen.floor, at)) {
            continue;
        }
        Chart open = {0};
        ChartWays to_pen = herding_ways_to_pen(&sight, &open);
        for (int step = 0; !oriented_box_contains(pen.floor, at); step++) {
            assert_true(step < 1000);
            Vec2 offset = vec2_subtract(herding_way_for_sheep(&sight, &to_pen, at).next, at);
            at = vec2_add(at, vec2_limit(offset, 20));
        }
        Vec2 middle =
            vec2_add(pen.floor.centre,
                     vec2_rotate((Vec2){pen.gate.x * 2000, pen.gate.y * 1000}, pen.floor.facing));
        assert_true(vec2_distance(at, middle) < pen.gate_width / 2);
    }
}

static void way_from_behind_walls_leads_round_them_and_then_by_the_gate(void **state)
{
    (void)state;
    // Two walls overlap to make a lane between the pen and the south of the world.
    const Edge edges[] = {{{0, 11000}, {12000, 11000}, 0}, {{3000, 13000}, {15000, 13000}, 0}};
    Chart chart = chart_of(edges, COUNT_OF(edges));
    HerdingSight sight = sight_of(NULL, 0);
    ChartWays to_pen = herding_ways_to_pen(&sight, &chart);
    Vec2 at = {14000, 14000};
    for (int step = 0; !oriented_box_contains(PEN.floor, at); step++) {
        assert_true(step < 1800); // the shortest way is about 31,000
        Vec2 offset = vec2_subtract(herding_way_for_sheep(&sight, &to_pen, at).next, at);
        at = vec2_add(at, vec2_limit(offset, 20));
        assert_true(float_min(edge_distance(edges[0], at), edge_distance(edges[1], at)) > 200);
    }
    assert_true(vec2_distance(at, (Vec2){7500, 6500}) < PEN.gate_width / 2);
}

static void of_too_many_walls_the_nearer_are_heeded(void **state)
{
    (void)state;
    Edge edges[1000];
    for (int i = 0; i < 1000; i++) {
        float x = 11000 - 10.0f * (float)i;
        edges[i] = (Edge){{x, 900}, {x, 1100}, 0};
    }
    Chart chart = chart_of(edges, COUNT_OF(edges));
    assert_in_range(chart.edge_count, CHART_MOST_EDGES / 2, CHART_MOST_EDGES);
    assert_near(chart.edges[chart.edge_count - 1].a.x, 1010, 0);
}

static void bot_with_nothing_to_herd_roams_within_the_world(void **state)
{
    (void)state;
    HerdingSight sight = sight_of(NULL, 0);
    sight.pen = NULL;
    Herding bot = herding_start(5);
    Barriers open = {.world_size = sight.world_size};
    float travelled = 0;
    for (; sight.tick < 1800; sight.tick++) {
        sight.self = herder_step(sight.self, herding_drive(&bot, &sight), 50, 900, &open);
        travelled += vec2_length(sight.self.velocity) * TICK_SECONDS;
    }
    assert_near(travelled, 60 * 450, 60 * 45);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chained_sheep_are_one_group_and_penned_ones_are_in_none),
        cmocka_unit_test(of_too_many_sheep_the_nearer_are_heeded),
        cmocka_unit_test(way_from_anywhere_enters_by_the_gate),
        cmocka_unit_test(way_from_behind_walls_leads_round_them_and_then_by_the_gate),
        cmocka_unit_test(of_too_many_walls_the_nearer_are_heeded),
        cmocka_unit_test(bot_with_nothing_to_herd_roams_within_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
