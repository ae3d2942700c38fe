#include "lobby/scheduler.h"

#include <assert.h>
#include <pthread.h>

#include "base/memory.h"
#include "os/clock.h"

enum {
    // A room's first long tick is in the quick lane, and keeps one of its threads from the others.
    SPARE_THREADS = 2,
    MOST_SPARE_THREADS = 32,
};

typedef struct Held {
    Job *first, *last;
    uint32_t count;
} Held;

struct Scheduler {
    bool is_holding;
    Held held[LANE_COUNT];
    JobPool *pools[LANE_COUNT];
    uint32_t uncollected[LANE_COUNT];
    bool has_moved[LANE_COUNT];    // a task has been collected since the last check
    uint64_t moved_ns[LANE_COUNT]; // the process's processor time, at the last check that found so
    void (*wake)(void *context);
    void *context;

    pthread_mutex_t lock; // for the rest
    uint32_t unfinished[LANE_COUNT];
    Tasks finished;
};

Scheduler *scheduler_create(uint32_t cores, void (*wake)(void *context), void *context)
{
    Scheduler *scheduler = MEMORY_NEW(Scheduler);
    *scheduler = (Scheduler){.pools = {[LANE_QUICK] = job_pool_create(cores + SPARE_THREADS),
                                       [LANE_SLOW] = job_pool_create(cores > 2 ? cores : 2),
                                       [LANE_CHORES] = job_pool_create(1 + SPARE_THREADS)},
                             .wake = wake,
                             .context = context};
    for (Lane lane = LANE_OVER_1; lane < LANE_COUNT; lane++) {
        scheduler->pools[lane] = job_pool_create(cores > 1 ? cores - 1 : 1);
    }
    pthread_mutex_init(&scheduler->lock, NULL);
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler)
{
    for (Lane lane = 0; lane < LANE_COUNT; lane++) {
        assert(scheduler->uncollected[lane] == 0);
        job_pool_destroy(scheduler->pools[lane]);
    }
    pthread_mutex_destroy(&scheduler->lock);
    ARRAY_FREE(&scheduler->finished);
    free(scheduler);
}

// The waking is under the lock, so that none comes after the last task has been collected.
static void run_task(void *context)
{
    Task *task = context;
    Scheduler *scheduler = task->scheduler;
    uint64_t began_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID);
    task->work(task->context);
    task->processor_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - began_ns;

    pthread_mutex_lock(&scheduler->lock);
    ARRAY_PUSH(&scheduler->finished, task);
    if (--scheduler->unfinished[task->lane] == 0 || task->lane != LANE_QUICK) {
        scheduler->wake(scheduler->context);
    }
    pthread_mutex_unlock(&scheduler->lock);
}

void scheduler_hold(Scheduler *scheduler)
{
    scheduler->is_holding = true;
}

void scheduler_release(Scheduler *scheduler)
{
    scheduler->is_holding = false;
    for (Lane lane = 0; lane < LANE_COUNT; lane++) {
        Held held = scheduler->held[lane];
        scheduler->held[lane] = (Held){0};
        if (held.count > 0) {
            pthread_mutex_lock(&scheduler->lock);
            scheduler->unfinished[lane] += held.count;
            pthread_mutex_unlock(&scheduler->lock);
            job_pool_add_all(scheduler->pools[lane], held.first);
        }
    }
}

void scheduler_add(Scheduler *scheduler, Task *task)
{
    task->scheduler = scheduler;
    task->job = (Job){.work = run_task, .context = task};
    scheduler->uncollected[task->lane]++;
    Held *held = &scheduler->held[task->lane];
    *(held->count++ > 0 ? &held->last->next : &held->first) = &task->job;
    held->last = &task->job;
    if (!scheduler->is_holding) {
        scheduler_release(scheduler);
    }
}

void scheduler_collect(Scheduler *scheduler, Tasks *finished)
{
    Tasks emptied = *finished;
    emptied.count = 0;
    pthread_mutex_lock(&scheduler->lock);
    *finished = scheduler->finished;
    scheduler->finished = emptied;
    pthread_mutex_unlock(&scheduler->lock);
    for (uint32_t i = 0; i < finished->count; i++) {
        scheduler->uncollected[finished->items[i]->lane]--;
        scheduler->has_moved[finished->items[i]->lane] = true;
    }
}

uint32_t scheduler_count(const Scheduler *scheduler, Lane lane)
{
    return scheduler->uncollected[lane];
}

uint32_t scheduler_count_all(const Scheduler *scheduler)
{
    uint32_t count = 0;
    for (Lane lane = 0; lane < LANE_COUNT; lane++) {
        count += scheduler->uncollected[lane];
    }
    return count;
}

// By the processor's time, since more threads are no help to a server that is not being let run.
void scheduler_unblock(Scheduler *scheduler)
{
    uint64_t now_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    for (Lane lane = 0; lane < LANE_OVER_1; lane++) {
        if (scheduler->has_moved[lane] || scheduler->uncollected[lane] == 0) {
            scheduler->moved_ns[lane] = now_ns;
        } else if (now_ns > scheduler->moved_ns[lane] + ns_from_ticks(1)) {
            scheduler->moved_ns[lane] = now_ns;
            job_pool_widen(scheduler->pools[lane], MOST_SPARE_THREADS);
        }
        scheduler->has_moved[lane] = false;
    }
}
