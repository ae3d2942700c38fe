// Thousands of random changes, with the paths held against a brute-force twin.
//
// Labels: long

#include "base/memory.h"
#include "nav/grow.h"
#include "unit/nav/visibility.h"
#include "unit/testing.h"

static const float RADII[] = {0, 0, 0.5f, 5, 50, 200.5f};
// Growing every outline by half of this closes the gaps that may go either way.
static const float NARROW_GAP_CM = 0.25f;

// An end that was moved to free ground may lie on an edge that snapping has bent inward.
static const float SNAP_CM = 1.0f / LATTICE_PER_CM;

static void change_one(Yard *yard, Random *random, uint32_t slots)
{
    Slot slot = random_below(random, slots);
    yard_put(yard, slot, random_below(random, 6) ? prop_random(random, yard->size) : (Prop){0});
}

static double length_or_infinity(NavPath path)
{
    return path.result == NAV_FOUND ? path.length : INFINITY;
}

static bool within_1_cm(double a, double b)
{
    return a == b || fabs(a - b) <= 1;
}

typedef struct Tally {
    int found, turned, cut_off;
} Tally;

typedef void Changer(Yard *yard, Random *random, uint32_t slots);

// Asks for a path after each change, and frees the yard.
static Tally check_paths(Yard yard, Changer *change_yard, uint32_t slots, int changes)
{
    Random random = random_stream(1, 3);
    int found = 0, turned = 0, cut_off = 0, by_narrow_gap = 0;
    for (int change = 0; change < changes; change++) {
        change_yard(&yard, &random, slots);
        float radius = RADII[random_below(&random, COUNT_OF(RADII))];
        Vec2 from = yard_random_spot(&yard, &random), to = yard_random_spot(&yard, &random);
        NavPath path = yard_path(&yard, from, to, radius);
        if (path.result == NAV_FOUND) {
            from = path.points[0];
            to = path.points[path.count - 1];
            assert_true(yard_clearance(&yard, path) >= nav_growth_cm(radius) - 0.1);
        }
        found += path.result == NAV_FOUND;
        turned += path.count > 2;
        cut_off += path.result == NAV_NO_WAY;

        float growth = nav_growth_cm(radius);
        double length = length_or_infinity(path);
        if (within_1_cm(length, visibility_length(&yard, from, to, growth, 0))) {
            continue;
        }
        double open =
            visibility_length(&yard, from, to, fmaxf(growth - NARROW_GAP_CM / 2, 0), SNAP_CM);
        double shut = visibility_length(&yard, from, to, growth + NARROW_GAP_CM / 2, 0);
        if (length < open - 1 || length > shut + 1) {
            fail_msg("change %d: %f is not from %f to %f", change, length, open, shut);
        }
        by_narrow_gap += !within_1_cm(length, shut);
    }
    print_message("%d found, %d with turns, %d cut off, %d decided by a narrow gap\n", found,
                  turned, cut_off, by_narrow_gap);
    assert_true(by_narrow_gap < found / 20);
    nav_destroy(yard.nav);
    return (Tally){found, turned, cut_off};
}

static void paths_equal_a_visibility_graphs_and_keep_their_clearance(void **state)
{
    (void)state;
    Tally tally = check_paths(yard_make(5000, 4000), change_one, 18, 4000);
    assert_true(tally.found > 1000 && tally.turned > 500 && tally.cut_off > 50);
}

// Draws a prop toward a point, or away from it.
static void change_scaled(Yard *yard, Random *random, uint32_t slots, Vec2 centre, float scale)
{
    Prop prop = prop_random(random, (Vec2){4000, 4000});
    for (uint32_t i = 0; i < prop.count; i++) {
        prop.points[i] =
            vec2_add_scaled(centre, vec2_subtract(prop.points[i], (Vec2){2000, 2000}), scale);
    }
    yard_put(yard, random_below(random, slots), random_below(random, 6) ? prop : (Prop){0});
}

static void change_heap(Yard *yard, Random *random, uint32_t slots)
{
    change_scaled(yard, random, slots, (Vec2){1000, 1000}, 0.125f);
}

static void paths_are_shortest_round_a_heap_that_has_tiny_tiles(void **state)
{
    (void)state;
    assert_true(check_paths(yard_make(2000, 2000), change_heap, 32, 600).turned > 100);
}

// A huddle of small props, and huge ones all over.
static void change_country(Yard *yard, Random *random, uint32_t slots)
{
    change_scaled(yard, random, slots, (Vec2){25600, 25600}, random_below(random, 2) ? 1 : 12);
}

static void paths_are_shortest_where_tiles_of_all_sizes_meet(void **state)
{
    (void)state;
    assert_true(check_paths(yard_make(60000, 52000), change_country, 20, 600).turned > 100);
}

static void a_to_b_is_as_long_as_b_to_a(void **state)
{
    (void)state;
    Yard yard = yard_make(9600, 8000);
    Random random = random_stream(2, 0);
    for (int change = 0; change < 20000; change++) {
        change_one(&yard, &random, YARD_SLOTS);
        float radius = RADII[random_below(&random, COUNT_OF(RADII))];
        Vec2 a = yard_random_spot(&yard, &random), b = yard_random_spot(&yard, &random);
        double there = length_or_infinity(yard_path(&yard, a, b, radius));
        double back = length_or_infinity(yard_path(&yard, b, a, radius));
        if (there != back && !(fabs(there - back) < 0.2)) {
            fail_msg("change %d: %f there and %f back", change, there, back);
        }
    }
    nav_destroy(yard.nav);
}

