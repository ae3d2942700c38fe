// Paths whose right answers follow from arithmetic.

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/trig.h"
#include "unit/nav/yard.h"
#include "unit/testing.h"

static const Vec2 WEST = {500, 2000}, EAST = {4500, 2000};

static int set_up(void **state)
{
    Yard *yard = MEMORY_NEW(Yard);
    *yard = yard_make(5000, 4000);
    *state = yard;
    return 0;
}

static int tear_down(void **state)
{
    Yard *yard = *state;
    nav_destroy(yard->nav);
    free(yard);
    return 0;
}

static void resize(Yard *yard, float side)
{
    nav_destroy(yard->nav);
    *yard = yard_make(side, side);
}

static double length_of(const Yard *yard, Vec2 from, Vec2 to, float radius)
{
    NavPath path = yard_path(yard, from, to, radius);
    assert_int_equal(path.result, NAV_FOUND);
    return path.length;
}

static void put_pen(Yard *yard, Vec2 middle, float half)
{
    Prop pen = prop_box(middle.x - half, middle.y - half, middle.x + half, middle.y + half);
    pen.points[pen.count++] = pen.points[0];
    pen.thickness = 20;
    yard_put(yard, 0, pen);
}

static void a_path_to_where_it_starts_has_no_length(void **state)
{
    NavPath path = yard_path(*state, (Vec2){100.01f, 200.02f}, (Vec2){100.01f, 200.02f}, 50);
    assert_int_equal(path.result, NAV_FOUND);
    assert_int_equal(path.count, 2);
    assert_true(path.length == 0);
}

static void a_path_round_a_box_touches_two_corners(void **state)
{
    yard_put(*state, 0, prop_box(2000, 1500, 3000, 3000));
    NavPath path = yard_path(*state, WEST, EAST, 0);
    assert_int_equal(path.count, 4);
    assert_true(vec2_equal(path.points[1], (Vec2){2000, 1500}));
    assert_near(path.length, 1000 + 2 * hypot(1500, 500), 1e-6);
}

static void a_wide_body_goes_round_corners_just_outside_their_circles(void **state)
{
    yard_put(*state, 0, prop_box(2000, 1500, 3000, 3000));
    double growth = 99.5, away = hypot(1500, 500);
    double arc = growth * (atan2(500, 1500) + asin(growth / away));
    double exact = 1000 + 2 * (sqrt(away * away - growth * growth) + arc);
    assert_near(length_of(*state, WEST, EAST, 100), exact + 0.7, 0.7);
}

static void each_failure_has_its_reason(void **state)
{
    Yard *yard = *state;
    yard_put(yard, 0, prop_box(2000, -10, 3000, 4010));
    Vec2 inside = {2500, 100}, outside = {-1, 100}, at_edge = {10, 100};
    assert_int_equal(yard_path(yard, WEST, EAST, 0).result, NAV_NO_WAY);
    assert_int_equal(yard_path(yard, inside, inside, 0).result, NAV_START_BLOCKED);
    assert_int_equal(yard_path(yard, WEST, inside, 0).result, NAV_GOAL_BLOCKED);
    assert_int_equal(yard_path(yard, WEST, at_edge, 50).result, NAV_GOAL_BLOCKED);
    assert_int_equal(yard_path(yard, outside, WEST, 0).result, NAV_START_OUTSIDE);
    assert_int_equal(yard_path(yard, WEST, (Vec2){NAN, 0}, 0).result, NAV_GOAL_OUTSIDE);
    assert_int_equal(yard_path(yard, WEST, WEST, 9000).result, NAV_START_BLOCKED);
    assert_int_equal(yard_approach(yard, WEST, EAST, 9000).count, 0);
    assert_int_equal(yard_path(yard, WEST, EAST, 0).count, 0);
}

