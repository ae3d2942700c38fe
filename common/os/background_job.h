// One job at a time, off the caller's thread, so that a tick never waits for it.

#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "os/job_pool.h"

// Zeroed, it is idle. It must stay where it is while a job runs.
typedef struct BackgroundJob {
    JobPool *pool; // its owner may set this, where there are too many owners for a thread each
    void (*work)(void *context);
    void *context;
    pthread_t thread;
    Job queued;
    sem_t finished;  // in a pool
    bool is_started; // and not yet waited for
    atomic_bool is_running;
} BackgroundJob;

// Only after background_job_wait(). If no thread can be had, the job is done on the spot.
void background_job_start(BackgroundJob *job, void (*work)(void *context), void *context);
// Returns once the job, if any, is done. What it used is then the caller's again.
void background_job_wait(BackgroundJob *job);

static inline bool background_job_is_running(const BackgroundJob *job)
{
    return job->is_running;
}
