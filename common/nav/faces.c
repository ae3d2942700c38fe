// A line sweeps the tile along x. Each free strip that it crosses keeps a ragged left end, from
// which every new vertex cuts the triangles that it can see. Lawson's flips (1977) then make those
// Delaunay.

#include "nav/faces.h"

#include <assert.h>
#include <string.h>

__extension__ typedef __int128 Wide;

static void join(HalfEdge *edges, int32_t from, int32_t to)
{
    edges[from].next = to;
    edges[to].previous = from;
}

// Returns the half-edge from the start of `from` to the start of `to`.
static int32_t add_diagonal(Faces *faces, int32_t from, int32_t to)
{
    HalfEdge *edges = faces->edges.items;
    int32_t diagonal = (int32_t)faces->edges.count;
    faces->edges.count += 2;
    edges[diagonal] = edges[from];
    edges[diagonal + 1] = edges[to];
    return diagonal;
}

// Cuts off the triangle with the sides `first` and its next, and returns what takes their place.
// It is for the caller to join that to its neighbours.
static int32_t cut_ear(Faces *faces, int32_t first)
{
    HalfEdge *edges = faces->edges.items;
    int32_t second = edges[first].next, diagonal = add_diagonal(faces, first, second ^ 1);
    join(edges, second, diagonal ^ 1);
    join(edges, diagonal ^ 1, first);
    return diagonal;
}

static bool is_ear(const HalfEdge *edges, int32_t first, int32_t second)
{
    return point_side(edges[first].at, edges[second].at, edges[second ^ 1].at) > 0;
}

// `out` leaves the new vertex. Cuts ears from there until `stop`, and returns what then leaves it.
static int32_t cut_forward(Faces *faces, int32_t out, int32_t stop)
{
    HalfEdge *edges = faces->edges.items;
    while (edges[out].next != stop && is_ear(edges, out, edges[out].next)) {
        int32_t after = edges[edges[out].next].next;
        out = cut_ear(faces, out);
        join(edges, out, after);
    }
    return out;
}

// The same for `in`, which arrives at the new vertex.
static int32_t cut_backward(Faces *faces, int32_t in, int32_t stop)
{
    HalfEdge *edges = faces->edges.items;
    while (edges[in].previous != stop && is_ear(edges, edges[in].previous, in)) {
        int32_t before = edges[edges[in].previous].previous;
        in = cut_ear(faces, edges[in].previous);
        join(edges, before, in);
    }
    return in;
}

// The strip's floor and ceiling meet at the new vertex.
static void close_strip(Faces *faces, int32_t floor, int32_t ceiling)
{
    HalfEdge *edges = faces->edges.items;
    join(edges, floor, cut_forward(faces, ceiling, edges[floor].previous));
}

static int64_t side_of_floor(const Faces *faces, uint32_t strip, Point p)
{
    const HalfEdge *floor = &faces->edges.items[faces->strips.items[strip].floor];
    return point_side(floor[0].at, floor[1].at, p);
}

// What a vertex does to the sweep line.
typedef struct Event {
    uint32_t first, end; // the strips whose floors end here
    bool free_below, free_above;
    int32_t out, in; // the half-edges that leave it below and reach it above, where those are free
} Event;

static Event find_event(const Faces *faces, Point at)
{
    const Strip *strips = faces->strips.items;
    uint32_t count = faces->strips.count, first = 0;
    for (uint32_t span = count; span > 0;) {
        uint32_t half = span / 2;
        bool above = side_of_floor(faces, first + half, at) > 0;
        first += above ? half + 1 : 0;
        span = above ? span - half - 1 : half;
    }
    uint32_t end = first;
    while (end < count && point_equal(faces->edges.items[strips[end].floor + 1].at, at)) {
        end++;
    }
    return (Event){first,
                   end,
                   first > 0 && strips[first - 1].winding == 0,
                   end > 0 && end < count && strips[end - 1].winding == 0,
                   NO_INDEX,
                   NO_INDEX};
}

