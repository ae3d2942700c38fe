// A line on standard error that is drawn over and over, to show how some work is going.

#pragma once

#include "os/log.h"

typedef struct StatusLine {
    bool can_redraw; // otherwise nothing is drawn
    bool is_drawn;
} StatusLine;

// It can be redrawn on a terminal, unless the program's output is on its way there too.
StatusLine status_line_start(bool has_output_meanwhile);
void status_line_draw(StatusLine *line, const char *text);
// Takes the line away, so that something else can be printed.
void status_line_clear(StatusLine *line);

// A log whose lines take the place of the status line, from any thread.
Log status_line_log(const StatusLine *line, const char *program);
