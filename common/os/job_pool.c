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
    uint32_t waiting_jobs, idle_threads;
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

// Null once the pool is stopping, and has no more.
static Job *wait_for_job(JobPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->idle_threads++;
    while (!pool->first && !pool->is_stopping) {
        pthread_cond_wait(&pool->job_arrived, &pool->lock);
    }
    pool->idle_threads--;
    Job *job = pool->first;
    if (job) {
        pool->first = job->next;
        pool->waiting_jobs--;
    }
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *serve(void *pool)
{
    for (Job *job; (job = wait_for_job(pool));) {
        job->work(job->context);
    }
    return NULL;
}

static void start_thread(JobPool *pool)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, pool) == 0) {
        ARRAY_PUSH(&pool->threads, thread);
    }
}

void job_pool_widen(JobPool *pool, uint32_t most_threads)
{
    pthread_mutex_lock(&pool->lock);
    if (pool->waiting_jobs > pool->idle_threads && pool->threads.count < most_threads) {
        start_thread(pool);
    }
    pthread_mutex_unlock(&pool->lock);
}

void job_pool_add(JobPool *pool, Job *job)
{
    pthread_mutex_lock(&pool->lock);
    if (pool->waiting_jobs >= pool->idle_threads && pool->threads.count < pool->most_threads) {
        start_thread(pool);
    }
    if (pool->threads.count == 0) {
        pthread_mutex_unlock(&pool->lock);
        job->work(job->context);
        return;
    }
    job->next = NULL;
    *(pool->first ? &pool->last->next : &pool->first) = job;
    pool->last = job;
    pool->waiting_jobs++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->job_arrived);
}
