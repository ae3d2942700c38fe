#include "os/flags.h"

#include "os/flags_value.h"
#include "unit/testing.h"

static void assert_refused(Flag flag, const char *text, const char *cause)
{
    Error error;
    assert_false(flag_set(&flag, text, &error));
    assert_contains(error.message, cause);
}

static void value_of_the_wrong_form_is_refused_and_never_guessed(void **state)
{
    (void)state;
    double number;
    Vec2 point;
    bool on;
    assert_refused((Flag){.number = &number}, "1,5", "must be a number");
    assert_refused((Flag){.number = &number}, "0x10", "must be a number");
    assert_refused((Flag){.number = &number}, "5%", "must be a number");
    assert_refused((Flag){.point = &point}, "3000", "must be a point");
    assert_refused((Flag){.point = &point}, "1,2,3", "must be a point");
    assert_refused((Flag){.point = &point}, "1e10,0", "must be a point");
    assert_refused((Flag){.on = &on}, "maybe", "must be true or false");
}

static void word_after_two_dashes_is_the_argument_whatever_it_looks_like(void **state)
{
    (void)state;
    const char *argument = NULL;
    CommandLine line = {.program = "test", .argument = &argument};
    int status;
    assert_true(flags_parse(&line, 3, (char *[]){"test", "--", "--help", NULL}, &status));
    assert_string_equal(argument, "--help");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(value_of_the_wrong_form_is_refused_and_never_guessed),
        cmocka_unit_test(word_after_two_dashes_is_the_argument_whatever_it_looks_like),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
