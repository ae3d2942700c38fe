// The tick's deadlines, against a clock that the test turns by hand.

#include "room/tick_clock.h"

#include "unit/testing.h"

static void a_year_of_ticks_ends_on_the_second(void **state)
{
    (void)state;
    const uint64_t seconds = 365 * 24 * 3600;
    TickClock clock = {.start_ns = 7, .ticks = seconds * TICKS_PER_SECOND - 1};
    assert_int_equal(tick_clock_due_ns(&clock), 7 + seconds * NS_PER_SECOND);
}

static void ticks_that_start_late_do_not_move_later_deadlines(void **state)
{
    (void)state;
    TickClock clock = {0};
    for (int tick = 1; tick < 3000; tick++) {
        assert_false(tick_clock_advance(&clock, tick_clock_due_ns(&clock) + 20 * NS_PER_MS));
    }
    assert_int_equal(tick_clock_due_ns(&clock), 100 * NS_PER_SECOND);
}

// The ticks, each taking no time, that run back to back after a pause.
static int ticks_after_pause(uint64_t pause_ns)
{
    TickClock clock = {0};
    uint64_t now_ns = tick_clock_due_ns(&clock) + pause_ns;
    int ticks = 0;
    for (; tick_clock_due_ns(&clock) <= now_ns; ticks++) {
        tick_clock_advance(&clock, now_ns);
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
    TickClock clock = {0};
    uint64_t now_ns = tick_clock_due_ns(&clock);
    for (int tick = 0; tick < 1000; tick++) {
        now_ns += 50 * NS_PER_MS;
        assert_true(tick_clock_advance(&clock, now_ns));
        assert_true(now_ns - tick_clock_due_ns(&clock) <= TICK_CLOCK_MOST_BEHIND_NS);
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
