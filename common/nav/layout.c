#include "nav/layout.h"

#include <assert.h>

#include "base/limits.h"
#include "base/memory.h"

enum {
    USUAL_SIDE = 1600 * LATTICE_PER_CM,
    LEAST_SIDE = USUAL_SIDE / 64,
    MOST_SIDE = USUAL_SIDE * 16,
    SAMPLE_SPACING = USUAL_SIDE * 4,
    MOST_SAMPLES_ALONG_EDGES = 64, // of one shape
    // The most samples in one square: of walls; of placed ones; and of both, in one that is larger
    // than usual and has a placed one.
    MOST_OF_WALLS = 2048,
    MOST_PLACED = 64,
    MOST_IN_A_LARGE_SQUARE = 16,
};

_Static_assert(LEAST_SIDE << LAYOUT_MOST_DEPTH >= LIMIT_WORLD_SIDE_CM * LATTICE_PER_CM,
               "a walk has room for every level of the largest world");
_Static_assert(LIMIT_WORLD_SIDE_CM *LATTICE_PER_CM < 1 << 24, "every point is exact as a float");

// Whenever this holds for a child, it holds for the whole.
static bool should_divide(const QuadNode *node)
{
    int32_t side = node->square.side;
    uint32_t placed_count = node->sample_count - node->wall_count;
    if (side > USUAL_SIDE && placed_count > 0 && node->sample_count > MOST_IN_A_LARGE_SQUARE) {
        return true;
    }
    return side > MOST_SIDE ||
           (side > LEAST_SIDE && (node->wall_count > MOST_OF_WALLS || placed_count > MOST_PLACED));
}

static QuadNode *child_at(const QuadNode *node, Point at)
{
    Point middle = node->children[3].square.min;
    return &node->children[(at.x >= middle.x) + 2 * (at.y >= middle.y)];
}

// Counts a sample in or out of every node that holds it, and returns the smallest.
static QuadNode *count_sample(QuadNode *node, Sample sample, int change)
{
    for (;; node = child_at(node, sample.at)) {
        node->sample_count += change;
        node->wall_count += sample.is_wall ? change : 0;
        node->is_dirty = true;
        if (!node->children) {
            return node;
        }
    }
}

static void add_sample(QuadNode *node, Sample sample)
{
    QuadNode *smallest = count_sample(node, sample, 1);
    ARRAY_PUSH(&smallest->samples, sample);
}

static void remove_sample(QuadNode *node, Sample sample)
{
    QuadNode *smallest = count_sample(node, sample, -1);
    const Sample *samples = smallest->samples.items;
    uint32_t i = 0;
    while (i < smallest->samples.count &&
           (samples[i].is_wall || !point_equal(samples[i].at, sample.at))) {
        i++;
    }
    assert(i < smallest->samples.count);
    ARRAY_SWAP_REMOVE(&smallest->samples, i);
}

// Long edges are sampled too, since they may cross where no corner is near.
static void sample_outline(QuadNode *root, const Vec2 *corners, uint32_t count, bool is_wall,
                           void (*apply)(QuadNode *, Sample))
{
    Rect world = square_rect(root->square);
    for (uint32_t i = 0; i < count; i++) {
        Point from = rect_clamp(world, point_from_cm(corners[i]));
        Point to = rect_clamp(world, point_from_cm(corners[i + 1 < count ? i + 1 : 0]));
        Point along = point_subtract(to, from);
        int32_t wanted = lattice_max(abs(along.x), abs(along.y)) / SAMPLE_SPACING;
        int32_t parts = 1 + lattice_min(wanted, (int32_t)(MOST_SAMPLES_ALONG_EDGES / count));
        for (int32_t part = 0; part < parts; part++) {
            Point at = {from.x + along.x / parts * part, from.y + along.y / parts * part};
            apply(root, (Sample){at, is_wall});
        }
    }
}

void nav_layout_add(Layout *layout, const Vec2 *corners, uint32_t count, bool is_wall)
{
    sample_outline(&layout->root, corners, count, is_wall, add_sample);
}

void nav_layout_remove(Layout *layout, const Vec2 *corners, uint32_t count)
{
    sample_outline(&layout->root, corners, count, false, remove_sample);
}

static void divide(QuadNode *node)
{
    Point min = node->square.min;
    int32_t half = node->square.side / 2;
    node->children = memory_zeroed(4, sizeof(QuadNode));
    for (int i = 0; i < 4; i++) {
        node->children[i].square = (Square){{min.x + i % 2 * half, min.y + i / 2 * half}, half};
        node->children[i].is_dirty = true;
    }
    for (uint32_t i = 0; i < node->samples.count; i++) {
        add_sample(child_at(node, node->samples.items[i].at), node->samples.items[i]);
    }
    ARRAY_FREE(&node->samples);
}

static void merge_children(QuadNode *node)
{
    for (int i = 0; node->children && i < 4; i++) {
        QuadNode *child = &node->children[i];
        merge_children(child);
        for (uint32_t j = 0; j < child->samples.count; j++) {
            ARRAY_PUSH(&node->samples, child->samples.items[j]);
        }
        ARRAY_FREE(&child->samples);
    }
    free(node->children);
    node->children = NULL;
}

static void settle(QuadNode *node, LayoutListener *listen, void *context)
{
    node->is_dirty = false;
    if (should_divide(node) != (node->children != NULL)) {
        listen(context, square_rect(node->square));
        (node->children ? merge_children : divide)(node);
    }
    for (int i = 0; node->children && i < 4; i++) {
        if (node->children[i].is_dirty) {
            settle(&node->children[i], listen, context);
        }
    }
}

void nav_layout_settle(Layout *layout, LayoutListener *listen, void *context)
{
    settle(&layout->root, listen, context);
}

Layout nav_layout_make(Vec2 world_size)
{
    Point size = point_from_cm(world_size);
    int32_t side = USUAL_SIDE;
    while (side < lattice_max(size.x, size.y)) {
        side *= 2;
    }
    return (Layout){{.square = {.side = side}}};
}

static void free_node(QuadNode *node)
{
    for (int i = 0; node->children && i < 4; i++) {
        free_node(&node->children[i]);
    }
    free(node->children);
    ARRAY_FREE(&node->samples);
}

void nav_layout_free(Layout *layout)
{
    free_node(&layout->root);
}

Square nav_layout_square_at(const Layout *layout, Point at)
{
    const QuadNode *node = &layout->root;
    while (node->children) {
        node = child_at(node, at);
    }
    return node->square;
}

void nav_layout_walk(const Layout *layout, Rect rect, SquareWalk *walk)
{
    walk->rect = rect;
    walk->waiting[0] = &layout->root;
    walk->count = rect_touches(rect, square_rect(layout->root.square));
}

bool nav_layout_next(SquareWalk *walk, Square *square)
{
    while (walk->count > 0) {
        const QuadNode *node = walk->waiting[--walk->count];
        if (!node->children) {
            *square = node->square;
            return true;
        }
        for (int i = 4; i-- > 0;) {
            walk->waiting[walk->count] = &node->children[i];
            walk->count += rect_touches(walk->rect, square_rect(node->children[i].square));
        }
    }
    return false;
}
