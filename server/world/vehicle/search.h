// Finds a manoeuvre among things that stand still. It knows nothing of why one is wanted.

#pragma once

#include "base/int_map.h"
#include "geometry/edge.h"
#include "nav/queue.h"
#include "world/vehicle/manoeuvre.h"

typedef struct Obstruction {
    bool is_vehicle;
    Pose pose; // of a vehicle
    Edge edge; // of anything else; a body is an edge of no length
    Box near;  // the centres from which a chassis could touch it
    float margin_cm;
} Obstruction;

typedef ARRAY(Obstruction) Obstructions;

// What is in the way of a vehicle at `start`. It keeps a margin from each thing, or as much of one
// as it has at the start.
typedef struct Surroundings {
    Pose start;
    Box bounds; // its body stays within these
    Obstructions all;
} Surroundings;

void surroundings_add_vehicle(Surroundings *around, Pose pose);
void surroundings_add_edge(Surroundings *around, Edge edge);
bool obstruction_blocks(const Obstruction *obstruction, Pose start, Pose pose);
bool surroundings_are_clear(const Surroundings *around, Pose pose);

// A place in the search. The stage is the goal's to count, such as the corners that are passed.
typedef struct Waypoint {
    Pose pose;
    uint32_t stage;
} Waypoint;

typedef struct Goal {
    const void *context;
    // Moves the stage on if it is due, and estimates the way that is left.
    float (*estimate_cm)(const void *context, Waypoint *at);
    // It may ask for one more arc, to end exactly somewhere.
    bool (*is_met)(const void *context, Waypoint at, Arc *last);
    float most_cost_cm;
    // Which ways get pruned depends on the cells, so each attempt has cells of another size.
    uint32_t attempt;
} Goal;

typedef struct SearchNode SearchNode;

// Memory that one search leaves to the next. A zeroed one is ready.
typedef struct Search {
    ARRAY(SearchNode) nodes;
    Queue open;
    IntMap closed;
    Obstructions near;
    float cell_cm;
    uint32_t steps; // what all searches have cost since this was last zeroed
} Search;

// False if it finds none within its limit of steps.
bool search_manoeuvre(Search *search, const Surroundings *around, Goal goal, Manoeuvre *found);
void search_free(Search *search);
