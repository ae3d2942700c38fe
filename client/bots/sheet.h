// A run's outcome as tables of words, so that the terminal and the page say the same things.

#pragma once

#include "bots/outcome.h"

enum {
    SHEET_COLUMNS = 1 + PERCENTILE_COUNT
};

typedef enum RowStyle {
    ROW_PLAIN,
    ROW_HEADING, // starts a table
    ROW_GOOD,
    ROW_BAD,
} RowStyle;

// The first cell is a label and the others are numbers. Unused cells are null.
typedef struct Row {
    RowStyle style;
    const char *cells[SHEET_COLUMNS];
    const char *remark;
} Row;

typedef struct Sheet {
    const char *title, *verdict;
    ARRAY(Row) rows;
    Arena texts;
} Sheet;

// It borrows texts from the outcome and the plan.
Sheet sheet_make(const Outcome *outcome, const Plan *plan);
void sheet_free(Sheet *sheet);
