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

static const Chart OPEN = {.world_size = {15000, 15000}};

static Chart chart_seen(const HerdingSight *sight)
{
    ChartCache cache = {0};
    Chart chart = *chart_draw(&cache, sight);
    chart_cache_free(&cache);
    return chart;
}

static Chart chart_of(const Edge *edges, uint32_t count)
{
    HerdingSight sight = sight_of(NULL, 0);
    sight.walls = &(WallChunk){.bounds.max = sight.world_size, .edges = edges, .edge_count = count};
    sight.wall_count = 1;
    return chart_seen(&sight);
}

enum {
    FENCE_EDGES = 5
};

static void fence_pen(const HerdingPen *pen, Edge edges[FENCE_EDGES])
{
    Vec2 half = pen->floor.half_size, side = vec2_perp(pen->gate);
    Vec2 front = {pen->gate.x * half.x, pen->gate.y * half.y}, back = vec2_scale(front, -1);
    Vec2 flank = {side.x * half.x, side.y * half.y}, post = vec2_scale(side, pen->gate_width / 2);
    const Vec2 points[] = {vec2_add(front, post),       vec2_add(front, flank),
                           vec2_add(back, flank),       vec2_subtract(back, flank),
                           vec2_subtract(front, flank), vec2_subtract(front, post)};
    for (int i = 0; i < FENCE_EDGES; i++) {
        edges[i] = (Edge){oriented_box_to_world(pen->floor, points[i]),
                          oriented_box_to_world(pen->floor, points[i + 1]), 10};
    }
}

