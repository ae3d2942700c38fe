// Balls against edges: sliding, foresight and the herder's step.

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "geometry/trig.h"
#include "motion/herder.h"
#include "unit/testing.h"

static const Vec2 WORLD = {10000, 10000};

static Vec2 random_near(Random *random, Vec2 centre, float reach)
{
    float x = random_between(random, -reach, reach);
    return vec2_add(centre, (Vec2){x, random_between(random, -reach, reach)});
}

static double side_of(Vec2 a, Vec2 b, Vec2 point)
{
    return ((double)b.x - a.x) * ((double)point.y - a.y) -
           ((double)b.y - a.y) * ((double)point.x - a.x);
}

static bool crosses(Vec2 from, Vec2 to, Edge edge)
{
    return side_of(from, to, edge.a) * side_of(from, to, edge.b) < 0 &&
           side_of(edge.a, edge.b, from) * side_of(edge.a, edge.b, to) < 0;
}

// A jumble of thin and thick edges that leaves a ball at the centre clear.
static void scatter_edges(Random *random, Vec2 centre, float radius, Edge *edges, uint32_t count)
{
    for (uint32_t i = 0; i < count;) {
        edges[i].a = i % 3 ? edges[i - 1].b : random_near(random, centre, 600);
        edges[i].b = random_near(random, centre, 600);
        edges[i].radius = random_below(random, 2) ? 0 : 5;
        i += edge_distance(edges[i], centre) > radius + 1;
    }
}

static void outline_turns_with_its_actor_only_if_aligned(void **state)
{
    (void)state;
    const Vec2 points[] = {{0, 0}, {300, 0}, {300, 400}};
    Outline outline = {.points = points, .count = 3, .aligned = true};
    Edges edges = {0};
    outline_append_edges(&outline, (Vec2){10, 20}, 90, &edges);
    assert_int_equal(edges.count, 3);
    assert_true(vec2_equal(edges.items[1].a, (Vec2){10, 320}));
    assert_true(vec2_equal(edges.items[1].b, (Vec2){-390, 320}));

    outline = (Outline){.points = points, .count = 3, .thickness = 20};
    outline_append_edges(&outline, (Vec2){10, 20}, 90, &edges);
    assert_int_equal(edges.count, 5);
    assert_true(vec2_equal(edges.items[4].b, (Vec2){310, 420}));
    assert_near(edges.items[4].radius, 10, 0);
    assert_near(outline_bounding_radius(&outline), 510, 0);
    ARRAY_FREE(&edges);
}

static void inside_leaves_out_a_notch_and_what_a_fence_surrounds(void **state)
{
    (void)state;
    const Vec2 cup[] = {{0, 0}, {10, 0}, {10, 20}, {20, 20}, {20, 0}, {30, 0}, {30, 30}, {0, 30}};
    Outline outline = {.points = cup, .count = COUNT_OF(cup)};
    assert_true(outline_contains(&outline, (Vec2){0}, 0, (Vec2){5, 20}));
    assert_false(outline_contains(&outline, (Vec2){0}, 0, (Vec2){15, 10}));
    assert_false(outline_contains(&outline, (Vec2){0}, 0, (Vec2){-5, 20}));
    outline.thickness = 2;
    assert_false(outline_contains(&outline, (Vec2){0}, 0, (Vec2){5, 20}));
    assert_true(outline_contains(&outline, (Vec2){0}, 0, (Vec2){10.5f, 10}));
}

static void ball_keeps_its_speed_along_a_wall_of_many_edges(void **state)
{
    (void)state;
    Edge wall[20];
    for (int i = 0; i < 20; i++) {
        wall[i] = (Edge){{(float)i * 70, 500}, {(float)i * 70 + 70, 500}, 5};
    }
    Barriers barriers = {WORLD, wall, 20};
    Motion motion = {.position = {100, 440}};
    for (int tick = 1; tick <= 30; tick++) {
        motion = edge_slide((Motion){motion.position, {900, 600}}, 50, &barriers);
        assert_near(motion.position.x, 100 + 30 * tick, 0.01);
        assert_near(motion.position.y, 445, 0.001);
    }
    assert_near(motion.velocity.y, 0, 0);
}

static void ball_that_only_just_misses_a_corner_is_not_turned(void **state)
{
    (void)state;
    Barriers barriers = {WORLD, &(Edge){{500, 551}, {500, 900}, 0}, 1};
    Motion moved = edge_slide((Motion){{400, 500}, {6000, 0}}, 50, &barriers);
    assert_true(vec2_equal(moved.velocity, (Vec2){6000, 0}));
    assert_near(moved.position.y, 500, 0);
}

static void ball_fits_a_door_of_its_own_width_and_no_narrower(void **state)
{
    (void)state;
    for (int width = 99; width <= 100; width++) {
        const Edge door[] = {{{500, 0}, {500, 450}, 0}, {{500, 450.0f + width}, {500, 1000}, 0}};
        Motion motion = {.position = {300, 510}};
        for (int tick = 0; tick < 90; tick++) {
            motion =
                edge_slide((Motion){motion.position, {300, 0}}, 50, &(Barriers){WORLD, door, 2});
        }
        assert_int_equal(motion.position.x > 500, width == 100);
    }
}

