// Which outlines are taken for polygons. On a small lattice most of them touch themselves.

#include "base/random.h"
#include "geometry/trig.h"
#include "scene/polygon.h"
#include "unit/testing.h"

enum {
    SIDE = 3,
    MOST_CORNERS = 9,
    SAMPLES = 40, // along a unit, which finds the smallest region that such sides can bound
};

static double side_of(Vec2 a, Vec2 b, double x, double y)
{
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

static bool has_crossing_sides(const Vec2 *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            Vec2 a = points[i], b = points[(i + 1) % count], c = points[j], d = points[j + 1];
            if (side_of(a, b, c.x, c.y) * side_of(a, b, d.x, d.y) < 0 &&
                side_of(c, d, a.x, a.y) * side_of(c, d, b.x, b.y) < 0) {
                return true;
            }
        }
    }
    return false;
}

static int winding_at(const Vec2 *points, uint32_t count, double x, double y)
{
    int winding = 0;
    for (uint32_t i = 0; i < count; i++) {
        Vec2 a = points[i], b = points[(i + 1) % count];
        winding += a.y <= y && b.y > y && side_of(a, b, x, y) > 0;
        winding -= a.y > y && b.y <= y && side_of(a, b, x, y) < 0;
    }
    return winding;
}

// 0 for an outline with no area, and 1 for one that winds once and one way.
static int span_of_windings(const Vec2 *points, uint32_t count)
{
    int lowest = 0, highest = 0;
    for (int row = 0; row < SIDE * SAMPLES; row++) {
        for (int column = 0; column < SIDE * SAMPLES; column++) {
            int winding =
                winding_at(points, count, (column + 0.3183) / SAMPLES, (row + 0.5772) / SAMPLES);
            lowest = winding < lowest ? winding : lowest;
            highest = winding > highest ? winding : highest;
        }
    }
    return highest - lowest;
}

static void an_outline_may_touch_itself_but_not_cross_at_any_angle(void **state)
{
    (void)state;
    Arena arena = {0};
    int taken = 0, crossing_at_a_touch = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Random random = random_stream(seed, 0);
        uint32_t count = 4 + random_below(&random, MOST_CORNERS - 3);
        Vec2 direction = trig_direction(random_between(&random, 0, 360));
        float scale = random_between(&random, 20, 900);
        Vec2 origin = {random_between(&random, 0, 20000), random_between(&random, 0, 20000)};
        Vec2 points[MOST_CORNERS], turned[MOST_CORNERS];
        for (uint32_t i = 0; i < count; i++) {
            points[i].x = (float)random_below(&random, SIDE + 1);
            points[i].y = (float)random_below(&random, SIDE + 1);
            turned[i] = vec2_add_scaled(origin, vec2_rotate(points[i], direction), scale);
        }
        bool crosses = has_crossing_sides(points, count);
        int span = crosses ? 2 : span_of_windings(points, count);
        bool expected = span == 1;
        taken += expected;
        crossing_at_a_touch += !crosses && span > 1;

        Outline outline;
        Error error;
        // Rounding may give a turned line some area.
        if (polygon_make(&arena, (PointList){points, count}, &outline, &error) != expected ||
            (span > 0 &&
             polygon_make(&arena, (PointList){turned, count}, &outline, &error) != expected)) {
            fail_msg("seed %d should be %s", (int)seed, expected ? "taken" : "refused");
        }
    }
    assert_true(taken > 200 && crossing_at_a_touch > 50);
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_may_touch_itself_but_not_cross_at_any_angle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
