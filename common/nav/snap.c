// A point's square reaches half a unit each way, and includes its two lower sides only.

#include "nav/snap.h"

#include <assert.h>

__extension__ typedef __int128 Wide;

typedef enum Border {
    BORDER_MIN_X,
    BORDER_MAX_X,
    BORDER_MIN_Y,
    BORDER_MAX_Y,
    BORDER_COUNT,
} Border;

static void add_hot(Snap *snap, Point p)
{
    if (rect_contains(snap->rect, p)) {
        ARRAY_PUSH(&snap->hot, (uint64_t)p.x << 32 | (uint32_t)p.y);
    }
}

void nav_snap_begin(Snap *snap, Rect rect)
{
    assert(rect.min.x >= 0 && rect.min.y >= 0); // hot points are sorted as unsigned keys
    snap->rect = rect;
    snap->segments.count = snap->by_x.count = snap->hot.count = 0;
    snap->vertices.count = snap->fragments.count = 0;
    snap->first_winding = 0;
    nav_snap_add_corners(snap, rect);
}

void nav_snap_add_corners(Snap *snap, Rect tile)
{
    add_hot(snap, tile.min);
    add_hot(snap, tile.max);
    add_hot(snap, (Point){tile.min.x, tile.max.y});
    add_hot(snap, (Point){tile.max.x, tile.min.y});
}

// from + (to - from) * share / whole, to the nearest whole number, with halves going up.
static int32_t interpolate(int32_t from, int32_t to, int64_t share, int64_t whole)
{
    Wide top = (Wide)(to - from) * (whole < 0 ? -share : share) * 2;
    int64_t bottom = whole < 0 ? -whole : whole;
    top += bottom;
    bottom *= 2;
    if (top == (int64_t)top) {
        return from + (int32_t)((int64_t)top / bottom - ((int64_t)top % bottom < 0));
    }
    return from + (int32_t)(top / bottom - (top % bottom < 0));
}

static void add_border_crossings(Snap *snap, Point a, Point b)
{
    const Point limits[] = {snap->rect.min, snap->rect.max};
    for (int i = 0; i < 2; i++) {
        int32_t x = limits[i].x, y = limits[i].y;
        if ((a.x < x) != (b.x < x)) {
            add_hot(snap, (Point){x, interpolate(a.y, b.y, x - a.x, b.x - a.x)});
        }
        if ((a.y < y) != (b.y < y)) {
            add_hot(snap, (Point){interpolate(a.x, b.x, y - a.y, b.y - a.y), y});
        }
    }
}

// The first winding is counted along a ray toward -x, half a unit below the tile.
static bool crosses_ray_line(const Snap *snap, Point a, Point b)
{
    return (a.y < snap->rect.min.y) != (b.y < snap->rect.min.y);
}

static bool crosses_before_tile(const Snap *snap, Point a, Point b)
{
    int64_t side = 2 * point_side(a, b, snap->rect.min) - (b.x - a.x);
    return a.y < b.y ? side <= 0 : side >= 0;
}

bool nav_snap_add(Snap *snap, const Loop *loop)
{
    Rect rect = snap->rect;
    uint32_t segments_before = snap->segments.count;
    int32_t winding = 0;
    for (uint32_t i = 0; i < loop->count; i++) {
        Point a = loop->items[i], b = loop->items[i + 1 < loop->count ? i + 1 : 0];
        if (crosses_ray_line(snap, a, b) && crosses_before_tile(snap, a, b)) {
            winding += a.y > b.y ? 1 : -1;
        }
        Rect span = rect_include((Rect){a, a}, b);
        if ((span.max.x < rect.min.x) | (span.min.x > rect.max.x) | (span.max.y < rect.min.y) |
            (span.min.y > rect.max.y)) {
            continue;
        }
        add_hot(snap, a);
        if (!rect_contains(rect, a) || !rect_contains(rect, b)) {
            add_border_crossings(snap, a, b);
        }
        uint64_t start = (uint64_t)lattice_max(span.min.x, rect.min.x);
        ARRAY_PUSH(&snap->by_x, start << 32 | snap->segments.count);
        bool forward = a.x < b.x || (a.x == b.x && a.y < b.y);
        ARRAY_PUSH(&snap->segments, forward ? (Segment){a, b, 1} : (Segment){b, a, -1});
    }
    snap->first_winding += winding;
    return winding == 0 || snap->segments.count > segments_before;
}

