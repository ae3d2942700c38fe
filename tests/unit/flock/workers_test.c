// Labels: threads

#include "unit/testing.h"

#include <stdatomic.h>

#include <uv.h>

#include "common/workers.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_runs_exactly_once),
        cmocka_unit_test(sleeping_threads_wake_and_the_caller_waits_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
