#include "os/log.h"

#include <stdarg.h>

#include "base/character.h"
#include "os/clock.h"

const char *const LOG_FORMAT_NAMES[] = {[LOG_TEXT] = "text", [LOG_JSON] = "json", NULL};

static const char *const LEVEL_NAMES[] = {
    [LOG_INFO] = "info", [LOG_WARNING] = "warning", [LOG_ERROR] = "error"};

static void write_line(const Log *log, const Bytes *line)
{
    if (log->take_line) {
        log->take_line(log->context, line);
    } else {
        fwrite(line->items, 1, line->count, stderr);
    }
}

static void write_text(const Log *log, LogLevel level, const char *message)
{
    Bytes line = {0};
    if (level != LOG_INFO && log->program) {
        char prefix[128];
        snprintf(prefix, sizeof prefix, "%s: %s: ", log->program, LEVEL_NAMES[level]);
        characters_append_shown(&line, prefix);
    }
    if (log->room) {
        characters_append_shown(&line, "[");
        characters_append_shown(&line, log->room);
        characters_append_shown(&line, "] ");
    }
    characters_append_shown(&line, message);
    bytes_append(&line, "\n", 1);
    write_line(log, &line);
    ARRAY_FREE(&line);
}

static void add_time(Json *line)
{
    uint64_t now_ns = clock_read_ns(CLOCK_REALTIME);
    time_t seconds = (time_t)(now_ns / NS_PER_SECOND);
    struct tm parts;
    char text[48];
    size_t size = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    snprintf(text + size, sizeof text - size, ".%03uZ",
             (unsigned)(now_ns % NS_PER_SECOND / NS_PER_MS));
    json_text(line, "time", text);
}

static void write_json(const Log *log, LogLevel level, const char *event, const Json *fields,
                       const char *message)
{
    Json line = {0};
    json_begin_object(&line, NULL);
    json_text(&line, "event", event);
    if (fields && fields->bytes.count > 0) {
        bytes_append(&line.bytes, ",", 1);
        bytes_append(&line.bytes, fields->bytes.items, fields->bytes.count);
    }
    if (log->room) {
        json_text(&line, "room", log->room);
    }
    json_text(&line, "level", LEVEL_NAMES[level]);
    add_time(&line);
    json_text(&line, "message", message);
    json_end_object(&line);
    json_end_line(&line);
    write_line(log, &line.bytes);
    json_free(&line);
}

void log_event(const Log *log, LogLevel level, const char *event, Json *fields, const char *format,
               ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    if (log->format == LOG_JSON) {
        write_json(log, level, event, fields, message);
    } else {
        write_text(log, level, message);
    }
    if (fields) {
        json_free(fields);
    }
}
