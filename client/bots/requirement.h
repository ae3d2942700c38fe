// A bound on a figure, as --require gives it: "tick_p99_ms<33".

#pragma once

#include "bots/figures.h"

typedef struct Requirement {
    const char *text; // borrowed
    uint32_t figure;  // an index into Figures.items
    bool if_less, if_equal, if_greater;
    double bound;
} Requirement;

bool requirement_parse(const char *text, bool has_audit, Requirement *requirement, Error *error);
// A figure that was not measured meets no requirement.
bool requirement_holds(const Requirement *requirement, const Figures *figures);
