// A tile has few cells, so each of these just looks at them all.

#include "world/nav/spots.h"

// What looking at a tile counts for, whether or not it has to be built.
static const uint64_t STEPS_PER_TILE = 16;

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
    Rect span = nav_mesh_span(mesh, (Rect){at, at});
    for (int32_t row = span.min.y; row <= span.max.y; row++) {
        for (int32_t column = span.min.x; column <= span.max.x; column++) {
            Tile *tile = nav_mesh_tile(mesh, column, row);
            for (uint32_t i = 0; i < tile->cell_count; i++) {
                const Side *first = &tile->sides[tile->cells[i].first_side];
                if (cell_contains(first, at)) {
                    ARRAY_PUSH(&spot->cells, (Place){tile, first});
                }
            }
        }
    }
    return spot->cells.count > 0;
}

bool nav_spot_is_in(const Spot *spot, Place place)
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

static void offer_tile(Nearest *nearest, Mesh *mesh, Point square, uint64_t shunned, Effort *effort)
{
    if (!rect_contains(mesh->grid, square)) {
        return;
    }
    Rect rect = nav_mesh_tile_rect(mesh, square.x, square.y);
    if (point_distance(nearest->wanted, rect_clamp(rect, nearest->wanted)) >= nearest->distance) {
        return;
    }
    const Tile *tile = nav_mesh_tile(mesh, square.x, square.y);
    effort->steps += STEPS_PER_TILE + tile->cell_count;
    for (uint32_t i = 0; i < tile->cell_count; i++) {
        if (tile->cells[i].mark != shunned) {
            offer_cell(nearest, &tile->sides[tile->cells[i].first_side]);
        }
    }
}

bool nav_nearest_free(Mesh *mesh, Point wanted, double reach, uint64_t shunned, Effort *effort,
                      Point *nearest)
{
    Nearest search = {.wanted = wanted, .distance = reach};
    Point middle =
        rect_clamp(mesh->grid, (Point){wanted.x / mesh->tile_side, wanted.y / mesh->tile_side});
    int32_t last_ring = lattice_max(mesh->grid.max.x, mesh->grid.max.y);
    double outside = point_distance(wanted, rect_clamp(mesh->ground, wanted));
    offer_tile(&search, mesh, middle, shunned, effort);
    for (int32_t ring = 1; ring <= last_ring && effort->steps < effort->most_steps; ring++) {
        double gap = (double)(ring - 1) * mesh->tile_side;
        if (gap * gap + outside * outside >= search.distance * search.distance) {
            break;
        }
        for (int32_t i = -ring; i < ring; i++) {
            const Point offsets[] = {{i, -ring}, {ring, i}, {-i, ring}, {-ring, -i}};
            for (int j = 0; j < 4; j++) {
                offer_tile(&search, mesh, point_subtract(middle, offsets[j]), shunned, effort);
            }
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
        if (nav_spot_is_in(other, first)) {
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
        const Side *first = cells->items[i].side, *side = first;
        do {
            bounds = rect_include(bounds, side->at);
            side = side_next(side);
        } while (side != first);
    }
    return bounds;
}
