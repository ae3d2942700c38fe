// An outline has at most LIMIT_OBSTACLE_CORNERS points, so every pair of sides can be compared.

#include "scene/polygon.h"

#include "common/trig.h"

static Vec2 *drop_repeats(Arena *arena, PointList points, uint32_t *count)
{
    Vec2 *kept = ARENA_NEW(arena, Vec2, points.count);
    *count = 0;
    for (uint32_t i = 0; i < points.count; i++) {
        if (i == 0 || !vec2_equal(points.items[i], points.items[i - 1])) {
            kept[(*count)++] = points.items[i];
        }
    }
    return kept;
}

// Twice the signed area of the triangle.
static double turn(Vec2 a, Vec2 b, Vec2 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static bool sides_meet(Vec2 a, Vec2 b, Vec2 c, Vec2 d)
{
    bool apart =
        float_max(a.x, b.x) < float_min(c.x, d.x) || float_max(c.x, d.x) < float_min(a.x, b.x) ||
        float_max(a.y, b.y) < float_min(c.y, d.y) || float_max(c.y, d.y) < float_min(a.y, b.y);
    return !apart && turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

// A side that doubles back along its neighbour meets the side after that too, so neighbours need
// no test of their own.
static bool check_simple(const Vec2 *corners, uint32_t count, Error *error)
{
    for (uint32_t i = 0; i + 2 < count; i++) {
        for (uint32_t j = i + 2; j < count - (i == 0); j++) {
            if (sides_meet(corners[i], corners[i + 1], corners[j], corners[(j + 1) % count])) {
                return error_set(error, "the polygon crosses itself: its sides %u and %u meet",
                                 i + 1, j + 1);
            }
        }
    }
    return true;
}

bool polygon_make(Arena *arena, PointList points, Outline *outline, Error *error)
{
    uint32_t count;
    Vec2 *corners = drop_repeats(arena, points, &count);
    count -= count > 1 && vec2_equal(corners[0], corners[count - 1]);
    if (count < 3) {
        return error_set(error, "a polygon needs at least 3 different points, not %u", count);
    }
    if (!check_simple(corners, count, error)) {
        return false;
    }
    double area = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        area += turn(corners[0], corners[i], corners[i + 1]);
    }
    if (area == 0) {
        return error_set(error, "the polygon has no area: its points are in one line");
    }
    for (uint32_t i = 1; area < 0 && i < count - i; i++) {
        Vec2 swapped = corners[i];
        corners[i] = corners[count - i];
        corners[count - i] = swapped;
    }
    outline->points = corners;
    outline->count = count;
    return true;
}

bool polygon_make_line(Arena *arena, PointList points, Outline *outline, Error *error)
{
    uint32_t count;
    const Vec2 *posts = drop_repeats(arena, points, &count);
    if (count < 2) {
        return error_set(error, "a fence needs at least 2 different points, not %u", count);
    }
    outline->points = posts;
    outline->count = count;
    return true;
}

PointList polygon_ellipse(Arena *arena, Vec2 half_size, uint32_t sides)
{
    Vec2 *corners = ARENA_NEW(arena, Vec2, sides);
    for (uint32_t i = 0; i < sides; i++) {
        Vec2 direction = trig_direction((float)(360.0 * i / sides));
        corners[i] = (Vec2){direction.x * half_size.x, direction.y * half_size.y};
    }
    return (PointList){corners, sides};
}

PointList polygon_rectangle(Arena *arena, Vec2 half_size)
{
    float x = half_size.x, y = half_size.y;
    const Vec2 corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    return (PointList){arena_copy(arena, corners, sizeof corners), 4};
}
