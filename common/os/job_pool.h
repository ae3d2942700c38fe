// A few threads that take jobs in the order given. A thread is started only when a job would
// otherwise wait, so a pool that is never used has none.

#pragma once

#include <stdint.h>

typedef struct JobPool JobPool;

// The caller's memory. The pool does not touch it once `work` has been called.
typedef struct Job {
    void (*work)(void *context);
    void *context;
    struct Job *next;
} Job;

JobPool *job_pool_create(uint32_t most_threads);
// Does the jobs that are left first. Null is fine.
void job_pool_destroy(JobPool *pool);

// From any thread. If no thread can be had at all, the job is done on the spot.
void job_pool_add(JobPool *pool, Job *job);
// The same for a list that is linked by `next`. Added one by one, each short job would wake a
// thread that is asleep again before the next comes.
void job_pool_add_all(JobPool *pool, Job *first);
// If jobs are waiting for those that are running, lets one more run until one of those has ended.
void job_pool_widen(JobPool *pool, uint32_t most_extra_threads);
