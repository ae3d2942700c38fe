// Lines gather in one buffer and are written whole, so a trace that is cut short ends on a line.

#include "os/trace.h"

#include <errno.h>
#include <inttypes.h>

#include "base/memory.h"

enum {
    FLUSH_BYTES = 64 << 10
};

// A run of lines.
typedef struct Span {
    uint64_t lines;
    Tick first_tick, last_tick;
} Span;

struct Trace {
    Output output;
    Spool *spool;
    Json lines;
    Span gathered;
    Span gap; // once lines are dropped, all are until the reader has caught up
};

Trace *trace_open(const Output *output, Error *error)
{
    assert(output->kind == OUTPUT_TRACE);
    Spool *spool = output_open_spool(output, error);
    if (!spool) {
        return NULL;
    }
    Trace *trace = MEMORY_NEW(Trace);
    *trace = (Trace){.output = *output, .spool = spool};
    return trace;
}

static void finish_writing(Trace *trace)
{
    if (spool_drain(trace->spool, OUTPUT_PATIENCE_MS)) {
        trace_flush(trace);
        if (spool_drain(trace->spool, OUTPUT_PATIENCE_MS)) {
            return;
        }
    }
    uint64_t lost =
        spool_count_waiting_lines(trace->spool) + trace->gap.lines + trace->gathered.lines;
    Json fields = {0};
    json_unsigned(&fields, "lines", lost);
    log_event(trace->output.log, LOG_WARNING, "trace_lost", &fields,
              "the last %" PRIu64 " lines of the trace were lost, since nothing was reading it",
              lost);
}

bool trace_close(Trace *trace, Error *error)
{
    if (!trace) {
        return true;
    }
    finish_writing(trace);
    int failure = spool_close(trace->spool);
    const char *path = trace->output.path;
    bool complete = failure == 0 || failure == EPIPE ||
                    error_set(error, "cannot write the trace to %s: %s",
                              strcmp(path, "-") == 0 ? "standard output" : path, strerror(failure));
    json_free(&trace->lines);
    free(trace);
    return complete;
}

static void span_extend(Span *span, Span more)
{
    *span = (Span){span->lines + more.lines, span->lines > 0 ? span->first_tick : more.first_tick,
                   more.last_tick};
}

static void begin_line(Json *line, Tick tick, const char *event)
{
    json_begin_object(line, NULL);
    json_unsigned(line, "tick", tick);
    json_text(line, "event", event);
}

Json *trace_begin_line(Trace *trace, Tick tick, const char *event, ActorId id)
{
    Json *line = &trace->lines;
    span_extend(&trace->gathered, (Span){1, tick, tick});
    begin_line(line, tick, event);
    if (id != NO_ACTOR) {
        json_unsigned(line, "id", id);
    }
    return line;
}

void trace_add_state(Json *line, const char *kind, Motion motion, float heading)
{
    json_text(line, "kind", kind);
    json_fixed(line, "x", motion.position.x, 2);
    json_fixed(line, "y", motion.position.y, 2);
    json_fixed(line, "vx", motion.velocity.x, 2);
    json_fixed(line, "vy", motion.velocity.y, 2);
    json_fixed(line, "heading", heading, 2);
}

void trace_end_line(Trace *trace)
{
    json_end_object(&trace->lines);
    json_end_line(&trace->lines);
    if (trace->lines.bytes.count >= FLUSH_BYTES) {
        trace_flush(trace);
    }
}

static void end_gap(Trace *trace)
{
    Span gap = trace->gap;
    trace->gap = (Span){0};
    Json line = {0};
    begin_line(&line, gap.last_tick, "gap");
    json_unsigned(&line, "from_tick", gap.first_tick);
    json_unsigned(&line, "lines", gap.lines);
    json_end_object(&line);
    json_end_line(&line);
    spool_add(trace->spool, line.bytes.items, line.bytes.count);
    json_free(&line);

    Json fields = {0};
    json_unsigned(&fields, "lines", gap.lines);
    log_event(trace->output.log, LOG_WARNING, "trace_lost", &fields,
              "%" PRIu64 " lines of the trace, from tick %" PRIu64 " to %" PRIu64
              ", were lost while its reader was behind",
              gap.lines, gap.first_tick, gap.last_tick);
}

void trace_flush(Trace *trace)
{
    if (trace->gap.lines > 0 && spool_is_empty(trace->spool)) {
        end_gap(trace);
    }
    Bytes *bytes = &trace->lines.bytes;
    if (trace->gap.lines == 0 && !spool_add(trace->spool, bytes->items, bytes->count)) {
        trace->gap = trace->gathered;
        log_event(trace->output.log, LOG_WARNING, "trace_stalled", NULL,
                  "the trace's reader is %d MiB behind, so lines are lost until it catches up",
                  OUTPUT_BACKLOG_BYTES >> 20);
    } else if (trace->gap.lines > 0 && trace->gathered.lines > 0) {
        span_extend(&trace->gap, trace->gathered);
    }
    bytes->count = 0;
    trace->gathered = (Span){0};
}

bool trace_is_broken(const Trace *trace)
{
    return spool_failure(trace->spool) != 0;
}
