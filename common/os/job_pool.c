#include "os/job_pool.h"

#include <assert.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/memory.h"

struct JobPool {
    pthread_mutex_t lock;
    pthread_cond_t job_arrived;
    Job *first, *last;
    uint32_t waiting_jobs, running_jobs;
    uint32_t extra_threads; // that may work beyond the usual number
    uint64_t widenings;
    bool is_stopping;
    uint32_t most_threads;
    ARRAY(pthread_t) threads;
};

JobPool *job_pool_create(uint32_t most_threads)
{
    assert(most_threads > 0);
    JobPool *pool = MEMORY_NEW(JobPool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_arrived, NULL);
    pool->most_threads = most_threads;
    return pool;
}

void job_pool_destroy(JobPool *pool)
{
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->is_stopping = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->job_arrived);
    for (uint32_t i = 0; i < pool->threads.count; i++) {
        pthread_join(pool->threads.items[i], NULL);
    }
    ARRAY_FREE(&pool->threads);
    pthread_cond_destroy(&pool->job_arrived);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static bool may_begin_a_job(const JobPool *pool)
{
    return pool->first &&
           (pool->is_stopping || pool->running_jobs < pool->most_threads + pool->extra_threads);
}

// Called with the lock, which it gives up for the length of the work.
static void do_first_job(JobPool *pool)
{
    Job *job = pool->first;
    pool->first = job->next;
    pool->waiting_jobs--;
    pool->running_jobs++;
    uint64_t widenings = pool->widenings;
    pthread_mutex_unlock(&pool->lock);
    job->work(job->context);
    pthread_mutex_lock(&pool->lock);
    pool->running_jobs--;
    bool was_in_the_way = widenings != pool->widenings;
    pool->extra_threads -= was_in_the_way && pool->extra_threads > 0;
}

static void *serve(void *context)
{
    JobPool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (pool->first || !pool->is_stopping) {
        if (may_begin_a_job(pool)) {
            do_first_job(pool);
        } else {
            pthread_cond_wait(&pool->job_arrived, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start_thread(JobPool *pool)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, pool) == 0) {
        ARRAY_PUSH(&pool->threads, thread);
    }
}

void job_pool_widen(JobPool *pool, uint32_t most_extra_threads)
{
    pthread_mutex_lock(&pool->lock);
    if (pool->first && !may_begin_a_job(pool) && pool->extra_threads < most_extra_threads) {
        pool->extra_threads++;
        pool->widenings++;
        if (pool->threads.count < pool->most_threads + pool->extra_threads) {
            start_thread(pool);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->job_arrived);
}

// With the lock.
static void append(JobPool *pool, Job *job)
{
    if (pool->waiting_jobs + pool->running_jobs >= pool->threads.count &&
        pool->threads.count < pool->most_threads) {
        start_thread(pool);
    }
    job->next = NULL;
    *(pool->first ? &pool->last->next : &pool->first) = job;
    pool->last = job;
    pool->waiting_jobs++;
}

void job_pool_add_all(JobPool *pool, Job *first)
{
    uint32_t count = 0;
    pthread_mutex_lock(&pool->lock);
    for (Job *job = first, *next; job; job = next, count++) {
        next = job->next;
        append(pool, job);
    }
    while (pool->threads.count == 0 && pool->first) {
        do_first_job(pool);
    }
    uint32_t useful = pool->most_threads + pool->extra_threads;
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < count && i < useful; i++) {
        pthread_cond_signal(&pool->job_arrived);
    }
}

void job_pool_add(JobPool *pool, Job *job)
{
    job->next = NULL;
    job_pool_add_all(pool, job);
}
