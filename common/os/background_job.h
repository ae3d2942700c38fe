// One job at a time, off the caller's thread, so that a tick never waits for it.

#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// Zeroed, it is idle. It must stay where it is while a job runs.
typedef struct BackgroundJob {
    void (*work)(void *context);
    void *context;
    pthread_t thread;
    bool has_thread;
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
