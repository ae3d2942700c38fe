// Each edge moves outward. An outer corner is rounded by tangents to the circle about it. At an
// inner corner the loop goes back through the corner itself, which keeps every winding positive.

#include "nav/grow.h"

#include "nav/nav.h"

typedef struct Pair {
    double x, y;
} Pair;

typedef struct Pen {
    double growth; // in lattice units
    Pair step;     // the turn from one tangent to the next
    double last_step_cosine;
    Loop *loop;
} Pen;

// Sixteen sides to the circle. A last step may be a little larger, so that a right angle that
// rounding has widened still takes four.
static const Pen ROUND_PEN = {.step = {0.9238795325112867, 0.3826834323650898},
                              .last_step_cosine = 0.9235};

// Rounding moves a point by up to 0.71 units, which could part two outlines that touch. So one that
// is not on the lattice always grows by a little more than that.
static const Pen HAIR_PEN = {.growth = 0.8, .step = {0, 1}, .last_step_cosine = -0.01};

float nav_growth_cm(float radius)
{
    return float_max(radius - NAV_MARGIN_CM, 0);
}

float nav_growth_reach_cm(float growth_cm)
{
    return growth_cm * 1.021f + 0.5f;
}

static void draw(const Pen *pen, Vec2 corner, Pair direction, double distance)
{
    Point point = {lattice_round((double)corner.x * LATTICE_PER_CM + direction.x * distance),
                   lattice_round((double)corner.y * LATTICE_PER_CM + direction.y * distance)};
    Loop *loop = pen->loop;
    if (loop->count == 0 || !point_equal(point, loop->items[loop->count - 1])) {
        ARRAY_PUSH(loop, point);
    }
}

static double cosine_between(Pair a, Pair b)
{
    return a.x * b.x + a.y * b.y;
}

// Where the tangents with these two normals meet.
static void draw_mitre(const Pen *pen, Vec2 corner, Pair from, Pair to)
{
    draw(pen, corner, (Pair){from.x + to.x, from.y + to.y},
         pen->growth / (1 + cosine_between(from, to)));
}

static void draw_corner(const Pen *pen, Vec2 corner, Pair from, Pair to)
{
    if (from.x * to.y - from.y * to.x < -1e-9) {
        draw(pen, corner, from, pen->growth);
        draw(pen, corner, from, 0);
        draw(pen, corner, to, pen->growth);
        return;
    }
    while (cosine_between(from, to) < pen->last_step_cosine) {
        Pair next = {from.x * pen->step.x - from.y * pen->step.y,
                     from.x * pen->step.y + from.y * pen->step.x};
        draw_mitre(pen, corner, from, next);
        from = next;
    }
    draw_mitre(pen, corner, from, to);
}

static Pair outward_normal(Vec2 from, Vec2 to)
{
    double x = (double)to.x - from.x, y = (double)to.y - from.y, length = sqrt(x * x + y * y);
    return (Pair){y / length, -x / length};
}

static bool runs_backward(const Outline *outline)
{
    const Vec2 *p = outline->points;
    double area = 0;
    for (uint32_t i = 2; i < outline->count; i++) {
        area += ((double)p[i - 1].x - p[0].x) * ((double)p[i].y - p[0].y) -
                ((double)p[i - 1].y - p[0].y) * ((double)p[i].x - p[0].x);
    }
    return area < 0;
}

static bool is_on_lattice(const Outline *outline)
{
    for (uint32_t i = 0; i < outline->count; i++) {
        if (!vec2_equal(point_to_cm(point_from_cm(outline->points[i])), outline->points[i])) {
            return false;
        }
    }
    return true;
}

// A way round an outline with its inside on the left. A fence is walked there and back.
typedef struct Tour {
    const Outline *outline;
    uint32_t count;
    bool backward;
} Tour;

static Vec2 tour_point(const Tour *tour, uint32_t index)
{
    uint32_t at = tour->backward ? tour->count - 1 - index : index;
    return tour->outline->points[at < tour->outline->count ? at : tour->count - at];
}

static void draw_tour(const Pen *pen, const Tour *tour)
{
    Vec2 corner = tour_point(tour, 0);
    uint32_t last = tour->count - 1;
    while (last > 0 && vec2_equal(tour_point(tour, last), corner)) {
        last--;
    }
    if (last == 0) {
        draw_corner(pen, corner, (Pair){1, 0}, (Pair){-1, 0});
        draw_corner(pen, corner, (Pair){-1, 0}, (Pair){1, 0});
        return;
    }
    Pair before = outward_normal(tour_point(tour, last), corner);
    for (uint32_t i = 0; i <= last; i++) {
        Vec2 next = tour_point(tour, i < last ? i + 1 : 0);
        if (!vec2_equal(next, corner)) {
            Pair after = outward_normal(corner, next);
            draw_corner(pen, corner, before, after);
            before = after;
            corner = next;
        }
    }
}

void nav_grow(const Outline *outline, float growth_cm, Loop *loop)
{
    bool is_fence = outline->thickness > 0;
    Tour tour = {outline, is_fence && outline->count > 1 ? 2 * outline->count - 2 : outline->count,
                 !is_fence && runs_backward(outline)};
    double growth = ((double)growth_cm + outline->thickness / 2) * LATTICE_PER_CM;
    Pen pen = growth > HAIR_PEN.growth ? ROUND_PEN : HAIR_PEN;
    pen.growth = growth > pen.growth ? growth : pen.growth;
    pen.loop = loop;
    loop->count = 0;
    if (growth == 0 && is_on_lattice(outline)) {
        for (uint32_t i = 0; i < tour.count; i++) {
            draw(&pen, tour_point(&tour, i), (Pair){0, 0}, 0);
        }
    } else {
        draw_tour(&pen, &tour);
    }
    if (point_equal(loop->items[0], loop->items[loop->count - 1])) {
        loop->count--;
    }
}