static HerdingObstacle obstacle_at(const Outline *outline, Vec2 position, float heading)
{
    return (HerdingObstacle){outline, position, heading, outline_bounding_radius(outline)};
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
    herding_find_groups(&sight, &OPEN, &groups);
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
    herding_find_groups(&sight, &OPEN, &groups);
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
        pen.floor.facing = trig_direction(round < 100 ? 0 : random_between(&random, -180, 180));
        Vec2 at = {.x = random_between(&random, 0, 15000)};
        at.y = random_between(&random, 0, 15000);
        if (oriented_box_contains(pen.floor, at)) {
            continue;
        }
        Edge fence[FENCE_EDGES];
        fence_pen(&pen, fence);
        Chart chart = chart_of(fence, FENCE_EDGES);
        for (int step = 0; !oriented_box_contains(pen.floor, at); step++) {
            assert_true(step < 1000);
            Vec2 offset = vec2_subtract(herding_way_for_sheep(&chart, &pen, at).next, at);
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
    Edge edges[2 + FENCE_EDGES] = {{{0, 11000}, {12000, 11000}, 0},
                                   {{3000, 13000}, {15000, 13000}, 0}};
    fence_pen(&PEN, edges + 2);
    Chart chart = chart_of(edges, COUNT_OF(edges));
    Vec2 at = {14000, 14000};
    for (int step = 0; !oriented_box_contains(PEN.floor, at); step++) {
        assert_true(step < 1800); // the shortest way is about 31,000
        Vec2 offset = vec2_subtract(herding_way_for_sheep(&chart, &PEN, at).next, at);
        at = vec2_add(at, vec2_limit(offset, 20));
        assert_true(float_min(edge_distance(edges[0], at), edge_distance(edges[1], at)) > 100);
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
    assert_in_range(chart.edge_count, CHART_MOST_CLUTTERED_EDGES / 4, CHART_MOST_CLUTTERED_EDGES);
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
        sight.self =
            herder_step(sight.self, herding_drive(&bot, &sight, &(ChartCache){0}), 50, 900, &open);
        travelled += vec2_length(sight.self.velocity) * TICK_SECONDS;
    }
    assert_near(travelled, 60 * 450, 60 * 45);
}

static void sheep_on_either_side_of_a_fence_are_two_groups(void **state)
{
    (void)state;
    const Motion sheep[] = {{.position = {1900, 500}}, {.position = {2100, 500}}};
    HerdingSight sight = sight_of(sheep, COUNT_OF(sheep));
    Chart chart = chart_of(&(Edge){{2000, 0}, {2000, 1000}, 10}, 1);
    SheepGroups groups;
    herding_find_groups(&sight, &chart, &groups);
    assert_int_equal(groups.group_count, 2);
}

// A river runs down x = 4000, in two parts with a bridge between them.
static Chart chart_of_river(float bridge_y, float width)
{
    const Vec2 points[] = {{-500, 0}, {500, 0}, {500, 15000}, {-500, 15000}};
    const Outline water = {.points = points, .count = 4, .aligned = true, .solid = true};
    const HerdingObstacle parts[] = {obstacle_at(&water, (Vec2){4000, bridge_y + width / 2}, 0),
                                     obstacle_at(&water, (Vec2){4000, bridge_y - width / 2}, 180)};
    HerdingSight sight = sight_of(NULL, 0);
    sight.obstacles = parts;
    sight.obstacle_count = COUNT_OF(parts);
    return chart_seen(&sight);
}

static void ways_cross_any_bridge_that_is_two_bodies_wide(void **state)
{
    (void)state;
    Random random = random_stream(2, 1);
    for (int round = 0; round < 200; round++) {
        float bridge_y = random_between(&random, 1000, 14000);
        float width = random_between(&random, 200, 900);
        Chart chart = chart_of_river(bridge_y, width);
        Vec2 at = {.x = random_between(&random, 100, 3400)};
        at.y = random_between(&random, 100, 14900);
        for (int step = 0; !oriented_box_contains(PEN.floor, at); step++) {
            assert_true(step < 1500);
            HerdingWay way = round % 2 ? herding_way_for_sheep(&chart, &PEN, at)
                                       : herding_way_for_herder(&chart, at, PEN.floor.centre);
            assert_true(way.exists);
            at = vec2_add(at, vec2_limit(vec2_subtract(way.next, at), 20));
            assert_true(fabsf(at.x - 4000) > 500 || fabsf(at.y - bridge_y) < width / 2);
        }
    }
}

static void gap_narrower_than_a_body_is_no_way(void **state)
{
    (void)state;
    Chart chart = chart_of_river(7500, 60);
    assert_false(herding_way_for_sheep(&chart, &PEN, (Vec2){1000, 7500}).exists);
    assert_false(herding_way_for_herder(&chart, (Vec2){1000, 7500}, PEN.floor.centre).exists);
}

static void way_leads_round_a_pond_of_a_thousand_sides(void **state)
{
    (void)state;
    Vec2 points[1000];
    for (int i = 0; i < 1000; i++) {
        points[i] = vec2_scale(trig_direction(0.36f * (float)i), 1500);
    }
    const Outline outline = {.points = points, .count = 1000, .solid = true};
    HerdingObstacle pond = obstacle_at(&outline, (Vec2){3000, 5000}, 0);
    HerdingSight sight = sight_of(NULL, 0);
    sight.obstacles = &pond;
    sight.obstacle_count = 1;
    Chart chart = chart_seen(&sight);
    Vec2 at = {1000, 5000};
    for (int step = 0; !oriented_box_contains(PEN.floor, at); step++) {
        assert_true(step < 600);
        Vec2 offset = vec2_subtract(herding_way_for_sheep(&chart, &PEN, at).next, at);
        at = vec2_add(at, vec2_limit(offset, 20));
        assert_true(vec2_distance(at, pond.position) > 1550);
    }
}

static void cache_changes_no_way_while_obstacles_move_come_and_go(void **state)
{
    (void)state;
    const Vec2 points[] = {{-1500, 0}, {1500, 0}};
    const Outline fence = {points, 2, 20, true, true};
    HerdingObstacle fences[6];
    for (int i = 0; i < 6; i++) {
        fences[i] = obstacle_at(&fence, (Vec2){2000 + 700.0f * (float)i, 4000}, 90);
    }
    HerdingSight sight = sight_of(NULL, 0);
    sight.obstacles = fences;
    Random random = random_stream(3, 1);
    ChartCache cache = {0};
    for (int round = 0; round < 2000; round++) {
        sight.obstacle_count = random_below(&random, 7);
        fences[round % 6].heading += round % 5 ? 0 : 25;
        Vec2 from = {1000, random_between(&random, 1000, 6000)};
        Chart fresh = chart_seen(&sight);
        HerdingWay expected = herding_way_for_sheep(&fresh, &PEN, from);
        HerdingWay way = herding_way_for_sheep(chart_draw(&cache, &sight), &PEN, from);
        assert_true(vec2_equal(way.next, expected.next) && way.length == expected.length);
    }
    chart_cache_free(&cache);
}

static void bots_that_start_on_one_spot_fan_out_behind_a_group(void **state)
{
    (void)state;
    const Motion sheep[] = {{.position = {7400, 3000}}, {.position = {7600, 3000}}};
    Herding minds[] = {herding_start(1), herding_start(2)};
    Motion bots[] = {{.position = {7500, 1000}}, {.position = {7500, 1000}}};
    HerdingSight sight = sight_of(sheep, COUNT_OF(sheep));
    Barriers open = {.world_size = sight.world_size};
    ChartCache cache = {0};
    for (; sight.tick < 60; sight.tick++) {
        const Motion before[] = {bots[0], bots[1]};
        for (int i = 0; i < 2; i++) {
            sight.self = before[i];
            sight.herders = &before[1 - i];
            sight.herder_count = 1;
            bots[i] =
                herder_step(bots[i], herding_drive(&minds[i], &sight, &cache), 50, 900, &open);
        }
    }
    chart_cache_free(&cache);
    assert_true(vec2_distance(bots[0].position, bots[1].position) > 250);
    assert_true(bots[0].position.y < 3000 && bots[1].position.y < 3000);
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
        cmocka_unit_test(sheep_on_either_side_of_a_fence_are_two_groups),
        cmocka_unit_test(ways_cross_any_bridge_that_is_two_bodies_wide),
        cmocka_unit_test(gap_narrower_than_a_body_is_no_way),
        cmocka_unit_test(way_leads_round_a_pond_of_a_thousand_sides),
        cmocka_unit_test(cache_changes_no_way_while_obstacles_move_come_and_go),
        cmocka_unit_test(bots_that_start_on_one_spot_fan_out_behind_a_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
