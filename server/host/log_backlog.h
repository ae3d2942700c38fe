// Stands between a live server's log and standard error, so that a reader who stops reading cannot
// stop the game.

#pragma once

#include "os/log.h"

// Returns a log like the one given, whose lines wait here while they cannot be written.
Log log_backlog_open(const Log *like);
// Tells of any lines that were lost, once the reader has caught up.
void log_backlog_flush(const Log *log);
// Waits for as long as the reader keeps taking lines.
void log_backlog_close(Log *log);
