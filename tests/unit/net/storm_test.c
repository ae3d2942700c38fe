// Runs the seeded storms. DROVER_SEED=N runs that one alone. With the arguments FIRST and COUNT, it
// runs that many histories of two clients each, for "./dev stress histories".

#include "unit/net/storm.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "unit/testing.h"

static StormTotals run_seeds(StormOptions options, uint64_t count)
{
    const char *sanitizer = getenv("DROVER_SANITIZE");
    const char *chosen = getenv("DROVER_SEED");
    uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 1;
    count = chosen ? 1 : sanitizer && sanitizer[0] ? count / 10 : count;
    StormTotals totals = {0};
    for (options.seed = first; options.seed < first + count; options.seed++) {
        Error error;
        if (!storm_run(options, &totals, &error)) {
            fail_msg("%s", error.message);
        }
    }
    return totals;
}

static void replicas_come_right_on_any_network(void **state)
{
    (void)state;
    StormTotals totals = run_seeds((StormOptions){0}, 120);
    assert_true(totals.spawns > 100 && totals.despawns > 100 && totals.changes > 100);
    assert_true(totals.calls > 10 && totals.frames_lost > 100 && totals.tampered > 100);
}

static void replicas_are_right_in_every_tick_on_perfect_links(void **state)
{
    (void)state;
    StormTotals totals = run_seeds((StormOptions){.perfect_links = true}, 40);
    assert_true(totals.spawns > 100);
    assert_int_equal(totals.frames_lost, 0);
}

static void the_storm_fails_with_the_resend_off(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 5; seed++) {
        Error error;
        assert_false(
            storm_run((StormOptions){.seed = seed, .no_resend = true}, &(StormTotals){0}, &error));
        assert_contains(error.message, "seed ");
    }
}

static int sweep(uint64_t first, uint64_t count)
{
    StormTotals totals = {0};
    uint64_t failed = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        Error error;
        if (!storm_run((StormOptions){.seed = seed, .client_count = 2}, &totals, &error)) {
            printf("%s\n", error.message);
            failed++;
        }
    }
    printf("seeds %" PRIu64 " to %" PRIu64 ": %" PRIu64 " failed, with %" PRIu64 " frames lost\n",
           first, first + count - 1, failed, totals.frames_lost);
    return failed > 0;
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        return sweep(strtoull(argv[1], NULL, 10), strtoull(argv[2], NULL, 10));
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_are_right_in_every_tick_on_perfect_links),
        cmocka_unit_test(replicas_come_right_on_any_network),
        cmocka_unit_test(the_storm_fails_with_the_resend_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
