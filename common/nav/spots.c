// A tile has a thousand or two cells at most, so each of these just looks at them all.

#include "nav/spots.h"

// What looking at a tile counts for, whether or not it has to be built.
static const uint64_t STEPS_PER_TILE = 16;
static const int32_t FIRST_REACH = 100 * LATTICE_PER_CM;

static bool cell_contains(const Side *first, Point p)
{
    const Side *side = first;
    do {
        const Side *next = side_next(side);
        if (point_side(side->at, next->at, p) < 0) {
            return false;
        }
        side = next;
    } while (side != first);
    return true;
}

bool nav_spot_locate(Mesh *mesh, Point at, Spot *spot)
{
    spot->at = at;
    spot->cells.count = 0;
    SquareWalk walk;
    nav_layout_walk(&mesh->builder->layout, (Rect){at, at}, &walk);
    for (Square square; nav_mesh_next(mesh, &walk, &square);) {
        Tile *tile = nav_mesh_tile(mesh, square);
        for (uint32_t i = 0; i < tile->cell_count; i++) {
            const Side *first = &tile->sides[tile->cells[i].first_side];
            if (rect_contains(tile->bounds[i], at) && cell_contains(first, at)) {
                ARRAY_PUSH(&spot->cells, (Place){tile, first});
            }
        }
    }
    return spot->cells.count > 0;
}

static bool is_in(const Spot *spot, Place place)
{
    for (uint32_t i = 0; i < spot->cells.count; i++) {
        if (place_cell(spot->cells.items[i]) == place_cell(place)) {
            return true;
        }
    }
    return false;
}

typedef struct Nearest {
    Point wanted, best;
    double distance; // of the best, or the most that is of use
    bool found;
} Nearest;

static void offer(Nearest *nearest, Point p)
{
    double distance = point_distance(nearest->wanted, p);
    if (distance < nearest->distance) {
        *nearest = (Nearest){nearest->wanted, p, distance, true};
    }
}

// The foot of the perpendicular is seldom on the lattice, so the points round it are tried.
static void offer_side(Nearest *nearest, const Side *side)
{
    Point along = point_subtract(side_next(side)->at, side->at);
    Point offset = point_subtract(nearest->wanted, side->at);
    double squared = (double)point_dot(along, along), beyond = (double)point_cross(offset, along);
    double share = (double)point_dot(along, offset) / squared;
    offer(nearest, side->at);
    if (share <= 0 || share >= 1 || beyond <= 0 || beyond / sqrt(squared) >= nearest->distance) {
        return;
    }
    Point foot = {side->at.x + lattice_round(along.x * share),
                  side->at.y + lattice_round(along.y * share)};
    for (int32_t i = 0; i < 9; i++) {
        Point p = {foot.x + i % 3 - 1, foot.y + i / 3 - 1};
        if (cell_contains(side, p)) {
            offer(nearest, p);
        }
    }
}

static void offer_cell(Nearest *nearest, const Side *first)
{
    if (cell_contains(first, nearest->wanted)) {
        offer(nearest, nearest->wanted);
    }
    const Side *side = first;
    do {
        offer_side(nearest, side);
        side = side_next(side);
    } while (side != first);
}

static bool may_be_nearer(const Nearest *nearest, Rect rect)
{
    return point_distance(nearest->wanted, rect_clamp(rect, nearest->wanted)) < nearest->distance;
}

static void offer_tile(Nearest *nearest, const Tile *tile, uint64_t shunned, Budget *budget)
{
    budget->steps += STEPS_PER_TILE + tile->cell_count;
    for (uint32_t i = 0; i < tile->cell_count; i++) {
        if (tile->cells[i].mark != shunned && may_be_nearer(nearest, tile->bounds[i])) {
            offer_cell(nearest, &tile->sides[tile->cells[i].first_side]);
        }
    }
}

// Looks at the tiles in a box that doubles until nothing outside it could be nearer.
bool nav_nearest_free(Mesh *mesh, Point wanted, double reach, uint64_t shunned, Budget *budget,
                      Point *nearest)
{
    const Layout *layout = &mesh->builder->layout;
    Nearest search = {.wanted = wanted, .distance = reach};
    Point middle = rect_clamp(square_rect(layout->root.square), wanted);
    double outside = point_distance(wanted, middle);
    Rect seen = {{-1, -1}, {-1, -1}};
    for (int32_t half = FIRST_REACH;; half *= 2) {
        SquareWalk walk;
        Rect box = {{middle.x - half, middle.y - half}, {middle.x + half, middle.y + half}};
        nav_layout_walk(layout, box, &walk);
        for (Square square; nav_mesh_next(mesh, &walk, &square);) {
            Rect rect = square_rect(square);
            if (!rect_touches(rect, seen) && may_be_nearer(&search, rect)) {
                offer_tile(&search, nav_mesh_tile(mesh, square), shunned, budget);
            }
        }
        seen = box;
        if (half >= layout->root.square.side || budget->steps >= budget->most_steps ||
            (double)half * half + outside * outside >= search.distance * search.distance) {
            break;
        }
    }
    *nearest = search.best;
    return search.found;
}

Point nav_nearest_among(const Places *cells, Point wanted)
{
    Nearest search = {.wanted = wanted, .distance = INFINITY};
    for (uint32_t i = 0; i < cells->count; i++) {
        offer_cell(&search, cells->items[i].side);
    }
    return search.best;
}

static void reach_cell(Place place, uint64_t mark, Places *reached)
{
    Cell *cell = place_cell(place);
    if (cell->mark != mark) {
        cell->mark = mark;
        ARRAY_PUSH(reached, (Place){place.tile, &place.tile->sides[cell->first_side]});
    }
}

FloodEnd nav_flood(Mesh *mesh, const Spot *from, const Spot *other, uint64_t mark,
                   uint64_t most_cells, Places *reached)
{
    reached->count = 0;
    for (uint32_t i = 0; i < from->cells.count; i++) {
        reach_cell(from->cells.items[i], mark, reached);
    }
    for (uint32_t i = 0; i < reached->count; i++) {
        Place first = reached->items[i], place = first;
        if (is_in(other, first)) {
            return FLOOD_MET;
        }
        if (reached->count > most_cells) {
            return FLOOD_TOO_WIDE;
        }
        do {
            if (place.side->across != ACROSS_WALL) {
                reach_cell(nav_mesh_cross(mesh, place), mark, reached);
            }
            place.side = side_next(place.side);
        } while (place.side != first.side);
    }
    return FLOOD_ENCLOSED;
}

Rect nav_places_bounds(const Places *cells)
{
    Rect bounds = {cells->items[0].side->at, cells->items[0].side->at};
    for (uint32_t i = 0; i < cells->count; i++) {
        Rect cell = cells->items[i].tile->bounds[cells->items[i].side->cell];
        bounds = rect_include(rect_include(bounds, cell.min), cell.max);
    }
    return bounds;
}
