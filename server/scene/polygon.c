// An outline has at most LIMIT_OBSTACLE_CORNERS points, so every pair of sides can be compared.
//
// A polygon may touch itself, as a ring does along its seam, so long as it winds round no spot
// twice or backward. Then all ways to tell its inside agree: by parity in collisions, by winding in
// the mesh, and by signed area in drawing.

#include "scene/polygon.h"

#include <stdlib.h>

#include "base/array.h"
#include "geometry/orientation.h"
#include "geometry/trig.h"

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

static bool sides_meet(Vec2 a, Vec2 b, Vec2 c, Vec2 d)
{
    bool apart =
        float_max(a.x, b.x) < float_min(c.x, d.x) || float_max(c.x, d.x) < float_min(a.x, b.x) ||
        float_max(a.y, b.y) < float_min(c.y, d.y) || float_max(c.y, d.y) < float_min(a.y, b.y);
    return !apart && orientation(a, b, c) * orientation(a, b, d) <= 0 &&
           orientation(c, d, a) * orientation(c, d, b) <= 0;
}

// Turning and scaling round each corner, so one that was drawn on a side may end up this far past
// it.
static double slack_cm(const Vec2 *corners, uint32_t count)
{
    float farthest = 0;
    for (uint32_t i = 0; i < count; i++) {
        farthest = float_max(farthest, float_max(fabsf(corners[i].x), fabsf(corners[i].y)));
    }
    return fmax(0.02, farthest * 5e-7);
}

// Whether c and d lie either side of the line through a and b, each by more than the slack.
static bool straddles(Vec2 a, Vec2 b, Vec2 c, Vec2 d, double slack)
{
    double least = slack * vec2_distance(a, b), first = orientation(a, b, c),
           second = orientation(a, b, d);
    return fmin(first, second) < -least && fmax(first, second) > least;
}

// Where a side passes through a level line.
typedef struct Crossing {
    double x, sine; // of its angle to that line
    int winding;    // what it adds to all that is to its right
    uint32_t side;
} Crossing;

typedef ARRAY(Crossing) Crossings;

static int compare_crossings(const void *a, const void *b)
{
    const Crossing *left = a, *right = b;
    return left->x != right->x ? (left->x > right->x) - (left->x < right->x)
                               : (int)left->side - (int)right->side;
}

// Halfway from a corner down to the next lower one; infinite for the lowest.
static double level_below(const Vec2 *corners, uint32_t count, float y)
{
    float next = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        next = corners[i].y > y ? float_min(next, corners[i].y) : next;
    }
    return ((double)y + next) / 2;
}

static void find_crossings(const Vec2 *corners, uint32_t count, double y, Crossings *crossings)
{
    crossings->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Vec2 a = corners[i], b = corners[i + 1 < count ? i + 1 : 0];
        if ((a.y > y) != (b.y > y)) {
            double run = (double)b.x - a.x, drop = (double)b.y - a.y;
            ARRAY_PUSH(crossings, (Crossing){a.x + (y - a.y) * run / drop,
                                             fabs(drop) / sqrt(run * run + drop * drop),
                                             drop < 0 ? 1 : -1, i});
        }
    }
    if (crossings->count > 0) {
        qsort(crossings->items, crossings->count, sizeof(Crossing), compare_crossings);
    }
}

// Finds an outline that passes through itself at a corner or along a seam. No two sides cross, so
// they keep their order from one corner's level to the next, and one line there meets every region.
static bool check_windings(const Vec2 *corners, uint32_t count, double slack, Error *error)
{
    Crossings crossings = {0};
    int inside = 0;
    bool fine = true;
    for (uint32_t i = 0; fine && i < count; i++) {
        find_crossings(corners, count, level_below(corners, count, corners[i].y), &crossings);
        int winding = 0;
        for (uint32_t j = 0; fine && j + 1 < crossings.count; j++) {
            Crossing left = crossings.items[j], right = crossings.items[j + 1];
            winding += left.winding;
            if (winding != 0 && (right.x - left.x) * fmin(left.sine, right.sine) > slack) {
                inside = inside != 0 ? inside : winding > 0 ? 1 : -1;
                fine = winding == inside ||
                       error_set(error,
                                 "the polygon crosses itself: it goes twice or backward round what "
                                 "lies between its sides %u and %u",
                                 left.side + 1, right.side + 1);
            }
        }
    }
    ARRAY_FREE(&crossings);
    return fine;
}

// A side that doubles back along its neighbour meets the side after that too, so neighbours need
// no test of their own.
static bool check_crossings(const Vec2 *corners, uint32_t count, Error *error)
{
    double slack = slack_cm(corners, count);
    bool touches = false;
    for (uint32_t i = 0; i + 2 < count; i++) {
        for (uint32_t j = i + 2; j < count - (i == 0); j++) {
            Vec2 a = corners[i], b = corners[i + 1], c = corners[j], d = corners[(j + 1) % count];
            if (!sides_meet(a, b, c, d)) {
                continue;
            }
            if (straddles(a, b, c, d, slack) && straddles(c, d, a, b, slack)) {
                return error_set(error, "the polygon crosses itself: its sides %u and %u meet",
                                 i + 1, j + 1);
            }
            touches = true;
        }
    }
    return !touches || check_windings(corners, count, slack, error);
}

bool polygon_make(Arena *arena, PointList points, Outline *outline, Error *error)
{
    uint32_t count;
    Vec2 *corners = drop_repeats(arena, points, &count);
    count -= count > 1 && vec2_equal(corners[0], corners[count - 1]);
    if (count < 3) {
        return error_set(error, "a polygon needs at least 3 different points, not %u", count);
    }
    if (!check_crossings(corners, count, error)) {
        return false;
    }
    double area = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        area += orientation(corners[0], corners[i], corners[i + 1]);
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