static void fast_or_pressed_ball_never_enters_or_crosses_an_edge(void **state)
{
    (void)state;
    uint32_t slid = 0, halted = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = random_stream(seed, 1);
        Vec2 size = seed % 2 ? (Vec2){1400, 1400} : (Vec2){1e6f, 1e6f};
        Motion motion = {.position = vec2_subtract(size, (Vec2){700, 700})};
        float radius = seed % 5 ? random_between(&random, 1, 80) : 0;
        Edge edges[9];
        scatter_edges(&random, motion.position, radius, edges, 9);
        Barriers barriers = {size, edges, 9};
        Vec2 velocity = {0};
        for (int tick = 0; tick < 300; tick++) {
            if (tick % 30 == 0) {
                velocity = random_near(&random, (Vec2){0}, tick % 90 ? 900 : 90000);
            }
            Vec2 from = motion.position;
            motion = edge_slide((Motion){from, velocity}, radius, &barriers);
            for (int i = 0; i < 9; i++) {
                assert_false(crosses(from, motion.position, edges[i]));
            }
            assert_true(edge_clearance(motion.position, radius, &barriers) >=
                        -edge_slack(size) - 0.001f);
            assert_true(vec2_length(motion.velocity) <= vec2_length(velocity) + 15);
            halted += vec2_equal(from, motion.position);
            slid += !vec2_equal(from, motion.position) && !vec2_equal(motion.velocity, velocity);
        }
    }
    assert_true(slid > 10000 && halted > 10000);
}

static void ball_pressed_into_an_acute_corner_rests_there_and_can_leave(void **state)
{
    (void)state;
    for (int half_angle = 1; half_angle <= 60; half_angle++) {
        Vec2 tip = {5000, 5000};
        float heading = 37.0f * (float)half_angle;
        Vec2 out = trig_direction(heading);
        const Edge sides[] = {
            {tip, vec2_add_scaled(tip, trig_direction(heading + half_angle), 4500), 0},
            {tip, vec2_add_scaled(tip, trig_direction(heading - half_angle), 4500), 0},
        };
        Barriers barriers = {WORLD, sides, 2};
        Vec2 push = vec2_scale(trig_direction(heading + 10), -3000);
        Motion motion = {.position = vec2_add_scaled(tip, out, 3500)};
        for (int tick = 0; tick < 200; tick++) {
            motion = edge_slide((Motion){motion.position, push}, 50, &barriers);
        }
        double rest = 50 / sin(half_angle * TRIG_PI / 180);
        assert_near(vec2_distance(motion.position, tip), rest, 1);
        assert_true(vec2_equal(motion.velocity, (Vec2){0}));
        motion = edge_slide((Motion){motion.position, vec2_scale(out, 300)}, 50, &barriers);
        assert_near(vec2_distance(motion.position, tip), rest + 10, 1);
    }
}

static void ball_that_starts_in_an_edge_gets_no_deeper_and_can_leave(void **state)
{
    (void)state;
    Barriers barriers = {WORLD, &(Edge){{500, 0}, {500, 1000}, 10}, 1};
    assert_true(edge_slide((Motion){{480, 500}, {900, 0}}, 50, &barriers).position.x <= 480);
    assert_near(edge_slide((Motion){{480, 500}, {-900, 0}}, 50, &barriers).position.x, 450, 0.01);
    Motion outside = edge_slide((Motion){.position = {-70, 20000}}, 50, &barriers);
    assert_true(vec2_equal(outside.position, (Vec2){50, 9950}));
}

static void order_and_far_edges_change_no_bit(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = random_stream(seed, 2);
        Motion motion = {.position = {700, 700}};
        Edge edges[12];
        scatter_edges(&random, motion.position, 50, edges, 6);
        for (int i = 0; i < 6; i++) { // a mirror image makes ties
            Edge edge = edges[i];
            edges[6 + i] = (Edge){{edge.a.x, 1400 - edge.a.y}, {edge.b.x, 1400 - edge.b.y}, 0};
        }
        Steer steer = {STEER_FULL, 0};
        for (int tick = 1; tick < 120; tick++) {
            Edge near[12], ahead[12];
            Barriers few = {WORLD, near, 0}, seen = {WORLD, ahead, 0}, all = {WORLD, edges, 12};
            for (int i = 11; i >= 0; i--) {
                if (edge_distance(edges[i], motion.position) <= herder_reach(motion, 50)) {
                    near[few.edge_count++] = edges[i];
                }
                if (box_overlaps(edge_bounds(edges[i]), edge_foresight_bounds(motion, 50, 1))) {
                    ahead[seen.edge_count++] = edges[i];
                }
            }
            assert_true(vec2_equal(edge_foresight(motion, 50, 1, &seen, NULL),
                                   edge_foresight(motion, 50, 1, &all, NULL)));
            Motion predicted = herder_step(motion, steer, 50, 900, &few);
            motion = herder_step(motion, steer, 50, 900, &all);
            assert_memory_equal(&predicted, &motion, sizeof motion);
            if (tick % 20 == 0) {
                steer = steer_from_vector(random_near(&random, (Vec2){0}, 1));
            }
        }
    }
}

