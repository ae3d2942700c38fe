// Standard output and error are shared with other processes, so they cannot be made non-blocking.
// A thread does the waiting instead. It writes whole lines, PIPE_BUF bytes at most, which a pipe
// takes entirely or not at all: so no other writer lands inside a line, and the last one is whole.

#include "os/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/memory.h"
#include "os/clock.h"

struct Spool {
    int descriptor;
    char *fifo_path; // if the thread is to open the descriptor
    size_t most_bytes;
    atomic_int failure;
    bool has_thread;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t added, drained;
    Bytes writing, queued; // the first stays where it is until all of it is written
    uint32_t written;      // of `writing`
    uint64_t progress_ns;  // when the reader last took something
    bool is_blocked;       // the thread is in a call that may never return
    bool is_closed;
};

int descriptor_write(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            // Whoever started us left the pipe non-blocking.
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static size_t count_waiting(const Spool *spool)
{
    return spool->failure ? 0 : spool->writing.count - spool->written + (size_t)spool->queued.count;
}

static int destroy(Spool *spool)
{
    int failure = spool->failure;
    if (spool->descriptor >= 0 && close(spool->descriptor) != 0 && failure == 0) {
        failure = errno;
    }
    pthread_mutex_destroy(&spool->lock);
    pthread_cond_destroy(&spool->added);
    pthread_cond_destroy(&spool->drained);
    ARRAY_FREE(&spool->writing);
    ARRAY_FREE(&spool->queued);
    free(spool->fifo_path);
    free(spool);
    return failure;
}

// Called with the lock held, which it lets go of while it waits for the reader.
static void write_piece(Spool *spool)
{
    if (spool->written == spool->writing.count) {
        Bytes spare = spool->writing;
        spool->writing = spool->queued;
        spool->queued = spare;
        spool->queued.count = spool->written = 0;
    }
    const uint8_t *bytes = spool->writing.items + spool->written;
    size_t size = spool->writing.count - spool->written;
    if (size > PIPE_BUF) {
        const uint8_t *end = memrchr(bytes, '\n', PIPE_BUF);
        size = end ? (size_t)(end + 1 - bytes) : PIPE_BUF;
    }
    spool->is_blocked = true;
    pthread_mutex_unlock(&spool->lock);
    int failure = descriptor_write(spool->descriptor, bytes, size);
    pthread_mutex_lock(&spool->lock);
    spool->failure = failure;
    spool->written += (uint32_t)size;
    spool->progress_ns = clock_now_ns();
}

static void *write_until_closed(void *context)
{
    Spool *spool = context;
    if (spool->fifo_path) {
        spool->descriptor = open(spool->fifo_path, O_WRONLY | O_CLOEXEC);
        spool->failure = spool->descriptor < 0 ? errno : 0;
    }
    pthread_mutex_lock(&spool->lock);
    while (!spool->is_closed) {
        if (count_waiting(spool) > 0) {
            write_piece(spool);
        } else {
            spool->is_blocked = false;
            pthread_cond_signal(&spool->drained);
            pthread_cond_wait(&spool->added, &spool->lock);
        }
    }
    bool is_abandoned = spool->is_blocked;
    pthread_mutex_unlock(&spool->lock);
    if (is_abandoned) {
        destroy(spool);
    }
    return NULL;
}

static Spool *create(int descriptor, const char *fifo_path, size_t most_bytes)
{
    Spool *spool = MEMORY_NEW(Spool);
    spool->descriptor = descriptor;
    spool->fifo_path = fifo_path ? memory_copy_text(fifo_path) : NULL;
    spool->most_bytes = most_bytes;
    spool->is_blocked = fifo_path != NULL;
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->added, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&spool->drained, &monotonic);
    pthread_condattr_destroy(&monotonic);
    if (most_bytes > 0) {
        // A signal must find the thread that waits for it, whichever was started first.
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        spool->has_thread = pthread_create(&spool->thread, NULL, write_until_closed, spool) == 0;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    return spool;
}

Spool *spool_create(int descriptor, size_t most_bytes)
{
    struct stat facts;
    bool has_reader = fstat(descriptor, &facts) == 0 && !S_ISREG(facts.st_mode);
    return create(descriptor, NULL, has_reader ? most_bytes : 0);
}

Spool *spool_create_for_fifo(const char *path, size_t most_bytes)
{
    assert(most_bytes > 0);
    return create(-1, path, most_bytes);
}

int spool_close(Spool *spool)
{
    if (!spool->has_thread) {
        return destroy(spool);
    }
    pthread_mutex_lock(&spool->lock);
    pthread_t thread = spool->thread;
    bool is_blocked = spool->is_blocked;
    int failure = spool->failure;
    spool->is_closed = true;
    pthread_cond_signal(&spool->added);
    pthread_mutex_unlock(&spool->lock);
    if (is_blocked) {
        pthread_detach(thread); // it frees the spool, if its call ever returns
        return failure;
    }
    pthread_join(thread, NULL);
    return destroy(spool);
}

bool spool_add(Spool *spool, const void *bytes, size_t size)
{
    if (spool->failure != 0 || size == 0) {
        return true;
    }
    if (!spool->has_thread) {
        spool->failure = descriptor_write(spool->descriptor, bytes, size);
        return true;
    }
    pthread_mutex_lock(&spool->lock);
    bool has_room = count_waiting(spool) < spool->most_bytes;
    if (has_room) {
        bytes_append(&spool->queued, bytes, size);
        pthread_cond_signal(&spool->added);
    }
    pthread_mutex_unlock(&spool->lock);
    return has_room;
}

bool spool_drain(Spool *spool, uint32_t patience_ms)
{
    pthread_mutex_lock(&spool->lock);
    spool->progress_ns = clock_now_ns();
    uint64_t until_ns;
    while (count_waiting(spool) > 0 &&
           (until_ns = spool->progress_ns + patience_ms * NS_PER_MS) > clock_now_ns()) {
        struct timespec until = {(time_t)(until_ns / NS_PER_SECOND),
                                 (long)(until_ns % NS_PER_SECOND)};
        pthread_cond_timedwait(&spool->drained, &spool->lock, &until);
    }
    bool is_empty = count_waiting(spool) == 0;
    pthread_mutex_unlock(&spool->lock);
    return is_empty;
}

bool spool_is_empty(Spool *spool)
{
    return spool_drain(spool, 0);
}

uint64_t spool_count_waiting_lines(Spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    uint64_t lines = 0;
    for (uint32_t i = spool->written; i < spool->writing.count; i++) {
        lines += spool->writing.items[i] == '\n';
    }
    for (uint32_t i = 0; i < spool->queued.count; i++) {
        lines += spool->queued.items[i] == '\n';
    }
    pthread_mutex_unlock(&spool->lock);
    return lines;
}

int spool_failure(const Spool *spool)
{
    return spool->failure;
}