static void a_body_fits_a_door_of_its_own_width_at_any_angle(void **state)
{
    Yard *yard = *state;
    Prop post = prop_box(-20, 50, 20, 9000);
    Outline outline = prop_outline(&post);
    outline.aligned = true;
    Vec2 door = {2500, 2000};
    for (int heading = 0; heading < 90; heading += 7) {
        nav_place(yard->nav, 0, &outline, door, (float)heading, NO_SLOT);
        nav_place(yard->nav, 1, &outline, door, (float)heading + 180, NO_SLOT);
        Vec2 way = vec2_scale(trig_direction((float)heading), 900);
        Vec2 from = vec2_subtract(door, way), to = vec2_add(door, way);
        assert_near(length_of(yard, from, to, 50), 1800, 0.01);
        assert_int_equal(yard_path(yard, from, to, 51).result, NAV_NO_WAY);
    }
}

static void nothing_passes_between_corners_that_touch(void **state)
{
    // Within a tile, on a seam, and on the corner of four tiles.
    const Vec2 meetings[] = {{2500, 2000}, {1600, 2000}, {2500, 1600}, {1600, 1600}};
    for (size_t i = 0; i < COUNT_OF(meetings); i++) {
        float x = meetings[i].x, y = meetings[i].y;
        for (int flip = -1; flip <= 1; flip += 2) {
            yard_put(*state, 0, prop_box(x, 0, x + 100 * (float)flip, y));
            yard_put(*state, 1, prop_box(x, y, x - 100 * (float)flip, 4000));
            assert_int_equal(yard_path(*state, WEST, EAST, 0).result, NAV_NO_WAY);
            assert_int_equal(yard_path(*state, EAST, WEST, 0).result, NAV_NO_WAY);
            Vec2 from = {x - 50, y - 50 * (float)flip}, to = {x + 50, y + 50 * (float)flip};
            assert_int_equal(yard_path(*state, from, to, 0).result, NAV_NO_WAY);
        }
    }
}

static void nothing_passes_where_a_corner_touches_a_slanted_edge(void **state)
{
    Random random = random_stream(1, 0);
    for (int i = 0; i < 2000; i++) {
        Vec2 left = {2000, random_between(&random, 1000, 3000)};
        Vec2 right = {3000, random_between(&random, 1000, 3000)};
        Vec2 tip = vec2_lerp(left, right, random_between(&random, 0.1f, 0.9f));
        yard_put(*state, 0, (Prop){{{2000, 0}, {3000, 0}, right, left}, 4, 0});
        yard_put(*state, 1, (Prop){{tip, {tip.x + 90, 4000}, {tip.x - 90, 4000}}, 3, 0});
        assert_int_equal(yard_path(*state, WEST, EAST, 0).result, NAV_NO_WAY);
    }
}

static void obstacles_that_overlap_or_share_an_edge_block_as_one(void **state)
{
    for (int overlap = 0; overlap <= 300; overlap += 300) {
        yard_put(*state, 0, prop_box(2000, 1500, 3000, 2000 + (float)overlap));
        yard_put(*state, 1, prop_box(2000, 2000, 3000, 3000));
        assert_near(length_of(*state, WEST, EAST, 0), 1000 + 2 * hypot(1500, 500), 1e-6);
        assert_int_equal(yard_path(*state, WEST, (Vec2){2500, 2000}, 0).result, NAV_GOAL_BLOCKED);
    }
}

static void an_obstacle_off_the_map_or_across_its_edge_is_clipped(void **state)
{
    Yard *yard = *state;
    uint64_t empty = yard_mesh_hash(yard, 0);
    yard_put(yard, 0, prop_box(-900, -900, -100, 9000));
    yard_put(yard, 1, prop_box(1e9f, 1e9f, 2e9f, 1e30f));
    assert_int_equal(yard_mesh_hash(yard, 0), empty);
    yard_put(yard, 2, prop_box(2000, -1e7f, 3000, 3000));
    assert_near(length_of(yard, WEST, EAST, 0), 1000 + 2 * hypot(1500, 1000), 0.2);
    yard_put(yard, 3, (Prop){{{2500, 2900}, {2600, 3500}, {2500, 4000}, {2400, 3500}}, 4, 0});
    assert_int_equal(yard_path(yard, WEST, EAST, 0).result, NAV_NO_WAY);
    yard_put(yard, 4, prop_box(-1e12f, -1e12f, 1e12f, 1e12f));
    assert_int_equal(yard_path(yard, WEST, EAST, 0).result, NAV_START_BLOCKED);
    for (Slot slot = 0; slot < 5; slot++) {
        yard_put(yard, slot, (Prop){0});
    }
    assert_int_equal(yard_mesh_hash(yard, 0), empty);
}

