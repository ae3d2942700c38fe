// Prints how a run with no network ended.

#pragma once

#include "room/run/run.h"

// On standard output, unless that holds the trace and this is only text.
void run_result_print(const RunResult *result, const RunOptions *options, bool as_json);
