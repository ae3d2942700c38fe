// A bound on a figure, as --require gives it: "tick_p99_ms<33".

#pragma once

#include "bots/figures.h"

typedef struct Requirement {
    const char *text; // borrowed
    char figure[FIGURE_NAME_CAPACITY];
    bool if_less, if_equal, if_greater;
    double bound;
} Requirement;

// What a run measures beyond the usual.
typedef struct Extras {
    bool has_audit, has_script;
} Extras;

bool requirement_parse(const char *text, Extras extras, Requirement *requirement, Error *error);
// Its value is NAN if the script had no such check or span.
Figure requirement_figure(const Requirement *requirement, const Figures *figures);
// A figure that was not measured meets no requirement.
bool requirement_holds(const Requirement *requirement, const Figures *figures);
