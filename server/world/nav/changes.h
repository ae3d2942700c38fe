// Where shapes have lately come and gone, so that walkers can tell whether to plan again.

#pragma once

#include "world/nav/shapes.h"

typedef struct Changes {
    ARRAY(GridItem) list; // each is {bounds, owner, spared}
    BoxGrid grid;         // the same, but for the first few
} Changes;

void nav_changes_add(Changes *changes, const Shape *shape);
void nav_changes_clear(Changes *changes);
void nav_changes_free(Changes *changes);

// Whether a shape that is in the walker's way changed within `reach_cm` of the box, or of the line.
bool nav_changes_near(const Changes *changes, Box box, float reach_cm, Slot walker);
bool nav_changes_along(const Changes *changes, Vec2 from, Vec2 to, float reach_cm, Slot walker);
