// What is wrong with a scene, and where.

#pragma once

#include "base/array.h"
#include "base/int_map.h"
#include "scene/node.h"

typedef struct Problem {
    Place place;
    bool is_warning;
    const char *message;
} Problem;

// A zeroed list is empty. It owns its text; problems_free() releases it.
typedef struct Problems {
    ARRAY(Problem) list;
    uint32_t error_count, warning_count;
    bool has_more; // than are listed
    Arena arena;
    IntMap seen;
} Problems;

// Each ignores a problem that is listed already, and escapes whatever a terminal would act on.
__attribute__((format(printf, 3, 4))) void problems_error(Problems *problems, Place place,
                                                          const char *format, ...);
__attribute__((format(printf, 3, 4))) void problems_warn(Problems *problems, Place place,
                                                         const char *format, ...);
// One "FILE:LINE:COLUMN: error: cause" line for each, in the order of the files. The list owns it.
const char *problems_describe(Problems *problems);
void problems_free(Problems *problems);

// Frees the list. If it held an error, returns false and gives the first one's cause.
bool problems_conclude(Problems *problems, Error *error);
