// Lines gather in one buffer and are written whole, so a trace that is cut short ends on a line.

#include "common/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "common/memory.h"

enum {
    FLUSH_BYTES = 64 << 10
};

struct Trace {
    const char *path; // null for standard output
    int file;
    int failure; // the first errno
    Json lines;
};

Trace *trace_open(const char *path, Error *error)
{
    bool is_output = strcmp(path, "-") == 0;
    int file =
        is_output ? STDOUT_FILENO : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        error_set(error, "cannot write the trace to %s: %s", path, strerror(errno));
        return NULL;
    }
    Trace *trace = MEMORY_NEW(Trace);
    *trace = (Trace){.path = is_output ? NULL : path, .file = file};
    return trace;
}

bool trace_close(Trace *trace, Error *error)
{
    if (!trace) {
        return true;
    }
    trace_flush(trace);
    if (trace->path && close(trace->file) != 0 && trace->failure == 0) {
        trace->failure = errno;
    }
    bool complete =
        trace->failure == 0 || trace->failure == EPIPE ||
        error_set(error, "cannot write the trace to %s: %s",
                  trace->path ? trace->path : "standard output", strerror(trace->failure));
    json_free(&trace->lines);
    free(trace);
    return complete;
}

Json *trace_begin_line(Trace *trace, Tick tick, const char *event, ActorId id)
{
    Json *line = &trace->lines;
    json_begin_object(line, NULL);
    json_unsigned(line, "tick", tick);
    json_text(line, "event", event);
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

void trace_flush(Trace *trace)
{
    Bytes *bytes = &trace->lines.bytes;
    for (size_t done = 0; done < bytes->count && trace->failure == 0;) {
        ssize_t written = write(trace->file, bytes->items + done, bytes->count - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            // Whoever started us left the pipe non-blocking.
            poll(&(struct pollfd){.fd = trace->file, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            trace->failure = errno;
        }
    }
    bytes->count = 0;
}

bool trace_is_broken(const Trace *trace)
{
    return trace->failure != 0;
}
