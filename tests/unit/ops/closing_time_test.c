#include "ops/agones/closing_time.h"

#include <signal.h>

#include "unit/testing.h"

static const Log LOG = {.program = "test"};

static void only_an_allocated_server_closes_for_having_stood_empty(void **state)
{
    (void)state;
    ClosingTime closing = {.log = &LOG};
    const Attendance ready = {0};
    const Attendance empty = {.is_allocated = true};
    const Attendance in_use = {.is_allocated = true, .is_in_use = true};
    assert_false(closing_time_has_come(&closing, ready, 1000));
    assert_false(closing_time_has_come(&closing, empty, 1029));
    assert_false(closing_time_has_come(&closing, in_use, 2000));
    assert_false(closing_time_has_come(&closing, empty, 2029));
    assert_true(closing_time_has_come(&closing, empty, 2030));
}

static void sigterm_waits_for_a_round_but_not_for_ever(void **state)
{
    (void)state;
    ClosingTime closing = {.log = &LOG};
    Attendance playing = {.is_in_use = true, .is_in_round = true, .signal = SIGTERM};
    assert_false(closing_time_has_come(&closing, playing, 1000));
    assert_false(closing_time_has_come(&closing, playing, 1310));
    assert_true(closing_time_has_come(&closing, playing, 1311));
}

static void sigint_waits_for_nothing(void **state)
{
    (void)state;
    Attendance playing = {.is_in_use = true, .is_in_round = true, .signal = SIGINT};
    assert_true(closing_time_has_come(&(ClosingTime){.log = &LOG}, playing, 1000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_allocated_server_closes_for_having_stood_empty),
        cmocka_unit_test(sigterm_waits_for_a_round_but_not_for_ever),
        cmocka_unit_test(sigint_waits_for_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
