// When a world steps ahead, on machines where that makes its stages seem longer.

#include "room/overlap.h"

#include "unit/testing.h"

// The load is one thing without the overlap, and another with it. Returns the ticks with it.
static uint32_t run(Overlap *overlap, double plain_load, double overlapped_load, uint32_t seconds)
{
    uint32_t ticks_on = 0;
    for (uint32_t i = 0; i < seconds * TICKS_PER_SECOND; i++) {
        overlap_weigh(overlap, overlap->is_on ? overlapped_load : plain_load);
        ticks_on += overlap->is_on;
    }
    return ticks_on;
}

static void it_ends_after_a_busy_moment_though_it_makes_the_load_seem_high(void **state)
{
    (void)state;
    Overlap overlap = {0};
    assert_int_equal(run(&overlap, 0.55, 0.9, 60), 0);
    assert_true(run(&overlap, 1.5, 1.9, 1) > 0);
    run(&overlap, 0.55, 0.9, 4);
    assert_int_equal(run(&overlap, 0.55, 0.9, 60), 0);
}

static void a_room_that_needs_it_tries_without_ever_more_seldom(void **state)
{
    (void)state;
    Overlap overlap = {0};
    run(&overlap, 0.8, 0.9, 600);
    assert_true(run(&overlap, 0.8, 0.9, 3600) > 0.995 * 3600 * TICKS_PER_SECOND);
}

static void a_room_that_would_run_late_without_it_never_tries(void **state)
{
    (void)state;
    Overlap overlap = {0};
    run(&overlap, 1.2, 1.2, 1);
    assert_int_equal(run(&overlap, 1.2, 1.2, 600), 600 * TICKS_PER_SECOND);
}

static void one_long_stall_does_not_begin_it(void **state)
{
    (void)state;
    Overlap overlap = {.load = 0.5};
    overlap_weigh(&overlap, 1000);
    assert_false(overlap.is_on);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_ends_after_a_busy_moment_though_it_makes_the_load_seem_high),
        cmocka_unit_test(a_room_that_needs_it_tries_without_ever_more_seldom),
        cmocka_unit_test(a_room_that_would_run_late_without_it_never_tries),
        cmocka_unit_test(one_long_stall_does_not_begin_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
