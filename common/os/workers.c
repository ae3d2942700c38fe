// Each thread has the same share of every run's jobs, so from phase to phase and tick to tick it
// finds their memory in its own cache. When it has done those it takes from the others' shares. A
// run ends when its jobs are done, not when every thread has shown up: a thread that is slow to
// wake costs only the help that it did not give.
//
// A thread with nothing to do sleeps at once, and never spins: its core has other work waiting.

#include "os/workers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "base/memory.h"
#include "os/clock.h"

typedef struct Worker {
    _Alignas(CACHE_LINE_BYTES) atomic_uint unclaimed; // of its share
    Workers *pool;
    uint32_t index;
    uv_thread_t thread;
} Worker;

struct Workers {
    // The present run. Read only by a thread that holds one of its jobs.
    WorkerJob *job;
    void *context;
    uint32_t job_count;

    atomic_uint unfinished;
    atomic_bool is_taken, stopping, spares_a_core;
    _Atomic uint64_t parallel_ns;

    uv_mutex_t mutex;
    uv_cond_t work_arrived, work_finished;
    uint32_t count, wanted_count;
    Worker threads[]; // the first stands for the caller
};

static bool has_unclaimed(Workers *workers)
{
    for (uint32_t i = 0; i < workers->wanted_count; i++) {
        if (atomic_load(&workers->threads[i].unclaimed) > 0) {
            return true;
        }
    }
    return false;
}

static bool is_needed(const Worker *worker)
{
    Workers *workers = worker->pool;
    bool sits_out = worker->index == 1 && atomic_load(&workers->spares_a_core);
    return (!sits_out && has_unclaimed(workers)) || atomic_load(&workers->stopping);
}

static void wait_until_needed(const Worker *worker)
{
    Workers *workers = worker->pool;
    uv_mutex_lock(&workers->mutex);
    while (!is_needed(worker)) {
        uv_cond_wait(&workers->work_arrived, &workers->mutex);
    }
    uv_mutex_unlock(&workers->mutex);
}

static void wait_until_finished(Workers *workers)
{
    uv_mutex_lock(&workers->mutex);
    while (atomic_load(&workers->unfinished) > 0) {
        uv_cond_wait(&workers->work_finished, &workers->mutex);
    }
    uv_mutex_unlock(&workers->mutex);
}

// Passing through the mutex means that no waiter is between its last look and its sleep.
static void wake(Workers *workers, uv_cond_t *signal)
{
    uv_mutex_lock(&workers->mutex);
    uv_mutex_unlock(&workers->mutex);
    uv_cond_broadcast(signal);
}

static void count_as_parallel(Workers *workers, uint64_t began_ns)
{
    atomic_fetch_add(&workers->parallel_ns, clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns);
}

// The first job of a thread's share, which is also the end of the share before it.
static uint32_t share_start(const Workers *workers, uint32_t share)
{
    return (uint32_t)(((uint64_t)workers->job_count * share + workers->count - 1) / workers->count);
}

// Returns how many it did.
static uint32_t take_share(Workers *workers, uint32_t share, uint32_t thread)
{
    atomic_uint *unclaimed = &workers->threads[share].unclaimed;
    uint32_t done = 0;
    for (unsigned left = atomic_load(unclaimed); left > 0;) {
        if (atomic_compare_exchange_weak(unclaimed, &left, left - 1)) {
            workers->job(workers->context, share_start(workers, share + 1) - left, thread);
            done++;
            left = atomic_load(unclaimed);
        }
    }
    return done;
}

static void take_jobs(Workers *workers, uint32_t thread)
{
    uint64_t began_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    uint32_t done = 0;
    for (uint32_t i = 0; i < workers->wanted_count; i++) {
        done += take_share(workers, (thread + i) % workers->wanted_count, thread);
    }
    if (done > 0 && atomic_fetch_sub(&workers->unfinished, done) == done && thread != 0) {
        wake(workers, &workers->work_finished);
    }
    count_as_parallel(workers, began_ns);
}

static void serve(void *argument)
{
    const Worker *worker = argument;
    while (!atomic_load(&worker->pool->stopping)) {
        wait_until_needed(worker);
        take_jobs(worker->pool, worker->index);
    }
}

Workers *workers_create(uint32_t thread_count)
{
    if (thread_count <= 1) {
        return NULL;
    }
    size_t bytes = sizeof(Workers) + thread_count * sizeof(Worker);
    Workers *workers = memory_aligned(1, bytes);
    memset(workers, 0, bytes);
    workers->wanted_count = thread_count;
    if (uv_mutex_init(&workers->mutex) || uv_cond_init(&workers->work_arrived) ||
        uv_cond_init(&workers->work_finished)) {
        abort();
    }
    // If the system refuses a thread, those that it gave do the same work.
    for (workers->count = 1; workers->count < thread_count; workers->count++) {
        Worker *worker = &workers->threads[workers->count];
        worker->pool = workers;
        worker->index = workers->count;
        if (uv_thread_create(&worker->thread, serve, worker) != 0) {
            break;
        }
    }
    return workers;
}

void workers_destroy(Workers *workers)
{
    if (!workers) {
        return;
    }
    atomic_store(&workers->stopping, true);
    wake(workers, &workers->work_arrived);
    for (uint32_t i = 1; i < workers->count; i++) {
        uv_thread_join(&workers->threads[i].thread);
    }
    uv_cond_destroy(&workers->work_finished);
    uv_cond_destroy(&workers->work_arrived);
    uv_mutex_destroy(&workers->mutex);
    free(workers);
}

uint32_t workers_count(const Workers *workers)
{
    return workers ? workers->count : 1;
}

uint64_t workers_parallel_ns(const Workers *workers)
{
    return workers ? atomic_load(&workers->parallel_ns) : 0;
}

void workers_spare_a_core(Workers *workers, bool spares)
{
    if (workers && atomic_exchange(&workers->spares_a_core, spares) && !spares) {
        wake(workers, &workers->work_arrived);
    }
}

static void run_alone(uint32_t job_count, WorkerJob *job, void *context)
{
    for (uint32_t i = 0; i < job_count; i++) {
        job(context, i, 0);
    }
}

void workers_run(Workers *workers, uint32_t job_count, WorkerJob *job, void *context)
{
    if (!workers || job_count <= 1) {
        run_alone(job_count, job, context);
        return;
    }
    if (atomic_exchange(&workers->is_taken, true)) {
        uint64_t began_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
        run_alone(job_count, job, context);
        count_as_parallel(workers, began_ns);
        return;
    }
    workers->job = job;
    workers->context = context;
    workers->job_count = job_count;
    atomic_store(&workers->unfinished, job_count);
    for (uint32_t i = 0; i < workers->count; i++) {
        atomic_store(&workers->threads[i].unclaimed,
                     share_start(workers, i + 1) - share_start(workers, i));
    }
    wake(workers, &workers->work_arrived);

    take_jobs(workers, 0);
    wait_until_finished(workers);
    atomic_store(&workers->is_taken, false);
}
