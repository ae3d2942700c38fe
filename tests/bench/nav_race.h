// drover and Detour take turns at the same work, and each figure is the median of the turns.

#pragma once

#include "base/array.h"
#include "bench/bench.h"
#include "bench/nav_detour.h"
#include "nav/nav.h"

enum {
    RACE_TURNS = 9
};

typedef ARRAY(NavQuery) Queries;
typedef ARRAY(DetourBox) Boxes;

// Of one path, or one move.
typedef struct Race {
    double our_s, detour_s, ratio;
} Race;

// From the seconds of each turn, which it sorts.
Race race_of(double *ours, double *theirs);
// Reports a figure named for its place.
void race_report(Bench *bench, const char *place, const char *figure, double value,
                 const char *meaning);
// Reports the times and lengths of paths, and frees the queries. Returns Detour's time over ours.
double race_paths(Bench *bench, const char *place, Nav *nav, DetourNav *detour, Queries queries);