static void cut_behind(Faces *faces, Event *event, const Vertex *vertex)
{
    HalfEdge *edges = faces->edges.items;
    const Strip *strips = faces->strips.items;
    if (event->first < event->end) {
        event->out = strips[event->first].floor ^ 1;
        event->in = strips[event->end - 1].floor;
    } else if (event->free_below) {
        int32_t newest = strips[event->first - 1].newest;
        event->in = add_diagonal(faces, newest, 2 * vertex->first_fragment);
        event->out = event->in ^ 1;
        join(edges, edges[newest].previous, event->in);
        join(edges, event->out, newest);
    }
    for (uint32_t i = event->first; i + 1 < event->end; i++) {
        if (strips[i].winding == 0) {
            close_strip(faces, strips[i].floor, strips[i + 1].floor ^ 1);
        }
    }
    if (event->free_below) {
        event->out = cut_forward(faces, event->out, strips[event->first - 1].floor);
    }
    if (event->free_above) {
        event->in = cut_backward(faces, event->in, strips[event->end].floor ^ 1);
    }
}

// Replaces the strips that end at the vertex with those that start there.
static void open_strips(Faces *faces, const Snap *snap, const Event *event, const Vertex *vertex)
{
    HalfEdge *edges = faces->edges.items;
    Strip *strips = faces->strips.items;
    const Fragment *fragments = snap->fragments.items;
    uint32_t count = 0;
    int32_t rise = 0;
    for (int32_t f = vertex->first_fragment; f != NO_INDEX; f = fragments[f].next) {
        count++;
        rise += fragments[f].winding;
    }
    // Outside the tile the windings are not known, but for the very first.
    int32_t winding = event->first > 0 ? strips[event->first - 1].winding
                      : event->end > 0 ? strips[event->end - 1].winding - rise
                                       : snap->first_winding;
    if (event->first + count != event->end) {
        memmove(strips + event->first + count, strips + event->end,
                (faces->strips.count - event->end) * sizeof *strips);
        faces->strips.count += event->first + count - event->end;
    }
    int32_t out = event->free_below ? event->out : NO_INDEX;
    uint32_t at = event->first;
    for (int32_t f = vertex->first_fragment; f != NO_INDEX; f = fragments[f].next) {
        if (out != NO_INDEX) {
            join(edges, 2 * f + 1, out);
        }
        winding += fragments[f].winding;
        strips[at++] = (Strip){2 * f, winding, 2 * f};
        out = winding == 0 ? 2 * f : NO_INDEX;
    }
    if (event->free_above) {
        assert(out != NO_INDEX);
        join(edges, event->in, out);
    }
    if (event->free_below) {
        strips[event->first - 1].newest = event->out;
    }
}

// Whether d is strictly inside the circle through a, b and c, which turn left.
static bool is_in_circle(Point a, Point b, Point c, Point d)
{
    Point p = point_subtract(a, d), q = point_subtract(b, d), r = point_subtract(c, d);
    return (Wide)point_dot(p, p) * point_cross(q, r) + (Wide)point_dot(q, q) * point_cross(r, p) +
               (Wide)point_dot(r, r) * point_cross(p, q) >
           0;
}

