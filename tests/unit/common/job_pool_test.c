// Labels: threads

#include "unit/testing.h"

#include <semaphore.h>
#include <time.h>

#include "os/clock.h"
#include "os/job_pool.h"

// It runs until it is let go.
typedef struct Chore {
    Job job;
    sem_t begun, may_end;
} Chore;

static void work(void *context)
{
    Chore *chore = context;
    sem_post(&chore->begun);
    sem_wait(&chore->may_end);
}

// A slow machine can only make this miss a fault, and never find a false one.
static void expect_waiting(Chore *chore)
{
    nanosleep(&(struct timespec){.tv_nsec = 50 * NS_PER_MS}, NULL);
    assert_int_equal(sem_trywait(&chore->begun), -1);
}

static void a_pool_is_wider_only_while_a_job_is_in_the_way(void **state)
{
    (void)state;
    JobPool *pool = job_pool_create(1);
    Chore chores[4];
    for (Chore *chore = chores; chore < chores + 4; chore++) {
        chore->job = (Job){.work = work, .context = chore};
        sem_init(&chore->begun, 0, 0);
        sem_init(&chore->may_end, 0, 0);
        job_pool_add(pool, &chore->job);
    }
    sem_wait(&chores[0].begun);
    expect_waiting(&chores[1]);

    job_pool_widen(pool, 1);
    sem_wait(&chores[1].begun);
    sem_post(&chores[1].may_end);
    sem_wait(&chores[2].begun);
    job_pool_widen(pool, 1);
    expect_waiting(&chores[3]);

    sem_post(&chores[0].may_end);
    expect_waiting(&chores[3]);
    sem_post(&chores[2].may_end);
    sem_wait(&chores[3].begun);
    sem_post(&chores[3].may_end);
    job_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_is_wider_only_while_a_job_is_in_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
