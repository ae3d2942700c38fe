#include "unit/nav/visibility.h"

#include "nav/grow.h"

typedef struct Node {
    Point at;
    double length;
    bool done;
} Node;

typedef struct Graph {
    Loop loops[YARD_SLOTS];
    Rect bounds[YARD_SLOTS];
    uint32_t loop_count;
    double slack;
    ARRAY(Node) nodes;
    ARRAY(double) cuts;
} Graph;

static bool winds_round(const Loop *loop, double x, double y)
{
    int winding = 0;
    for (uint32_t i = 0; i < loop->count; i++) {
        Point a = loop->items[i], b = loop->items[i + 1 < loop->count ? i + 1 : 0];
        if ((a.y < y) != (b.y < y) && a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x) < x) {
            winding += a.y > b.y ? 1 : -1;
        }
    }
    return winding != 0;
}

// Not just near its rim.
static bool is_inside(const Loop *loop, double near, double x, double y)
{
    return winds_round(loop, x + near, y) && winds_round(loop, x - near, y) &&
           winds_round(loop, x, y + near) && winds_round(loop, x, y - near);
}

static int compare_cuts(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Cuts the line wherever it meets the loop, and tries the middle of each piece.
static bool enters(Graph *graph, const Loop *loop, Point from, Point to)
{
    graph->cuts.count = 0;
    ARRAY_PUSH(&graph->cuts, 0);
    ARRAY_PUSH(&graph->cuts, 1);
    for (uint32_t i = 0; i < loop->count; i++) {
        Point a = loop->items[i], b = loop->items[i + 1 < loop->count ? i + 1 : 0];
        if ((double)point_side(from, to, a) * (double)point_side(from, to, b) <= 0) {
            double start = (double)point_side(a, b, from), end = (double)point_side(a, b, to);
            if (start * end < 0) {
                ARRAY_PUSH(&graph->cuts, start / (start - end));
            }
        }
    }
    qsort(graph->cuts.items, graph->cuts.count, sizeof(double), compare_cuts);
    for (uint32_t i = 1; i < graph->cuts.count; i++) {
        double share = (graph->cuts.items[i - 1] + graph->cuts.items[i]) / 2;
        if (is_inside(loop, graph->slack, from.x + (to.x - from.x) * share,
                      from.y + (to.y - from.y) * share)) {
            return true;
        }
    }
    return false;
}

static bool sees(Graph *graph, Point from, Point to)
{
    Rect span = rect_include((Rect){from, from}, to);
    for (uint32_t i = 0; i < graph->loop_count; i++) {
        Rect bounds = graph->bounds[i];
        if (span.min.x <= bounds.max.x && bounds.min.x <= span.max.x &&
            span.min.y <= bounds.max.y && bounds.min.y <= span.max.y &&
            enters(graph, &graph->loops[i], from, to)) {
            return false;
        }
    }
    return true;
}

// From the first node to the second.
static double shortest_length(Graph *graph)
{
    Node *nodes = graph->nodes.items, *goal = &nodes[1];
    for (Node *best = nodes; best != goal;) {
        const Node *from = best;
        best->done = true;
        best = goal;
        double least = INFINITY;
        for (Node *node = nodes; node < nodes + graph->nodes.count; node++) {
            if (node->done) {
                continue;
            }
            double length = from->length + point_distance(from->at, node->at);
            if (length < node->length && sees(graph, from->at, node->at)) {
                node->length = length;
            }
            if (node->length + point_distance(node->at, goal->at) < least) {
                least = node->length + point_distance(node->at, goal->at);
                best = node;
            }
        }
    }
    return goal->length / LATTICE_PER_CM;
}

double visibility_length(const Yard *yard, Vec2 from, Vec2 to, float growth_cm, float slack_cm)
{
    Graph graph = {.slack = slack_cm * LATTICE_PER_CM + 1e-3};
    Box inner = box_grow((Box){{0, 0}, yard->size}, -growth_cm);
    Rect ground = {point_from_cm(inner.min), point_from_cm(inner.max)};
    for (Slot slot = 0; slot < YARD_SLOTS; slot++) {
        Outline outline = prop_outline(&yard->props[slot]);
        if (outline.count > 0) {
            Loop *loop = &graph.loops[graph.loop_count];
            nav_grow(&outline, growth_cm, loop);
            Rect bounds = {loop->items[0], loop->items[0]};
            for (uint32_t i = 1; i < loop->count; i++) {
                bounds = rect_include(bounds, loop->items[i]);
            }
            graph.bounds[graph.loop_count++] = bounds;
        }
    }
    ARRAY_PUSH(&graph.nodes, (Node){point_from_cm(from), 0, false});
    ARRAY_PUSH(&graph.nodes, (Node){point_from_cm(to), INFINITY, false});
    bool is_free = true;
    for (int i = 0; i < 2; i++) {
        Point end = graph.nodes.items[i].at;
        is_free = is_free && rect_contains(ground, end) && sees(&graph, end, end);
    }
    for (uint32_t i = 0; i < graph.loop_count; i++) {
        for (uint32_t j = 0; j < graph.loops[i].count; j++) {
            Point corner = graph.loops[i].items[j];
            if (rect_contains(ground, corner) && sees(&graph, corner, corner)) {
                ARRAY_PUSH(&graph.nodes, (Node){corner, INFINITY, false});
            }
        }
    }
    double length = is_free ? shortest_length(&graph) : INFINITY;
    for (uint32_t i = 0; i < graph.loop_count; i++) {
        ARRAY_FREE(&graph.loops[i]);
    }
    ARRAY_FREE(&graph.nodes);
    ARRAY_FREE(&graph.cuts);
    return length;
}
