// Where shapes have lately come and gone, so that walkers can tell whether to plan again.

#pragma once

#include "nav/shapes.h"

enum {
    CHANGE_MAP_SIDE = 256
};

typedef struct Changes {
    ARRAY(GridItem) list; // each is {bounds, owner, spared}
    // Once there are many: the same again, and a bit for each square of ground that they overlap.
    // The map wraps round, so it can only tell that there is none.
    uint32_t indexed_count;
    BoxGrid grid;
    uint64_t map[CHANGE_MAP_SIDE][CHANGE_MAP_SIDE / 64];
} Changes;

void nav_changes_add(Changes *changes, const Shape *shape);
void nav_changes_clear(Changes *changes);
void nav_changes_free(Changes *changes);

typedef struct Question {
    Slot walker;
    float reach_cm;
    Vec2 from, along; // `along` is zero if the whole box counts
} Question;

// Whether a shape that is in the walker's way changed within reach of the box, and of the line.
bool nav_changes_matter(const Changes *changes, Box box, Question question);