static bool are_opposite(int64_t a, int64_t b)
{
    return (a ^ b) < 0 && a != 0 && b != 0;
}

static void add_crossings(Snap *snap)
{
    const uint64_t *order = snap->by_x.items;
    const Segment *segments = snap->segments.items;
    for (uint32_t i = 0; i < snap->by_x.count; i++) {
        Segment s = segments[(uint32_t)order[i]];
        int32_t low = lattice_min(s.a.y, s.b.y), high = lattice_max(s.a.y, s.b.y);
        for (uint32_t j = i + 1; j < snap->by_x.count && (int32_t)(order[j] >> 32) <= s.b.x; j++) {
            Segment t = segments[(uint32_t)order[j]];
            int32_t top = lattice_min(t.a.y, t.b.y), bottom = lattice_max(t.a.y, t.b.y);
            if ((bottom <= low) | (top >= high)) {
                continue;
            }
            int64_t from = point_side(t.a, t.b, s.a), to = point_side(t.a, t.b, s.b);
            if (are_opposite(from, to) &&
                are_opposite(point_side(s.a, s.b, t.a), point_side(s.a, s.b, t.b))) {
                add_hot(snap, (Point){interpolate(s.a.x, s.b.x, from, from - to),
                                      interpolate(s.a.y, s.b.y, from, from - to)});
            }
        }
    }
}

static void make_vertices(Snap *snap)
{
    nav_sort_keys(&snap->hot);
    ARRAY_RESERVE(&snap->vertices, snap->hot.count);
    uint64_t previous = UINT64_MAX;
    for (uint32_t i = 0; i < snap->hot.count; i++) {
        uint64_t key = snap->hot.items[i];
        snap->vertices.items[snap->vertices.count] =
            (Vertex){{(int32_t)(key >> 32), (int32_t)(uint32_t)key}, NO_INDEX, false};
        snap->vertices.count += key != previous;
        previous = key;
    }
}

// Fragments that coincide become one, which is a wall if the first was.
static void add_fragment(Snap *snap, int32_t from, int32_t to, int32_t winding, int32_t across)
{
    ARRAY_RESERVE(&snap->fragments, snap->fragments.count + 1);
    Vertex *vertices = snap->vertices.items;
    int32_t *link = &vertices[from].first_fragment;
    while (*link != NO_INDEX) {
        Fragment *other = &snap->fragments.items[*link];
        if (other->to == to) {
            other->winding += winding;
            return;
        }
        if (point_side(vertices[from].at, vertices[other->to].at, vertices[to].at) < 0) {
            break;
        }
        link = &other->next;
    }
    snap->fragments.items[snap->fragments.count] = (Fragment){to, *link, winding, across};
    *link = (int32_t)snap->fragments.count++;
}

// For a point within the segment's bounds.
static bool passes_square(Segment segment, Point p)
{
    Point along = point_subtract(segment.b, segment.a);
    int64_t side = 2 * point_cross(along, point_subtract(p, segment.a));
    int64_t reach = (int64_t)along.x + abs(along.y);
    return llabs(side) < reach || side == (int64_t)along.x - along.y;
}

