// The tick's deadlines, against a clock that the test turns by hand.

#include "host/cadence.h"

#include "unit/testing.h"

static void a_year_of_ticks_ends_on_the_second(void **state)
{
    (void)state;
    const uint64_t seconds = 365 * 24 * 3600;
    Cadence cadence = {.start_ns = 7, .ticks = seconds * TICKS_PER_SECOND - 1};
    assert_int_equal(cadence_due_ns(&cadence), 7 + seconds * NS_PER_SECOND);
}

static void ticks_that_start_late_do_not_move_later_deadlines(void **state)
{
    (void)state;
    Cadence cadence = {0};
    for (int tick = 1; tick < 3000; tick++) {
        assert_false(cadence_advance(&cadence, cadence_due_ns(&cadence) + 20 * NS_PER_MS));
    }
    assert_int_equal(cadence_due_ns(&cadence), 100 * NS_PER_SECOND);
}

// The ticks, each taking no time, that run back to back after a pause.
static int ticks_after_pause(uint64_t pause_ns)
{
    Cadence cadence = {0};
    uint64_t now_ns = cadence_due_ns(&cadence) + pause_ns;
    int ticks = 0;
    for (; cadence_due_ns(&cadence) <= now_ns; ticks++) {
        cadence_advance(&cadence, now_ns);
    }
    return ticks;
}

static void a_short_pause_is_made_up_for(void **state)
{
    (void)state;
    assert_int_equal(ticks_after_pause(210 * NS_PER_MS), 1 + 6);
}

static void a_suspend_is_written_off(void **state)
{
    (void)state;
    assert_int_equal(ticks_after_pause(3600 * NS_PER_SECOND), 2);
}

static void overload_leaves_no_growing_debt(void **state)
{
    (void)state;
    Cadence cadence = {0};
    uint64_t now_ns = cadence_due_ns(&cadence);
    for (int tick = 0; tick < 1000; tick++) {
        now_ns += 50 * NS_PER_MS;
        assert_true(cadence_advance(&cadence, now_ns));
        assert_true(now_ns - cadence_due_ns(&cadence) <= CADENCE_MOST_BEHIND_NS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_year_of_ticks_ends_on_the_second),
        cmocka_unit_test(ticks_that_start_late_do_not_move_later_deadlines),
        cmocka_unit_test(a_short_pause_is_made_up_for),
        cmocka_unit_test(a_suspend_is_written_off),
        cmocka_unit_test(overload_leaves_no_growing_debt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