static void a_path_through_tile_corners_or_along_a_seam_is_straight(void **state)
{
    resize(*state, 1000000);
    const Vec2 ends[][2] = {{{0, 0}, {1000000, 1000000}},
                            {{25600, 0}, {25600, 1000000}},
                            {{999999, 3}, {7, 654321}},
                            {{800, 801}, {998400, 998400}}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        NavPath path = yard_path(*state, ends[i][0], ends[i][1], 0);
        assert_int_equal(path.count, 2);
        assert_true(path.steps < 20000);
    }
}

static void a_very_long_winding_path_reaches_its_goal(void **state)
{
    resize(*state, 100000);
    for (Slot i = 0; i < YARD_SLOTS; i++) {
        float x = 1000 + 1500 * (float)i;
        yard_put(*state, i, prop_box(x, i % 2 ? 1000 : 0, x + 100, i % 2 ? 100000 : 99000));
    }
    double length = length_of(*state, (Vec2){0, 99000}, (Vec2){96600, 1000}, 0);
    assert_near(length, 2000 + 64 * 100 + 63 * hypot(1400, 98000), 0.01);
}

static void ends_on_edges_and_corners_get_an_answer(void **state)
{
    yard_put(*state, 0, prop_box(1600, 1600, 2600, 2600));
    // Each of these is 500 round the box from the one before.
    const Vec2 rim[] = {{1600, 1600}, {2100, 1600}, {2600, 1600}, {2600, 2100},
                        {2600, 2600}, {2100, 2600}, {1600, 2600}, {1600, 2100}};
    for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++) {
            assert_near(length_of(*state, rim[i], rim[j], 0),
                        500 * fmin(abs(i - j), 8 - abs(i - j)), 1e-6);
        }
    }
}

static void a_body_that_touches_an_obstacle_can_start_from_there(void **state)
{
    yard_put(*state, 0, prop_box(2000, 1500, 3000, 3000));
    for (int heading = 180; heading <= 270; heading++) {
        Vec2 from = vec2_add_scaled((Vec2){2000, 1500}, trig_direction((float)heading), 200);
        NavPath path = yard_path(*state, from, EAST, 200);
        assert_int_equal(path.result, NAV_FOUND);
        assert_true(vec2_distance(path.points[0], from) < 4);
    }
}

static void an_approach_ends_at_the_fence_of_a_shut_pen(void **state)
{
    put_pen(*state, (Vec2){4400, 2000}, 300);
    Vec2 goal = {4300, 2000};
    NavPath path = yard_approach(*state, WEST, goal, 50);
    assert_int_equal(path.result, NAV_NO_WAY);
    assert_near(path.length, 4100 - 10 - 49.5 - 500, 0.1);
    path = yard_approach(*state, goal, WEST, 50);
    assert_near(path.length, 200 - 10 - 49.5, 0.1);
    assert_true(box_contains(box_grow(path.watched, 60), (Vec2){4100, 1700}));
    assert_false(box_contains(path.watched, WEST));
}

static void an_approach_from_inside_an_obstacle_leads_out_first(void **state)
{
    yard_put(*state, 0, prop_box(2000, 1500, 3000, 3000));
    NavPath path = yard_approach(*state, (Vec2){2900, 2000}, EAST, 50);
    assert_int_equal(path.result, NAV_FOUND);
    assert_int_equal(path.count, 3);
    assert_true(vec2_equal(path.points[1], (Vec2){3049.5f, 2000}));
}

