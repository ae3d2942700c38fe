#include "nav/pockets.h"

#include <string.h>

#include "base/integers.h"

// The doors are the bridges of the cells' graph, which one depth-first walk finds (Tarjan, 1974).
// All that lies beyond the seams counts as one cell, which was met first.
typedef struct Visit {
    uint32_t order;  // from 1, as they are met; 0 until then
    uint32_t lowest; // the least order that it, or a cell met from it, has another way to
    uint32_t next;   // of its sides, the one to try next
} Visit;

typedef struct Walk {
    Tile *tile;
    Visit *visits; // by cell
    uint32_t met;
} Walk;

static int32_t meet(Walk *walk, int32_t cell, int32_t entrance)
{
    walk->met++;
    walk->visits[cell] = (Visit){walk->met, walk->met, walk->tile->cells[cell].first_side};
    walk->tile->cells[cell].entrance = entrance;
    return cell;
}

// Returns the cell that this one was met from, or NO_INDEX.
static int32_t leave(Walk *walk, int32_t cell)
{
    int32_t index = walk->tile->cells[cell].entrance;
    if (index == NO_INDEX) {
        return NO_INDEX;
    }
    Side *entrance = &walk->tile->sides[index];
    Visit *parent = &walk->visits[entrance->cell];
    entrance->is_door = entrance->is_shut = walk->visits[cell].lowest > parent->order;
    parent->lowest = uint32_min(parent->lowest, walk->visits[cell].lowest);
    return entrance->cell;
}

static void walk_from(Walk *walk, int32_t cell)
{
    const Tile *tile = walk->tile;
    if (walk->visits[cell].order != 0) {
        return;
    }
    for (meet(walk, cell, NO_INDEX); cell != NO_INDEX;) {
        Visit *visit = &walk->visits[cell];
        const int32_t index = (int32_t)visit->next++;
        if (index == (int32_t)tile->side_count || tile->sides[index].cell != cell) {
            cell = leave(walk, cell);
            continue;
        }
        const int32_t across = tile->sides[index].across;
        if (across <= ACROSS_SEAM) {
            visit->lowest = 0;
        } else if (across >= 0 && across != tile->cells[cell].entrance) {
            int32_t other = tile->sides[across].cell;
            if (walk->visits[other].order == 0) {
                cell = meet(walk, other, index);
            } else {
                visit->lowest = uint32_min(visit->lowest, walk->visits[other].order);
            }
        }
    }
}

// Leaves each cell with the door of its pocket, in place of the side that it was met by.
static void pass_doors_on(Tile *tile, Visit *visits)
{
    for (uint32_t cell = 0; cell < tile->cell_count; cell++) {
        visits[visits[cell].order - 1].next = cell;
    }
    for (uint32_t i = 0; i < tile->cell_count; i++) {
        int32_t *entrance = &tile->cells[visits[i].next].entrance;
        if (*entrance != NO_INDEX && !tile->sides[*entrance].is_door) {
            *entrance = tile->cells[tile->sides[*entrance].cell].entrance;
        }
    }
}

static void find_doors(Tile *tile)
{
    // A cell has at least three sides, so its visit fits where their passages will be.
    _Static_assert(sizeof(Visit) == 3 * sizeof *tile->passages, "the visits fit");
    Walk walk = {tile, memset(tile->passages, 0, tile->cell_count * sizeof(Visit)), 0};
    for (uint32_t i = 0; i < tile->seam_count; i++) {
        walk_from(&walk, tile->seams[i].side->cell);
    }
    for (int32_t cell = 0; cell < (int32_t)tile->cell_count; cell++) {
        walk_from(&walk, cell);
    }
    pass_doors_on(tile, walk.visits);
}

// Whether it is between two cells of one tile and one pocket.
static bool is_inner(const Tile *tile, const Side *side)
{
    return side->across >= 0 && !side->is_door && !tile->sides[side->across].is_door;
}

// The corner is at the end of a side that is not an inner one. This goes round it, from cell to
// cell, to the next such side. What lies beyond a seam is not known, so a corner there may stick
// out.
static bool sticks_out(const Tile *tile, const Side *in)
{
    const Side *out = side_next(in);
    const Point corner = out->at;
    if (!is_inner(tile, out)) {
        return in->across < ACROSS_WALL || out->across < ACROSS_WALL;
    }
    while (is_inner(tile, out)) {
        out = side_next(&tile->sides[out->across]);
    }
    Point before = point_subtract(corner, in->at);
    Point after = point_subtract(side_next(out)->at, corner);
    int64_t turn = point_cross(before, after);
    return in->across < ACROSS_WALL || out->across < ACROSS_WALL || turn < 0 ||
           (turn == 0 && point_dot(before, after) < 0);
}

void nav_pockets_find(Tile *tile, uint32_t vertex_count)
{
    find_doors(tile);
    memset(tile->corner_uses, 0, vertex_count);
    for (const Side *side = tile->sides; side < tile->sides + tile->side_count; side++) {
        int32_t corner = side_next(side)->corner;
        if (corner != NO_INDEX && !is_inner(tile, side) && sticks_out(tile, side)) {
            tile->corner_uses[corner] = CORNER_STICKS_OUT;
        }
    }
}

static void wake(Tile *tile, int32_t corner, CornerUse end, bool is_awake)
{
    if (corner != NO_INDEX) {
        tile->corner_uses[corner] = (tile->corner_uses[corner] & ~end) | (is_awake ? end : 0);
    }
}

// A path that is in the goal's pocket stays there, unless the goal is also in a cell elsewhere.
static void open_doors(const Spot *spot, Place place, CornerUse end, bool is_open)
{
    Tile *tile = place.tile;
    for (int32_t index = tile->cells[place.side->cell].entrance; index != NO_INDEX;) {
        Side *door = &tile->sides[index];
        index = tile->cells[door->cell].entrance;
        if (end == CORNER_AT_GOAL) {
            door->is_shut = !is_open;
            tile->sides[door->across].is_shut = is_open && spot->cells.count == 1;
        }
        wake(tile, door->corner, end, is_open);
        wake(tile, side_next(door)->corner, end, is_open);
    }
}

void nav_pockets_open(const Spot *spot, CornerUse end, bool is_open)
{
    for (uint32_t i = 0; i < spot->cells.count; i++) {
        open_doors(spot, spot->cells.items[i], end, is_open);
    }
}
