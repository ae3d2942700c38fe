// Answers a query on one mesh: settles its two ends on free ground, searches between them, and
// works out why there is no way, and how near a body can get, at a bounded cost.

#pragma once

#include "nav/nav.h"
#include "nav/search.h"

// A zeroed one is ready. It keeps its memory from one query to the next.
typedef struct Planner {
    Mesh *mesh;
    Budget budget;
    Search search;
    Spot start, goal;
    Places flooded;
    uint64_t last_mark;
    Rect watched;
    Loop way;
    ARRAY(Vec2) points;
} Planner;

NavPath nav_plan(Planner *planner, Mesh *mesh, Vec2 world_size, NavQuery query);
void nav_planner_free(Planner *planner);