static void a_goal_that_is_cut_off_costs_little_in_the_largest_world(void **state)
{
    Yard *yard = *state;
    resize(yard, 1000000);
    Vec2 far = {900000, 2000};
    put_pen(yard, far, 1000);
    NavPath path = yard_approach(yard, WEST, far, 50);
    assert_int_equal(path.result, NAV_NO_WAY);
    assert_true(path.steps < 50000);
    assert_near(vec2_distance(path.points[path.count - 1], far), 1059.5, 0.1);

    yard_put(yard, 0, prop_box(500000, 0, 500100, 1000000));
    path = yard_approach(yard, WEST, far, 50);
    assert_int_equal(path.result, NAV_NO_WAY);
    assert_true(path.steps < 100000);
    assert_near(path.points[path.count - 1].x, 500000 - 49.5, 0.1);

    path = nav_find_path(yard->nav, (NavQuery){WEST, far, 50, NO_SLOT, true, 300});
    assert_int_equal(path.result, NAV_GAVE_UP);
    assert_true(path.steps < 1200);
    assert_near(path.points[path.count - 1].x, 500000 - 49.5, 0.1);

    yard_put(yard, 0, prop_box(100000, 0, 1000000, 1000000));
    path = yard_approach(yard, WEST, far, 50);
    assert_int_equal(path.result, NAV_GOAL_BLOCKED);
    assert_true(path.steps < 400000);
    assert_near(path.points[path.count - 1].x, 100000 - 49.5, 0.1);
}

static void an_extra_is_a_fence_for_one_search_alone(void **state)
{
    Yard *yard = *state;
    const Edge extra = {
        {(WEST.x + EAST.x) / 2, WEST.y - 300}, {(WEST.x + EAST.x) / 2, WEST.y + 200}, 40};
    const NavQuery query = {WEST, EAST, 50, .walker = NO_SLOT};
    uint64_t mesh_before = yard_mesh_hash(yard, 50);
    double length = nav_find_path_round(yard->nav, query, &extra, 1).length;
    assert_false(nav_has_changes(yard->nav));
    assert_int_equal(yard_mesh_hash(yard, 50), mesh_before);
    assert_int_equal(nav_find_path(yard->nav, query).count, 2);

    yard_put(yard, 0, (Prop){{extra.a, extra.b}, 2, 2 * extra.radius});
    assert_near(nav_find_path(yard->nav, query).length, length, 0.1);
    assert_true(length > vec2_distance(WEST, EAST) + 10);
}

static void a_detour_of_kilometres_among_rocks_is_within_a_walkers_reach(void **state)
{
    Yard *yard = *state;
    resize(yard, 1000000);
    yard_put(yard, 0, prop_box(300000, 0, 300100, 400000));
    // They keep clear of the way, which runs beside the wall.
    Random random = random_stream(1, 0);
    for (Slot slot = 1; slot <= 2000; slot++) {
        float x = random_between(&random, 0, 280000), y = random_between(&random, 0, 400000);
        Prop rock = prop_box(x, y, x + 400, y + 400);
        Outline outline = prop_outline(&rock);
        nav_place(yard->nav, slot, &outline, (Vec2){0, 0}, 0, NO_SLOT);
    }
    NavQuery query = {{291000, 0}, {309100, 0}, 0, NO_SLOT, true, 2000000};
    NavPath path = nav_find_path(yard->nav, query);
    assert_int_equal(path.result, NAV_FOUND);
    assert_near(path.length, 2 * hypot(9000, 400000) + 100, 0.1);
}

static void nothing_passes_where_fences_of_kilometres_cross(void **state)
{
    Yard *yard = *state;
    resize(yard, 1000000);
    yard_put(yard, 0, (Prop){{{100000, 110000}, {900000, 910000}}, 2, 1});
    yard_put(yard, 1, (Prop){{{100000, 910000}, {900000, 110000}}, 2, 1});
    NavPath path = yard_path(yard, (Vec2){499000, 510000}, (Vec2){500000, 511000}, 0);
    assert_near(path.length, 2 * hypot(399000, 400000), 3);
}

static void a_fence_whose_points_coincide_is_a_post(void **state)
{
    Vec2 middle = vec2_lerp(WEST, EAST, 0.5f);
    yard_put(*state, 0, (Prop){{middle, middle, middle}, 3, 200});
    assert_near(yard_clearance(*state, yard_path(*state, WEST, EAST, 0)), 1, 1.1);
}

