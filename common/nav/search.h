// The shortest path between two spots of a mesh, by Polyanya (Cui, Harabor and Grastien, 2017).
//
// It is A* over cones of sight. A cone has a root, which is the start or a corner that the path
// turns at, and it spreads from cell to cell, splitting where it meets several sides. Where it
// grazes a corner, that corner becomes the root of new cones in the shadow behind it.

#pragma once

#include "nav/queue.h"
#include "nav/spots.h"

typedef struct Root {
    Point at;
    uint32_t parent;
    uint8_t turns;  // the ways that have been taken round it, as bits
    bool is_beaten; // by a shorter way to the same corner
    double length;
    const uint32_t *slot; // where its tile keeps its index
} Root;

// A cone about to cross a side, with the directions of its two edges. Or else a turn round the
// corner at the side's start: then the edge that it turns toward is zero.
typedef struct SearchNode {
    Place place;
    Point right, left;
    uint32_t root;
} SearchNode;

// The lengths of the shortest known ways to the two ends of a side.
typedef struct Passage {
    const Side *side;
    double to_start, to_end;
} Passage;

// A zeroed one is idle. It keeps its memory from one search to the next.
typedef struct Search {
    Mesh *mesh;
    const Spot *start, *goal;
    Budget *budget;
    ARRAY(Root) roots;
    ARRAY(SearchNode) nodes;
    ARRAY(uint32_t) spare_nodes;
    Queue queue;
    ARRAY(Passage) passages;

    // The shortest way to the goal so far, by its last turn; infinite until there is one.
    double length;
    uint32_t last_root;
    // The cell that it has entered nearest to the goal.
    Place nearest;
    int64_t nearest_squared;
} Search;

// The goal may be blocked. The spots and the budget are borrowed until nav_search_end().
void nav_search_begin(Search *search, Mesh *mesh, const Spot *start, const Spot *goal,
                      Budget *budget);
// Goes on until the budget has come to that many steps. True if there is no more to do.
bool nav_search_run(Search *search, uint64_t until_steps);
void nav_search_end(Search *search);
void nav_search_free(Search *search);

// Replaces `way` with the points of the shortest way so far, of which there must be one.
void nav_search_trace(const Search *search, Loop *way);
