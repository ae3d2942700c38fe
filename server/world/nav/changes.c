// A few changes are quickest to go through one by one. The grid is for ticks with many.

#include "world/nav/changes.h"

enum {
    FEW_CHANGES = 64
};

typedef struct Question {
    Slot walker;
    float reach_cm;
    Vec2 from, along; // `along` is zero if the whole box counts
} Question;

void nav_changes_add(Changes *changes, const Shape *shape)
{
    GridItem item = {shape->bounds, shape->owner, shape->spared};
    if (changes->list.count >= FEW_CHANGES) {
        box_grid_add(&changes->grid, item);
    }
    ARRAY_PUSH(&changes->list, item);
}

void nav_changes_clear(Changes *changes)
{
    for (uint32_t i = FEW_CHANGES; i < changes->list.count; i++) {
        box_grid_remove(&changes->grid, changes->list.items[i]);
    }
    changes->list.count = 0;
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

static bool any_matters(const Changes *changes, Box box, Question question)
{
    box = box_grow(box, question.reach_cm);
    for (uint32_t i = 0; i < changes->list.count && i < FEW_CHANGES; i++) {
        const GridItem *change = &changes->list.items[i];
        if (box_overlaps(box, change->bounds) && matters(&question, change)) {
            return true;
        }
    }
    return box_grid_may_overlap(&changes->grid, box) &&
           box_grid_search(&changes->grid, box, matters, &question);
}

bool nav_changes_near(const Changes *changes, Box box, float reach_cm, Slot walker)
{
    return any_matters(changes, box, (Question){.walker = walker, .reach_cm = reach_cm});
}

bool nav_changes_along(const Changes *changes, Vec2 from, Vec2 to, float reach_cm, Slot walker)
{
    return any_matters(changes, box_include((Box){from, from}, to),
                       (Question){walker, reach_cm, from, vec2_subtract(to, from)});
}
