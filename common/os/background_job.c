// Without a pool each job gets a new thread. That costs little beside a job worth sending away, and
// an owner who has nothing to do holds no thread.

#include "os/background_job.h"

#include <assert.h>

static void *run_job(void *context)
{
    BackgroundJob *job = context;
    job->work(job->context);
    job->is_running = false;
    return NULL;
}

static void run_in_pool(void *context)
{
    run_job(context);
    sem_post(&((BackgroundJob *)context)->finished);
}

void background_job_start(BackgroundJob *job, void (*work)(void *context), void *context)
{
    assert(!job->is_started && !job->is_running);
    job->work = work;
    job->context = context;
    job->is_running = job->is_started = true;
    if (job->pool) {
        sem_init(&job->finished, 0, 0);
        job->queued = (Job){.work = run_in_pool, .context = job};
        job_pool_add(job->pool, &job->queued);
    } else if (pthread_create(&job->thread, NULL, run_job, job) != 0) {
        job->is_started = false;
        run_job(job);
    }
}

void background_job_wait(BackgroundJob *job)
{
    if (job->is_started && job->pool) {
        while (sem_wait(&job->finished) != 0) { // a signal came
        }
        sem_destroy(&job->finished);
    } else if (job->is_started) {
        pthread_join(job->thread, NULL);
    }
    job->is_started = false;
}
