// True shortest paths among a map's walls and obstacles that may change at any time.
//
// A Nav holds no state of its own. Whoever owns an obstacle places it again after a restore, and no
// answer, nor its cost in steps, depends on the order of changes or on what was asked before.
// Questions build the pieces of mesh that they need, so only one thread may use a Nav at a time.

#pragma once

#include "base/ids.h"
#include "geometry/outline.h"

typedef struct Nav Nav;

// Obstacles grow by a body's radius less this, so that it fits a door of its own width.
#define NAV_MARGIN_CM 0.5f
// Each radius in use has its own mesh, so walkers should round theirs up to a multiple of this.
#define NAV_RADIUS_STEP_CM 5.0f

typedef enum NavResult {
    NAV_FOUND,
    NAV_START_OUTSIDE, // of the world
    NAV_START_BLOCKED, // inside an obstacle, or nearer to one or to the world's edge than the
                       // radius
    NAV_GOAL_OUTSIDE,
    NAV_GOAL_BLOCKED,
    NAV_NO_WAY,  // both are free, but cut off from each other
    NAV_GAVE_UP, // the search ran out of steps
} NavResult;

typedef struct NavQuery {
    Vec2 from, to;
    float radius;
    Slot walker; // its own outline, and those that spare it, are not in its way; or NO_SLOT
    // For a body that must go somewhere. A blocked start is no failure: it first leads to the
    // nearest free spot. And whatever the result, the path ends as near to the goal as it can.
    bool approach;
    uint32_t most_steps; // 0 for no limit. An approach may take a few times as many.
} NavQuery;

typedef struct NavPath {
    NavResult result;
    // The start, each turn and the end; valid until the next search. At least two if the result is
    // NAV_FOUND. Otherwise none, unless the query was an approach and there is free ground near.
    const Vec2 *points;
    uint32_t count;
    double length;
    uint32_t steps; // what the search cost; each takes some tens of nanoseconds
    // If the result is not NAV_FOUND, only a change near this box can open a way.
    Box watched;
} NavPath;

// The walls must outlive the Nav.
Nav *nav_create(Vec2 world_size, const WallChunk *walls, uint32_t wall_count);
void nav_destroy(Nav *nav);

// Puts a copy of an owner's outline, solid or not, in place of the one that it had. `spared` is a
// walker that it never blocks, or NO_SLOT. Placing the same again is not a change.
void nav_place(Nav *nav, Slot owner, const Outline *outline, Vec2 position, float heading,
               Slot spared);
// Does nothing if the owner has no outline here.
void nav_remove(Nav *nav, Slot owner);

NavPath nav_find_path(Nav *nav, NavQuery query);
// The same, with more obstacles for this search alone. Each has a radius above 0.
NavPath nav_find_path_round(Nav *nav, NavQuery query, const Edge *extras, uint32_t extra_count);

// The result in words, such as "the goal is inside an obstacle".
const char *nav_result_text(NavResult result);

// Changes pile up until they are forgotten: once a tick, after every walker has asked about them,
// and after placing the obstacles again for a restore. The questions cost next to nothing when
// there are none, and pass over outlines that are not in the walker's way.
void nav_forget_changes(Nav *nav);
bool nav_has_changes(const Nav *nav);
// Whether an obstacle came to, or left, somewhere that matters to a body within the box.
bool nav_changed_near(const Nav *nav, Box box, float radius, Slot walker);
// The same, for a body anywhere on the line through the points.
bool nav_changed_along(const Nav *nav, const Vec2 *points, uint32_t count, float radius,
                       Slot walker);

// One convex piece of free ground.
typedef void NavCellVisitor(void *context, const Vec2 *corners, uint32_t count);

// Builds the mesh for that radius wherever it overlaps the box, and visits its cells if there is a
// visitor.
void nav_visit_cells(Nav *nav, Box box, float radius, NavCellVisitor *visit, void *context);