static void flip_to_delaunay(Faces *faces)
{
    HalfEdge *edges = faces->edges.items;
    faces->suspects.count = 0;
    for (int32_t h = faces->first_diagonal; h < (int32_t)faces->edges.count; h += 2) {
        ARRAY_PUSH(&faces->suspects, h);
    }
    while (faces->suspects.count > 0) {
        int32_t h = faces->suspects.items[--faces->suspects.count], twin = h ^ 1;
        const int32_t rim[] = {edges[h].next, edges[h].previous, edges[twin].next,
                               edges[twin].previous};
        if (!is_in_circle(edges[h].at, edges[twin].at, edges[rim[1]].at, edges[rim[3]].at)) {
            continue;
        }
        edges[h] = edges[rim[3]];
        edges[twin] = edges[rim[1]];
        join(edges, h, rim[1]);
        join(edges, rim[1], rim[2]);
        join(edges, rim[2], h);
        join(edges, twin, rim[3]);
        join(edges, rim[3], rim[0]);
        join(edges, rim[0], twin);
        ARRAY_RESERVE(&faces->suspects, faces->suspects.count + 4);
        for (int i = 0; i < 4; i++) {
            faces->suspects.items[faces->suspects.count] = rim[i];
            faces->suspects.count += rim[i] >= faces->first_diagonal;
        }
    }
}

void nav_faces_triangulate(Faces *faces, const Snap *snap)
{
    // A plane graph has fewer than three edges for each vertex.
    ARRAY_RESERVE(&faces->edges, 6 * (size_t)snap->vertices.count);
    ARRAY_RESERVE(&faces->strips, snap->fragments.count);
    faces->edges.count = 2 * snap->fragments.count;
    faces->first_diagonal = (int32_t)faces->edges.count;
    faces->strips.count = 0;
    const Vertex *vertices = snap->vertices.items;
    const Fragment *fragments = snap->fragments.items;
    for (int32_t v = 0; v < (int32_t)snap->vertices.count; v++) {
        for (int32_t f = vertices[v].first_fragment; f != NO_INDEX; f = fragments[f].next) {
            int32_t to = fragments[f].to, h = 2 * f;
            faces->edges.items[h] = (HalfEdge){vertices[v].at, v, NO_INDEX, NO_INDEX};
            faces->edges.items[h + 1] = (HalfEdge){vertices[to].at, to, NO_INDEX, NO_INDEX};
        }
        Event event = find_event(faces, vertices[v].at);
        cut_behind(faces, &event, &vertices[v]);
        open_strips(faces, snap, &event, &vertices[v]);
    }
    flip_to_delaunay(faces);
}

// Whether the corner where the diagonal starts would be convex without it. The tip of a wall with
// no width has its neighbours in line too, but is not.
static bool can_spare(const HalfEdge *edges, int32_t diagonal)
{
    Point in = point_subtract(edges[diagonal].at, edges[edges[diagonal].previous].at);
    Point out = point_subtract(edges[edges[diagonal ^ 1].next ^ 1].at, edges[diagonal].at);
    return point_cross(in, out) + (point_dot(in, out) > 0) > 0;
}

// The longest diagonals go first, which leaves the narrow places as the doors between faces.
void nav_faces_merge(Faces *faces)
{
    HalfEdge *edges = faces->edges.items;
    SortKeys *order = &faces->by_length;
    order->count = 0;
    ARRAY_RESERVE(order, faces->edges.count);
    for (int32_t h = faces->first_diagonal; h < (int32_t)faces->edges.count; h += 2) {
        Point along = point_subtract(edges[h].at, edges[h + 1].at);
        order->items[order->count] = (uint64_t)(point_dot(along, along) >> 8) << 32 | (uint32_t)h;
        order->count += (unsigned)can_spare(edges, h) & (unsigned)can_spare(edges, h + 1);
    }
    nav_sort_keys(order);
    for (uint32_t i = order->count; i-- > 0;) {
        int32_t h = (int32_t)(uint32_t)order->items[i], twin = h + 1;
        if (can_spare(edges, h) && can_spare(edges, twin)) {
            join(edges, edges[h].previous, edges[twin].next);
            join(edges, edges[twin].previous, edges[h].next);
            edges[h].next = edges[twin].next = NO_INDEX;
        }
    }
}

void nav_faces_free(Faces *faces)
{
    ARRAY_FREE(&faces->edges);
    ARRAY_FREE(&faces->strips);
    ARRAY_FREE(&faces->suspects);
    ARRAY_FREE(&faces->by_length);
}
