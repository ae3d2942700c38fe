#include "nav/layout.h"

#include <assert.h>

#include "base/limits.h"
#include "base/memory.h"

enum {
    USUAL_SIDE = 1600 * LATTICE_PER_CM,
    LEAST_SIDE = USUAL_SIDE / 64,
    MOST_SIDE = USUAL_SIDE * 16,
    STAKE_SPACING = USUAL_SIDE * 4,
    MOST_STAKES_ALONG_EDGES = 64, // of one shape
    // The most stakes in one square: of walls; of actors; and of both, in one that is larger than
    // usual and has an actor's.
    MOST_OF_WALLS = 512,
    MOST_OF_ACTORS = 64,
    MOST_IN_A_LARGE_SQUARE = 16,
};

_Static_assert(LEAST_SIDE << LAYOUT_MOST_DEPTH >= LIMIT_WORLD_SIDE_CM * LATTICE_PER_CM,
               "a walk has room for every level of the largest world");

// Whenever this holds for a quarter, it holds for the whole.
static bool should_divide(const Plot *plot)
{
    int32_t side = plot->square.side;
    uint32_t actor_count = plot->stake_count - plot->wall_count;
    if (side > USUAL_SIDE && actor_count > 0 && plot->stake_count > MOST_IN_A_LARGE_SQUARE) {
        return true;
    }
    return side > MOST_SIDE || (side > LEAST_SIDE &&
                                (plot->wall_count > MOST_OF_WALLS || actor_count > MOST_OF_ACTORS));
}

static Plot *quarter_at(const Plot *plot, Point at)
{
    Point middle = plot->quarters[3].square.min;
    return &plot->quarters[(at.x >= middle.x) + 2 * (at.y >= middle.y)];
}

// Counts a stake in or out of every plot that holds it, and returns the smallest.
static Plot *count_stake(Plot *plot, Stake stake, int change)
{
    for (;; plot = quarter_at(plot, stake.at)) {
        plot->stake_count += change;
        plot->wall_count += stake.is_wall ? change : 0;
        plot->is_unsettled = true;
        if (!plot->quarters) {
            return plot;
        }
    }
}

static void add_stake(Plot *plot, Stake stake)
{
    Plot *smallest = count_stake(plot, stake, 1);
    ARRAY_PUSH(&smallest->stakes, stake);
}

static void remove_stake(Plot *plot, Stake stake)
{
    Plot *smallest = count_stake(plot, stake, -1);
    const Stake *stakes = smallest->stakes.items;
    uint32_t i = 0;
    while (i < smallest->stakes.count &&
           (stakes[i].is_wall || !point_equal(stakes[i].at, stake.at))) {
        i++;
    }
    assert(i < smallest->stakes.count);
    ARRAY_SWAP_REMOVE(&smallest->stakes, i);
}

// Long edges are staked too, since they may cross where no corner is near.
static void stake_out(Plot *root, const Vec2 *corners, uint32_t count, bool is_wall,
                      void (*apply)(Plot *, Stake))
{
    Rect world = square_rect(root->square);
    for (uint32_t i = 0; i < count; i++) {
        Point from = rect_clamp(world, point_from_cm(corners[i]));
        Point to = rect_clamp(world, point_from_cm(corners[i + 1 < count ? i + 1 : 0]));
        Point along = point_subtract(to, from);
        int32_t wanted = lattice_max(abs(along.x), abs(along.y)) / STAKE_SPACING;
        int32_t parts = 1 + lattice_min(wanted, (int32_t)(MOST_STAKES_ALONG_EDGES / count));
        for (int32_t part = 0; part < parts; part++) {
            Point at = {from.x + along.x / parts * part, from.y + along.y / parts * part};
            apply(root, (Stake){at, is_wall});
        }
    }
}

void nav_layout_add(Layout *layout, const Vec2 *corners, uint32_t count, bool is_wall)
{
    stake_out(&layout->root, corners, count, is_wall, add_stake);
}

void nav_layout_remove(Layout *layout, const Vec2 *corners, uint32_t count)
{
    stake_out(&layout->root, corners, count, false, remove_stake);
}

static void divide(Plot *plot)
{
    Point min = plot->square.min;
    int32_t half = plot->square.side / 2;
    plot->quarters = memory_zeroed(4, sizeof(Plot));
    for (int i = 0; i < 4; i++) {
        plot->quarters[i].square = (Square){{min.x + i % 2 * half, min.y + i / 2 * half}, half};
        plot->quarters[i].is_unsettled = true;
    }
    for (uint32_t i = 0; i < plot->stakes.count; i++) {
        add_stake(quarter_at(plot, plot->stakes.items[i].at), plot->stakes.items[i]);
    }
    ARRAY_FREE(&plot->stakes);
}

static void make_whole(Plot *plot)
{
    for (int i = 0; plot->quarters && i < 4; i++) {
        Plot *quarter = &plot->quarters[i];
        make_whole(quarter);
        for (uint32_t j = 0; j < quarter->stakes.count; j++) {
            ARRAY_PUSH(&plot->stakes, quarter->stakes.items[j]);
        }
        ARRAY_FREE(&quarter->stakes);
    }
    free(plot->quarters);
    plot->quarters = NULL;
}

static void settle(Plot *plot, LayoutListener *listen, void *context)
{
    plot->is_unsettled = false;
    if (should_divide(plot) != (plot->quarters != NULL)) {
        listen(context, square_rect(plot->square));
        (plot->quarters ? make_whole : divide)(plot);
    }
    for (int i = 0; plot->quarters && i < 4; i++) {
        if (plot->quarters[i].is_unsettled) {
            settle(&plot->quarters[i], listen, context);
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

static void free_plot(Plot *plot)
{
    for (int i = 0; plot->quarters && i < 4; i++) {
        free_plot(&plot->quarters[i]);
    }
    free(plot->quarters);
    ARRAY_FREE(&plot->stakes);
}

void nav_layout_free(Layout *layout)
{
    free_plot(&layout->root);
}

Square nav_layout_square_at(const Layout *layout, Point at)
{
    const Plot *plot = &layout->root;
    while (plot->quarters) {
        plot = quarter_at(plot, at);
    }
    return plot->square;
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
        const Plot *plot = walk->waiting[--walk->count];
        if (!plot->quarters) {
            *square = plot->square;
            return true;
        }
        for (int i = 4; i-- > 0;) {
            walk->waiting[walk->count] = &plot->quarters[i];
            walk->count += rect_touches(walk->rect, square_rect(plot->quarters[i].square));
        }
    }
    return false;
}
