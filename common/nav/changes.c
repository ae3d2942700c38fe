// A few changes are quickest to go through one by one. When there are many, most questions are
// still about ground where nothing changed, and a coarse map answers those before the grid is
// asked.

#include "nav/changes.h"

#include <string.h>

#include "nav/lattice.h"

enum {
    FEW_CHANGES = 16,
    SQUARE_BITS = 14, // about 10 m
};

// The squares under the box, with none twice over.
static Rect squares_under(Box box)
{
    Point min = point_from_cm(box.min), max = point_from_cm(box.max);
    min = (Point){lattice_max(min.x, 0) >> SQUARE_BITS, lattice_max(min.y, 0) >> SQUARE_BITS};
    return (Rect){min,
                  {lattice_min(lattice_max(max.x, 0) >> SQUARE_BITS, min.x + CHANGE_MAP_SIDE - 1),
                   lattice_min(lattice_max(max.y, 0) >> SQUARE_BITS, min.y + CHANGE_MAP_SIDE - 1)}};
}

// The bits of one word of a row of the map, from column `from` to column `to` or the word's end.
static uint64_t run_of_bits(int32_t from, int32_t to)
{
    return UINT64_MAX << (from & 63) & UINT64_MAX >> (63 - (lattice_min(to, from | 63) & 63));
}

static void index_change(Changes *changes, GridItem item)
{
    box_grid_add(&changes->grid, item);
    Rect squares = squares_under(item.bounds);
    for (int32_t x = squares.min.x; x <= squares.max.x; x = (x | 63) + 1) {
        for (int32_t y = squares.min.y; y <= squares.max.y; y++) {
            changes->map[y % CHANGE_MAP_SIDE][x % CHANGE_MAP_SIDE / 64] |=
                run_of_bits(x, squares.max.x);
        }
    }
}

static bool may_have_changed(const Changes *changes, Box box)
{
    Rect squares = squares_under(box);
    uint64_t found = 0;
    for (int32_t x = squares.min.x; x <= squares.max.x; x = (x | 63) + 1) {
        for (int32_t y = squares.min.y; y <= squares.max.y; y++) {
            found |= changes->map[y % CHANGE_MAP_SIDE][x % CHANGE_MAP_SIDE / 64] &
                     run_of_bits(x, squares.max.x);
        }
    }
    return found != 0;
}

void nav_changes_add(Changes *changes, const Shape *shape)
{
    ARRAY_PUSH(&changes->list, (GridItem){shape->bounds, shape->owner, shape->spared});
    while (changes->list.count > FEW_CHANGES && changes->indexed_count < changes->list.count) {
        index_change(changes, changes->list.items[changes->indexed_count++]);
    }
}

void nav_changes_clear(Changes *changes)
{
    for (uint32_t i = 0; i < changes->indexed_count; i++) {
        box_grid_remove(&changes->grid, changes->list.items[i]);
    }
    if (changes->indexed_count > 0) {
        memset(changes->map, 0, sizeof changes->map);
    }
    changes->list.count = changes->indexed_count = 0;
}

void nav_changes_free(Changes *changes)
{
    ARRAY_FREE(&changes->list);
    box_grid_free(&changes->grid);
}

static bool matters(void *context, const GridItem *change)
{
    const Question *question = context;
    if (question->walker != NO_SLOT &&
        (change->owner == question->walker || change->part == question->walker)) {
        return false;
    }
    Box box = box_grow(change->bounds, question->reach_cm);
    Vec2 half = vec2_scale(vec2_subtract(box.max, box.min), 0.5f), along = question->along;
    Vec2 middle = vec2_subtract(vec2_add(box.min, half), question->from);
    return fabsf(vec2_cross(along, middle)) <= fabsf(along.x) * half.y + fabsf(along.y) * half.x;
}

bool nav_changes_matter(const Changes *changes, Box box, Question question)
{
    box = box_grow(box, question.reach_cm);
    if (changes->indexed_count > 0) {
        return may_have_changed(changes, box) &&
               box_grid_search(&changes->grid, box, matters, &question);
    }
    for (uint32_t i = 0; i < changes->list.count; i++) {
        const GridItem *change = &changes->list.items[i];
        if (box_overlaps(box, change->bounds) && matters(&question, change)) {
            return true;
        }
    }
    return false;
}