// Frees the yard.
static void check_against_fresh(Yard yard, Changer *change_yard, int rounds)
{
    Random random = random_stream(3, 0);
    for (int round = 0; round < rounds; round++) {
        for (uint32_t left = round % 2 ? 200 : 2; left > 0; left--) {
            change_yard(&yard, &random, YARD_SLOTS);
        }
        Yard fresh = yard_afresh(&yard);
        float radius = RADII[random_below(&random, COUNT_OF(RADII))];
        for (int query = 0; query < 5; query++) {
            Vec2 from = yard_random_spot(&yard, &random), to = yard_random_spot(&yard, &random);
            NavPath path = yard_approach(&yard, from, to, radius);
            NavPath twin = yard_approach(&fresh, from, to, radius);
            assert_int_equal(path.result, twin.result);
            assert_int_equal(path.steps, twin.steps);
            assert_int_equal(path.count, twin.count);
            assert_memory_equal(path.points, twin.points, path.count * sizeof(Vec2));
        }
        assert_int_equal(yard_mesh_hash(&yard, radius), yard_mesh_hash(&fresh, radius));
        nav_destroy(fresh.nav);
    }
    nav_destroy(yard.nav);
}

static void many_changes_at_once_give_the_mesh_paths_and_costs_of_one_built_afresh(void **state)
{
    (void)state;
    check_against_fresh(yard_make(9600, 8000), change_one, 200);
    check_against_fresh(yard_make(2000, 2000), change_heap, 40);
    check_against_fresh(yard_make(60000, 52000), change_country, 100);
}

static void no_reachable_spot_is_nearer_to_the_goal_than_where_an_approach_ends(void **state)
{
    (void)state;
    Yard yard = yard_make(5000, 4000);
    Random random = random_stream(4, 0);
    int checked = 0;
    for (int change = 0; change < 3000; change++) {
        change_one(&yard, &random, 24);
        Vec2 from = yard_random_spot(&yard, &random), to = yard_random_spot(&yard, &random);
        NavResult result = yard_path(&yard, from, to, 50).result;
        if (result != NAV_NO_WAY && result != NAV_GOAL_BLOCKED) {
            continue;
        }
        NavPath path = yard_approach(&yard, from, to, 50);
        assert_int_equal(path.result, result);
        // Its own start may be within the margins.
        assert_true(yard_clearance(&yard, path) >= 47.7);
        float left = vec2_distance(path.points[path.count - 1], to) - 3;
        for (int i = 0; i < 16 && left > 0; i++) {
            Vec2 way = {cosf((float)i * 0.39f), sinf((float)i * 0.39f)};
            Vec2 nearer = vec2_add_scaled(to, way, left);
            assert_int_not_equal(yard_path(&yard, from, nearer, 50).result, NAV_FOUND);
        }
        checked++;
    }
    assert_true(checked > 500);
    nav_destroy(yard.nav);
}

// Shapes a few lattice units wide, heaped on a corner of four tiles: nearly all of them are bent.
static void specks_on_a_tile_corner_leave_a_sound_mesh(void **state)
{
    (void)state;
    Yard yard = yard_make(3200, 3200);
    // With fewer corners, the yard would be one tile.
    for (Slot slot = 5; slot < 10; slot++) {
        yard_put(&yard, slot, prop_box(100, 100, 200, 200));
    }
    Random random = random_stream(5, 0);
    for (int change = 0; change < 10000; change++) {
        Prop speck = {.count = 3};
        uint32_t span = 4U << change / 2500;
        for (uint32_t i = 0; i < speck.count; i++) {
            speck.points[i].x = 1600 + ((float)random_below(&random, 2 * span) - (float)span) / 16;
            speck.points[i].y = 1600 + ((float)random_below(&random, 2 * span) - (float)span) / 16;
        }
        yard_put(&yard, random_below(&random, 5), speck);
        double across = yard_path(&yard, (Vec2){1590, 1590}, (Vec2){1610, 1610}, 0).length;
        assert_near(across, 28.8, 0.52);
        assert_near(yard_path(&yard, (Vec2){1610, 1610}, (Vec2){1590, 1590}, 0).length, across,
                    1e-4);
    }
    nav_destroy(yard.nav);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_equal_a_visibility_graphs_and_keep_their_clearance),
        cmocka_unit_test(paths_are_shortest_round_a_heap_that_has_tiny_tiles),
        cmocka_unit_test(paths_are_shortest_where_tiles_of_all_sizes_meet),
        cmocka_unit_test(a_to_b_is_as_long_as_b_to_a),
        cmocka_unit_test(many_changes_at_once_give_the_mesh_paths_and_costs_of_one_built_afresh),
        cmocka_unit_test(no_reachable_spot_is_nearer_to_the_goal_than_where_an_approach_ends),
        cmocka_unit_test(specks_on_a_tile_corner_leave_a_sound_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
