// One job at a time, off the caller's thread, so that a tick never waits for a disk.

#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

// Zeroed, it is idle. It must stay where it is while a job runs.
typedef struct Errand {
    void (*job)(void *context);
    void *context;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_running;
} Errand;

// Only after errand_wait(). If no thread can be had, the job is done on the spot.
void errand_start(Errand *errand, void (*job)(void *context), void *context);
// Returns once the job, if any, is done. What it used is then the caller's again.
void errand_wait(Errand *errand);

static inline bool errand_is_running(const Errand *errand)
{
    return errand->is_running;
}
