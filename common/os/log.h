// Lines on standard error, for people or as JSON. Each is one write, so any thread may log.
//
// A message is always one line: control characters in it are shown as escapes, so that a player's
// name can neither forge a line nor steer the terminal.

#pragma once

#include "base/json.h"

typedef enum LogFormat {
    LOG_TEXT,
    LOG_JSON,
} LogFormat;

// As --log spells them, with a null at the end.
extern const char *const LOG_FORMAT_NAMES[];

typedef enum LogLevel {
    LOG_INFO,
    LOG_WARNING,
    LOG_ERROR,
} LogLevel;

typedef struct Log {
    const char *program; // starts warnings and errors in text; null if they name their own place
    LogFormat format;
    // If set, it takes each line in place of standard error.
    void (*take_line)(void *context, const Bytes *line);
    void *context;
    const char *room; // the code of the room that every line is about, or null
} Log;

// As JSON: {"event":…, the members in `fields`, "level":…, "time":…, "message":…}. `fields` may be
// null; otherwise it holds values written with keys and no braces, and is freed here.
__attribute__((format(printf, 5, 6))) void
log_event(const Log *log, LogLevel level, const char *event, Json *fields, const char *format, ...);

#define log_info(log, ...) log_event(log, LOG_INFO, "info", NULL, __VA_ARGS__)
#define log_warning(log, ...) log_event(log, LOG_WARNING, "warning", NULL, __VA_ARGS__)
#define log_error(log, ...) log_event(log, LOG_ERROR, "error", NULL, __VA_ARGS__)
