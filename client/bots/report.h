// The three forms of the final report.

#pragma once

#include <stdio.h>

#include "bots/outcome.h"

void report_text(const Outcome *outcome, const Plan *plan, FILE *file);
void report_json(const Outcome *outcome, const Plan *plan, FILE *file);
// One page that loads nothing and runs nothing.
void report_html(const Outcome *outcome, const Plan *plan, FILE *file);
