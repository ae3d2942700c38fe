// Labels: threads

#include "unit/testing.h"

#include <stdatomic.h>

#include <uv.h>

#include "os/workers.h"

enum {
    MOST_JOBS = 40,
    MOST_THREADS = 4,
};

// Plain counters, so that ThreadSanitizer objects if a run's edges do not order them.
typedef struct Tally {
    uint32_t by_job[MOST_JOBS], by_thread[MOST_THREADS];
} Tally;

static void count_job(void *context, uint32_t job, uint32_t thread)
{
    Tally *tally = context;
    tally->by_job[job]++;
    tally->by_thread[thread]++;
}

static void every_job_runs_exactly_once(void **state)
{
    (void)state;
    for (uint32_t threads = 1; threads <= MOST_THREADS; threads++) {
        Workers *workers = workers_create(threads);
        assert_int_equal(workers_count(workers), threads);
        for (uint32_t run = 0; run < 2000; run++) {
            Tally tally = {0};
            uint32_t job_count = run % MOST_JOBS, done = 0;
            workers_run(workers, job_count, count_job, &tally);
            for (uint32_t job = 0; job < MOST_JOBS; job++) {
                assert_int_equal(tally.by_job[job], job < job_count);
            }
            for (uint32_t thread = 0; thread < threads; thread++) {
                done += tally.by_thread[thread];
            }
            assert_int_equal(done, job_count);
        }
        workers_destroy(workers);
    }
}

typedef struct Meeting {
    uv_barrier_t barrier;
    atomic_uint finished;
} Meeting;

// Can end only if every thread holds a job. All but the caller then linger, so that it must sleep.
static void meet(void *context, uint32_t job, uint32_t thread)
{
    (void)job;
    Meeting *meeting = context;
    uv_barrier_wait(&meeting->barrier);
    uv_sleep(thread == 0 ? 0 : 2);
    meeting->finished++;
}

static void sleeping_threads_wake_and_the_caller_waits_for_them(void **state)
{
    (void)state;
    Workers *workers = workers_create(MOST_THREADS);
    Meeting meeting = {0};
    assert_int_equal(uv_barrier_init(&meeting.barrier, MOST_THREADS), 0);
    for (uint32_t run = 1; run <= 5; run++) {
        uv_sleep(2);
        workers_run(workers, MOST_THREADS, meet, &meeting);
        assert_int_equal(meeting.finished, run * MOST_THREADS);
    }
    uv_barrier_destroy(&meeting.barrier);
    workers_destroy(workers);
}

typedef struct Recall {
    Workers *workers;
    atomic_bool is_recalled, came_early;
    uv_barrier_t barrier;
} Recall;

// Of two jobs, the first can end only once the other thread has taken the second.
static void recall_and_meet(void *context, uint32_t job, uint32_t thread)
{
    (void)job;
    Recall *recall = context;
    if (thread == 0) {
        uv_sleep(20);
        recall->is_recalled = true;
        workers_spare_a_core(recall->workers, false);
    } else {
        recall->came_early = !recall->is_recalled;
    }
    uv_barrier_wait(&recall->barrier);
}

static void a_spared_thread_keeps_out_and_joins_the_run_when_it_is_let(void **state)
{
    (void)state;
    Recall recall = {.workers = workers_create(2)};
    assert_int_equal(uv_barrier_init(&recall.barrier, 2), 0);
    workers_spare_a_core(recall.workers, true);
    workers_run(recall.workers, 2, recall_and_meet, &recall);
    assert_false(recall.came_early);
    uv_barrier_destroy(&recall.barrier);
    workers_destroy(recall.workers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_exactly_once),
        cmocka_unit_test(sleeping_threads_wake_and_the_caller_waits_for_them),
        cmocka_unit_test(a_spared_thread_keeps_out_and_joins_the_run_when_it_is_let),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
