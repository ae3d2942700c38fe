// The named numbers of a run. This one list is what --json prints and what --require can ask about.

#pragma once

#include "bots/tally.h"

enum {
    FIGURE_NAME_CAPACITY = LIMIT_NAME_BYTES + 32
};

typedef struct Figure {
    char name[FIGURE_NAME_CAPACITY];
    double value; // NAN if nothing was measured
    bool is_count, needs_audit, needs_script;
} Figure;

enum {
    MOST_FIGURES = 64 + 2 * LIMIT_BOT_CHECKS + (2 + PERCENTILE_COUNT) * LIMIT_BOT_SPANS
};

typedef struct Figures {
    Figure items[MOST_FIGURES];
    uint32_t count;
} Figures;

typedef struct MeasureSpelling {
    const char *name, *unit, *label;
} MeasureSpelling;

extern const MeasureSpelling MEASURE_SPELLINGS[MEASURE_COUNT];

// The names are the same whatever the tally holds, but for those of a script's checks and spans.
void figures_compute(const Tally *tally, Figures *figures);
// Whether a script could have a check or a span that gives a figure of this name.
bool figures_may_come_from_script(const char *name);
// Null if there is no such figure.
const Figure *figures_find(const Figures *figures, const char *name);
// The figure must exist.
double figures_value(const Figures *figures, const char *name);

// Whether the tool fell so far behind that the timings are its own and not the server's.
bool figures_blame_bots(const Figures *figures);