// The box shares corners with the pillars, and divides the large tiles that they have.
static void an_obstacle_among_walls_leaves_no_trace(void **state)
{
    Prop pillars[400];
    Outline solids[COUNT_OF(pillars)];
    for (uint32_t i = 0; i < COUNT_OF(pillars); i++) {
        uint32_t row = i / 20;
        float x = 600 * (float)(i % 20), y = 600 * (float)row;
        pillars[i] = prop_box(x + 200, y + 200, x + 400, y + 400);
        solids[i] = prop_outline(&pillars[i]);
    }
    Yard *yard = *state;
    resize(yard, 12000);
    nav_destroy(yard->nav);
    WallChunk walls = {.solids = solids, .solid_count = COUNT_OF(solids)};
    yard->nav = nav_create(yard->size, &walls, 1);
    uint64_t bare = yard_mesh_hash(yard, 0);
    for (int column = 0; column < 19; column++) {
        float x = 600 * (float)column;
        yard_put(yard, 0, prop_box(x + 400, 6200, x + 800, 6400));
        NavPath path = yard_path(yard, (Vec2){x + 600, 6100}, (Vec2){x + 600, 6500}, 0);
        assert_near(path.length, 2 * hypot(400, 100) + 200, 0.01);
    }
    yard_put(yard, 0, (Prop){0});
    assert_int_equal(yard_mesh_hash(yard, 0), bare);
}

static void what_rides_on_a_walker_blocks_only_others(void **state)
{
    Yard *yard = *state;
    Prop wall = prop_box(0, 0, 100, 4000);
    Outline outline = prop_outline(&wall);
    for (Slot slot = 1; slot <= 4; slot++) {
        nav_place(yard->nav, slot, &outline, (Vec2){900 * (float)slot, 0}, 0,
                  slot < 4 ? 4 : NO_SLOT);
    }
    NavQuery rider = {.from = WEST, .to = EAST, .walker = 4};
    for (Slot gone = 0; gone < 3; gone++) {
        assert_int_equal(yard_path(yard, WEST, EAST, 0).result, NAV_NO_WAY);
        assert_near(nav_find_path(yard->nav, rider).length, 4000, 0);
        nav_remove(yard->nav, (gone + 1) % 3 + 1);
    }
    nav_place(yard->nav, 1, &outline, (Vec2){900, 0}, 0, 7);
    assert_int_equal(nav_find_path(yard->nav, rider).result, NAV_NO_WAY);
}

static void only_changes_near_a_path_concern_it(void **state)
{
    Yard *yard = *state;
    const Vec2 line[] = {{0, 0}, {4000, 4000}};
    // The change that matters comes after few others, and then after many.
    for (int others = 1; others < 200; others += 100) {
        for (int i = 0; i < others; i++) {
            yard_put(yard, 0, prop_box(3000, (float)i, 3100, 500));
        }
        assert_false(nav_changed_along(yard->nav, line, 2, 50, NO_SLOT));
        yard_put(yard, 1, prop_box(2050, 1900, 2150, 2000));
        assert_true(nav_changed_along(yard->nav, line, 2, 50, NO_SLOT));
        assert_false(nav_changed_along(yard->nav, line, 2, 10, NO_SLOT));
        assert_false(nav_changed_along(yard->nav, line, 2, 50, 1));
        nav_forget_changes(yard->nav);
        yard_put(yard, 1, yard->props[1]);
        assert_false(nav_has_changes(yard->nav));
        yard_put(yard, 1, (Prop){0});
        assert_true(nav_changed_near(yard->nav, (Box){{0, 0}, {2010, 2010}}, 50, NO_SLOT));
        assert_false(nav_changed_near(yard->nav, (Box){{0, 0}, {1900, 2010}}, 50, NO_SLOT));
        nav_forget_changes(yard->nav);
    }
}

static void hundreds_of_radii_each_get_their_own_answer(void **state)
{
    yard_put(*state, 0, prop_box(2000, 1500, 3000, 4000));
    for (int i = 0; i < 600; i++) {
        float radius = (float)(1 + i % 300);
        NavPath path = yard_path(*state, WEST, EAST, radius);
        assert_near(path.points[path.count / 2].y, 1500.5 - radius, 0);
    }
}

