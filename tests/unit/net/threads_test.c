// Labels: threads

#include "unit/net/storm.h"
#include "unit/testing.h"

static StormTotals run_on(Workers *workers)
{
    StormTotals totals = {0};
    Error error;
    if (!storm_run((StormOptions){.seed = 1, .client_count = 48, .workers = workers}, &totals,
                   &error)) {
        fail_msg("%s", error.message);
    }
    return totals;
}

static void several_threads_send_the_same_as_one(void **state)
{
    (void)state;
    Workers *workers = workers_create(3);
    StormTotals with_three = run_on(workers);
    workers_destroy(workers);
    StormTotals with_one = run_on(NULL);
    assert_memory_equal(&with_three, &with_one, sizeof with_one);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(several_threads_send_the_same_as_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
