// The named numbers of a run. This one list is what --json prints and what --require can ask about.

#pragma once

#include "bots/tally.h"

typedef struct Figure {
    char name[40];
    double value; // NAN if nothing was measured
    bool is_count, needs_audit;
} Figure;

enum {
    MOST_FIGURES = 64,
    PERCENTILE_COUNT = 4,
};

typedef struct Figures {
    Figure items[MOST_FIGURES];
    uint32_t count;
} Figures;

typedef struct MeasureSpelling {
    const char *name, *unit, *label;
} MeasureSpelling;

typedef struct Percentile {
    const char *name;
    double percent;
} Percentile;

extern const MeasureSpelling MEASURE_SPELLINGS[MEASURE_COUNT];
extern const Percentile PERCENTILES[PERCENTILE_COUNT];

// The names are the same whatever the tally holds.
void figures_compute(const Tally *tally, Figures *figures);
// Null if there is no such figure.
const Figure *figures_find(const Figures *figures, const char *name);
// The figure must exist.
double figures_value(const Figures *figures, const char *name);

// Whether the tool fell so far behind that the timings are its own and not the server's.
bool figures_blame_bots(const Figures *figures);
