// Runs the seeded storms. DROVER_SEED=N runs that one alone.

#include "unit/net/storm.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_are_right_in_every_tick_on_perfect_links),
        cmocka_unit_test(replicas_come_right_on_any_network),
        cmocka_unit_test(the_storm_fails_with_the_resend_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
