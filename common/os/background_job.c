// Each job gets a new thread. That costs little beside a job worth sending away, and an owner who
// has nothing to do holds no thread.

#include "os/background_job.h"

#include <assert.h>

static void *run_job(void *context)
{
    BackgroundJob *job = context;
    job->work(job->context);
    job->is_running = false;
    return NULL;
}

void background_job_start(BackgroundJob *job, void (*work)(void *context), void *context)
{
    assert(!job->has_thread && !job->is_running);
    job->work = work;
    job->context = context;
    job->is_running = true;
    job->has_thread = pthread_create(&job->thread, NULL, run_job, job) == 0;
    if (!job->has_thread) {
        run_job(job);
    }
}

void background_job_wait(BackgroundJob *job)
{
    if (job->has_thread) {
        pthread_join(job->thread, NULL);
        job->has_thread = false;
    }
}