static void foresight_follows_the_formula(void **state)
{
    (void)state;
    // 150 from the grown edge at 200 a second: t = 0.75, so half of 10 perp(v) - 2 (v.n) n.
    const Edge edges[] = {{{1300, 0}, {1300, 5000}, 0}, {{1260, 0}, {1260, 5000}, 10}};
    Barriers barriers = {WORLD, edges, 2};
    Vec2 pull = edge_foresight((Motion){{1000, 2000}, {200, 100}}, 50, 1.5f, &barriers, NULL);
    assert_near(pull.x, (-1000 - 400) / 2.0, 0.01);
    assert_near(pull.y, 2000 / 2.0, 0.01);
    pull = edge_foresight((Motion){{250, 2000}, {-200, 100}}, 50, 1.5f, &barriers, NULL);
    assert_near(pull.x, (1000 + 400) / 2.0, 0.01);
    assert_near(pull.y, 2000 / 2.0, 0.01);

    Motion leaving = {{1190, 2000}, {-200, 0}}, near = {{1190, 2000}, {200, 0}};
    assert_true(vec2_equal(edge_foresight(leaving, 50, 1.5f, &barriers, NULL), (Vec2){0}));
    assert_true(vec2_equal(edge_foresight(near, 50, 0, &barriers, NULL), (Vec2){0}));
}

static void foresight_sees_what_marching_ahead_would_hit(void **state)
{
    (void)state;
    uint32_t hits = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = random_stream(seed, 3);
        Motion motion = {{5000, 5000}, random_near(&random, (Vec2){0}, 400)};
        Edge edges[3];
        scatter_edges(&random, motion.position, 100, edges, 3);
        Barriers barriers = {WORLD, edges, 3};
        float share = 1; // 1 - t / T
        while (share > 0 &&
               edge_clearance(vec2_add_scaled(motion.position, motion.velocity, 1.5f * (1 - share)),
                              100, &barriers) > 0) {
            share -= 0.002f;
        }
        hits += share > 0;
        // The turning term is between 10 and 11 times the speed, with the braking term's part.
        Vec2 pull = edge_foresight(motion, 50, 1.5f, &barriers, NULL);
        float turn =
            fabsf(vec2_cross(motion.velocity, pull)) / vec2_dot(motion.velocity, motion.velocity);
        assert_near(turn, 10.5 * share, 0.5 * fabsf(share) + 0.05);
    }
    assert_true(hits > 400);
}

static void herder_speeds_up_at_2000_to_its_top_speed_and_stops_dead(void **state)
{
    (void)state;
    Barriers open = {.world_size = WORLD};
    Motion motion = {.position = {5000, 5000}};
    for (int tick = 1; tick <= 30; tick++) {
        motion = herder_step(motion, (Steer){-128, -128}, 50, 900, &open);
        assert_near(vec2_length(motion.velocity), fmin(2000.0 * tick / 30, 900), 0.01);
    }
    for (int tick = 0; tick < 14; tick++) {
        motion = herder_step(motion, (Steer){0}, 50, 900, &open);
    }
    assert_true(vec2_equal(motion.velocity, (Vec2){0}));
}

static void gap_between_edges_is_the_least_from_any_point_of_one(void **state)
{
    (void)state;
    Random random = random_stream(1, 9);
    for (int round = 0; round < 300; round++) {
        float at[8];
        for (int i = 0; i < 8; i++) {
            at[i] = random_between(&random, 0, 500);
        }
        Edge a = {{at[0], at[1]}, {at[2], at[3]}, 10}, b = {{at[4], at[5]}, {at[6], at[7]}, 25};
        float least = INFINITY;
        for (int step = 0; step <= 1000; step++) {
            least = float_min(least, edge_distance(a, vec2_lerp(b.a, b.b, (float)step / 1000)));
        }
        assert_near(edge_gap(a, b), least - b.radius, 0.4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gap_between_edges_is_the_least_from_any_point_of_one),
        cmocka_unit_test(outline_turns_with_its_actor_only_if_aligned),
        cmocka_unit_test(inside_leaves_out_a_notch_and_what_a_fence_surrounds),
        cmocka_unit_test(ball_keeps_its_speed_along_a_wall_of_many_edges),
        cmocka_unit_test(ball_that_only_just_misses_a_corner_is_not_turned),
        cmocka_unit_test(ball_fits_a_door_of_its_own_width_and_no_narrower),
        cmocka_unit_test(fast_or_pressed_ball_never_enters_or_crosses_an_edge),
        cmocka_unit_test(ball_pressed_into_an_acute_corner_rests_there_and_can_leave),
        cmocka_unit_test(ball_that_starts_in_an_edge_gets_no_deeper_and_can_leave),
        cmocka_unit_test(order_and_far_edges_change_no_bit),
        cmocka_unit_test(foresight_follows_the_formula),
        cmocka_unit_test(foresight_sees_what_marching_ahead_would_hit),
        cmocka_unit_test(herder_speeds_up_at_2000_to_its_top_speed_and_stops_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
