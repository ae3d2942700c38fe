// While the reader keeps up, the call that logs a line waits a moment for it to be written, so that
// a crash loses none.

#include "host/log_backlog.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/spool.h"

enum {
    MOST_WAITING_BYTES = 1 << 20,
    LINE_PATIENCE_MS = 1,
    CLOSING_PATIENCE_MS = 1000,
};

typedef struct Backlog {
    pthread_mutex_t lock;
    Spool *spool;
    uint64_t lost_lines; // once there are any, all are lost until the reader has caught up
} Backlog;

static Spool *open_standard_error(void)
{
    return spool_create(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1),
                        MOST_WAITING_BYTES);
}

static void take_line(void *context, const Bytes *line)
{
    Backlog *backlog = context;
    pthread_mutex_lock(&backlog->lock);
    // A disk that was full may have room by now.
    if (spool_failure(backlog->spool) != 0) {
        spool_close(backlog->spool);
        backlog->spool = open_standard_error();
    }
    bool keeps_up = spool_is_empty(backlog->spool);
    if (backlog->lost_lines > 0 || !spool_add(backlog->spool, line->items, line->count)) {
        backlog->lost_lines++;
    } else if (keeps_up) {
        spool_drain(backlog->spool, LINE_PATIENCE_MS);
    }
    pthread_mutex_unlock(&backlog->lock);
}

Log log_backlog_open(const Log *like)
{
    Backlog *backlog = MEMORY_NEW(Backlog);
    pthread_mutex_init(&backlog->lock, NULL);
    backlog->spool = open_standard_error();
    return (Log){like->program, like->format, take_line, .context = backlog};
}

void log_backlog_flush(const Log *log)
{
    Backlog *backlog = log->context;
    pthread_mutex_lock(&backlog->lock);
    uint64_t lost_lines = spool_is_empty(backlog->spool) ? backlog->lost_lines : 0;
    backlog->lost_lines -= lost_lines;
    pthread_mutex_unlock(&backlog->lock);
    if (lost_lines > 0) {
        log_warning(log, "%llu lines of the log were lost, since nothing was reading it",
                    (unsigned long long)lost_lines);
    }
}

void log_backlog_close(Log *log)
{
    Backlog *backlog = log->context;
    if (spool_drain(backlog->spool, CLOSING_PATIENCE_MS)) {
        log_backlog_flush(log);
        spool_drain(backlog->spool, CLOSING_PATIENCE_MS);
    }
    spool_close(backlog->spool);
    pthread_mutex_destroy(&backlog->lock);
    free(backlog);
    *log = (Log){.program = log->program, .format = log->format};
}
