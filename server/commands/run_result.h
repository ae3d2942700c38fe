// Prints how a run with no network ended.

#pragma once

#include "host/run.h"

void run_result_print_json(const RunResult *result, FILE *file);
void run_result_print_text(const RunResult *result, FILE *file);