// The small map is dense enough to get smaller tiles.
static void a_small_maps_walls_give_the_paths_of_obstacles_sixteen_times_the_size(void **state)
{
    enum {
        SIDE = 64,
        MOST_WALLS = SIDE * SIDE
    };
    Yard *yard = *state;
    resize(yard, SIDE * 160);
    Prop *cells = memory_zeroed(MOST_WALLS, sizeof *cells);
    Outline *solids = memory_zeroed(MOST_WALLS, sizeof *solids);
    WallChunk chunk = {.bounds = {{0, 0}, {SIDE * 10, SIDE * 10}}, .solids = solids};
    Random random = random_stream(2, 0);
    for (Slot i = 0; i < MOST_WALLS; i++) {
        uint32_t row = i / SIDE;
        float x = (float)(i % SIDE) * 10, y = (float)row * 10;
        if (random_below(&random, 3) == 0) {
            cells[i] = prop_box(x, y, x + 10, y + 10);
            solids[chunk.solid_count++] = prop_outline(&cells[i]);
            Prop large = prop_box(x * 16, y * 16, x * 16 + 160, y * 16 + 160);
            Outline outline = prop_outline(&large);
            nav_place(yard->nav, i, &outline, (Vec2){0, 0}, 0, NO_SLOT);
        }
    }
    Nav *small = nav_create(chunk.bounds.max, &chunk, 1);
    int found = 0;
    for (int i = 0; i < 500; i++) {
        float at[4];
        for (int j = 0; j < 4; j++) {
            at[j] = 5 * (float)random_below(&random, 2 * SIDE + 1);
        }
        NavQuery query = {.from = {at[0], at[1]}, .to = {at[2], at[3]}, .walker = NO_SLOT};
        NavPath path = nav_find_path(small, query);
        NavPath large = yard_path(yard, vec2_scale(query.from, 16), vec2_scale(query.to, 16), 0);
        assert_int_equal(path.result, large.result);
        assert_near(path.length * 16, large.length, 0.01);
        found += path.result == NAV_FOUND;
    }
    assert_true(found > 100);
    nav_destroy(small);
    free(solids);
    free(cells);
}

#define YARD_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_path_to_where_it_starts_has_no_length),
        YARD_TEST(a_path_round_a_box_touches_two_corners),
        YARD_TEST(a_wide_body_goes_round_corners_just_outside_their_circles),
        YARD_TEST(each_failure_has_its_reason),
        YARD_TEST(a_body_fits_a_door_of_its_own_width_at_any_angle),
        YARD_TEST(nothing_passes_between_corners_that_touch),
        YARD_TEST(nothing_passes_where_a_corner_touches_a_slanted_edge),
        YARD_TEST(obstacles_that_overlap_or_share_an_edge_block_as_one),
        YARD_TEST(an_obstacle_off_the_map_or_across_its_edge_is_clipped),
        YARD_TEST(a_path_through_tile_corners_or_along_a_seam_is_straight),
        YARD_TEST(a_very_long_winding_path_reaches_its_goal),
        YARD_TEST(ends_on_edges_and_corners_get_an_answer),
        YARD_TEST(a_body_that_touches_an_obstacle_can_start_from_there),
        YARD_TEST(an_approach_ends_at_the_fence_of_a_shut_pen),
        YARD_TEST(an_approach_from_inside_an_obstacle_leads_out_first),
        YARD_TEST(a_goal_that_is_cut_off_costs_little_in_the_largest_world),
        YARD_TEST(an_extra_is_a_fence_for_one_search_alone),
        YARD_TEST(a_detour_of_kilometres_among_rocks_is_within_a_walkers_reach),
        YARD_TEST(nothing_passes_where_fences_of_kilometres_cross),
        YARD_TEST(a_fence_whose_points_coincide_is_a_post),
        YARD_TEST(an_obstacle_among_walls_leaves_no_trace),
        YARD_TEST(what_rides_on_a_walker_blocks_only_others),
        YARD_TEST(only_changes_near_a_path_concern_it),
        YARD_TEST(hundreds_of_radii_each_get_their_own_answer),
        YARD_TEST(a_small_maps_walls_give_the_paths_of_obstacles_sixteen_times_the_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