// Lists the vertices whose squares the segment passes, in its own order, and returns how many.
static uint32_t find_passed(Snap *snap, Segment segment, uint32_t first)
{
    const Vertex *vertices = snap->vertices.items;
    int32_t *passed = snap->passed.items;
    int32_t low = lattice_min(segment.a.y, segment.b.y);
    uint32_t height = (uint32_t)abs(segment.b.y - segment.a.y), near = 0, count = 0;
    for (uint32_t i = first; i < snap->vertices.count && vertices[i].at.x <= segment.b.x; i++) {
        passed[near] = (int32_t)i;
        near += (uint32_t)(vertices[i].at.y - low) <= height;
    }
    bool descends = segment.b.y < segment.a.y;
    for (uint32_t i = 0; i < near; i++) {
        int32_t vertex = passed[i];
        if (passes_square(segment, vertices[vertex].at)) {
            uint32_t at = count++;
            for (; at > 0 && vertices[passed[at - 1]].at.x == vertices[vertex].at.x && descends;
                 at--) {
                passed[at] = passed[at - 1];
            }
            passed[at] = vertex;
        }
    }
    return count;
}

static void bend_segment(Snap *snap, Segment segment, uint32_t first)
{
    uint32_t count = find_passed(snap, segment, first);
    const int32_t *passed = snap->passed.items;
    for (uint32_t i = 0; i < count; i++) {
        snap->vertices.items[passed[i]].on_obstacle = true;
        if (i > 0) {
            int32_t from = passed[i - 1], to = passed[i];
            add_fragment(snap, lattice_min(from, to), lattice_max(from, to),
                         from < to ? segment.winding : -segment.winding, ACROSS_WALL);
        }
    }
    // A segment that crosses the ray's line just past the ray's start may be bent back across it.
    bool rises = segment.a.y < segment.b.y;
    if (count > 0 && passed[rises ? 0 : count - 1] == 0 &&
        crosses_ray_line(snap, segment.a, segment.b) &&
        !crosses_before_tile(snap, segment.a, segment.b)) {
        snap->first_winding += rises ? -segment.winding : segment.winding;
    }
}

// Bit b is set if the point is in line with border b.
static unsigned borders_at(Rect rect, Point p)
{
    return (unsigned)(p.x == rect.min.x) << BORDER_MIN_X |
           (unsigned)(p.x == rect.max.x) << BORDER_MAX_X |
           (unsigned)(p.y == rect.min.y) << BORDER_MIN_Y |
           (unsigned)(p.y == rect.max.y) << BORDER_MAX_Y;
}

static void add_borders(Snap *snap, Rect world)
{
    int32_t previous[BORDER_COUNT] = {NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX};
    for (int32_t i = 0; i < (int32_t)snap->vertices.count; i++) {
        Point at = snap->vertices.items[i].at;
        for (unsigned borders = borders_at(snap->rect, at); borders; borders &= borders - 1) {
            Border border = (Border)__builtin_ctz(borders);
            if (previous[border] != NO_INDEX) {
                bool is_wall = borders_at(world, at) >> border & 1;
                add_fragment(snap, previous[border], i, 0, is_wall ? ACROSS_WALL : ACROSS_SEAM);
            }
            previous[border] = i;
        }
    }
}

void nav_snap_finish(Snap *snap, Rect world)
{
    nav_sort_keys(&snap->by_x);
    add_crossings(snap);
    make_vertices(snap);
    ARRAY_RESERVE(&snap->passed, snap->vertices.count + 1);
    uint32_t first = 0;
    for (uint32_t i = 0; i < snap->by_x.count; i++) {
        Segment segment = snap->segments.items[(uint32_t)snap->by_x.items[i]];
        while (snap->vertices.items[first].at.x < segment.a.x) {
            first++;
        }
        bend_segment(snap, segment, first);
    }
    add_borders(snap, world);
}

void nav_snap_free(Snap *snap)
{
    ARRAY_FREE(&snap->segments);
    ARRAY_FREE(&snap->by_x);
    ARRAY_FREE(&snap->hot);
    ARRAY_FREE(&snap->passed);
    ARRAY_FREE(&snap->vertices);
    ARRAY_FREE(&snap->fragments);
}
