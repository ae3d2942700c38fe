// Standard error is shared with other processes, so it cannot be made non-blocking. But a pipe that
// polls as writable takes PIPE_BUF bytes at once. While the reader keeps up, a line is thus written
// by the call that logs it, and a crash loses none.

#include "host/log_backlog.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include "common/memory.h"

enum {
    MOST_WAITING_BYTES = 1 << 20,
    CLOSING_PATIENCE_MS = 1000,
};

typedef struct Backlog {
    pthread_mutex_t lock;
    Bytes waiting;
    uint64_t lost_lines; // once there are any, all are lost until the reader has caught up
} Backlog;

// Whole lines where they fit, so that another writer's cannot land inside one.
static size_t next_piece_size(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = size > PIPE_BUF ? memrchr(bytes, '\n', PIPE_BUF) : NULL;
    return end ? (size_t)(end + 1 - bytes) : size > PIPE_BUF ? PIPE_BUF : size;
}

static void write_waiting(Bytes *waiting, int patience_ms)
{
    uint32_t done = 0;
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    while (done < waiting->count && poll(&output, 1, patience_ms) > 0) {
        size_t size = next_piece_size(waiting->items + done, waiting->count - done);
        ssize_t written = write(STDERR_FILENO, waiting->items + done, size);
        if (written < 0 && (errno == EAGAIN || errno == EINTR)) {
            break;
        }
        // After any other failure there is nobody to keep the lines for.
        done = written > 0 ? done + (uint32_t)written : waiting->count;
    }
    ARRAY_SHIFT(waiting, done);
}

static void take_line(void *context, const Bytes *line)
{
    Backlog *backlog = context;
    pthread_mutex_lock(&backlog->lock);
    if (backlog->lost_lines > 0 || backlog->waiting.count + line->count > MOST_WAITING_BYTES) {
        backlog->lost_lines++;
    } else {
        bytes_append(&backlog->waiting, line->items, line->count);
        write_waiting(&backlog->waiting, 0);
    }
    pthread_mutex_unlock(&backlog->lock);
}

static void flush(const Log *log, int patience_ms)
{
    Backlog *backlog = log->context;
    pthread_mutex_lock(&backlog->lock);
    write_waiting(&backlog->waiting, patience_ms);
    uint64_t lost_lines = backlog->waiting.count == 0 ? backlog->lost_lines : 0;
    backlog->lost_lines -= lost_lines;
    pthread_mutex_unlock(&backlog->lock);
    if (lost_lines > 0) {
        log_warning(log, "%llu lines of the log were lost, since nothing was reading it",
                    (unsigned long long)lost_lines);
    }
}

Log log_backlog_open(const Log *like)
{
    Backlog *backlog = MEMORY_NEW(Backlog);
    pthread_mutex_init(&backlog->lock, NULL);
    return (Log){like->program, like->format, take_line, backlog};
}

void log_backlog_flush(const Log *log)
{
    flush(log, 0);
}

void log_backlog_close(Log *log)
{
    Backlog *backlog = log->context;
    flush(log, CLOSING_PATIENCE_MS);
    pthread_mutex_destroy(&backlog->lock);
    ARRAY_FREE(&backlog->waiting);
    free(backlog);
    *log = (Log){.program = log->program, .format = log->format};
}
