// The JSON writer's numbers and text.

#include "base/json.h"

#include <math.h>

#include "base/random.h"
#include "unit/testing.h"

// The text so far, which it takes out of the writer. Good until the next value is written.
static const char *take(Json *json)
{
    bytes_append(&json->bytes, "", 1);
    json->bytes.count = 0;
    json->needs_comma = false;
    return (const char *)json->bytes.items;
}

static void fixed_numbers_keep_their_decimals_and_lose_a_useless_sign(void **state)
{
    (void)state;
    Json json = {0};
    const double values[] = {0, -0.004, -0.05, 9.999, 1e6, 1e18, NAN, -INFINITY};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        json_fixed(&json, NULL, values[i], 2);
    }
    assert_string_equal(take(&json),
                        "0.00,0.00,-0.05,10.00,1000000.00,1000000000000000000.00,null,null");
    json_free(&json);
}

static void whole_numbers_are_exact_to_their_limits(void **state)
{
    (void)state;
    Json json = {0};
    json_unsigned(&json, "a", UINT64_MAX);
    json_unsigned(&json, "b", 0);
    assert_string_equal(take(&json), "\"a\":18446744073709551615,\"b\":0");
    json_free(&json);
}

static void exact_numbers_read_back_the_same_with_at_least_two_decimals(void **state)
{
    (void)state;
    Json json = {0};
    Random random = random_stream(1, 0);
    for (int i = 0; i < 20000; i++) {
        double digits = (double)(int64_t)random_next(&random);
        double value = i % 4 == 0   ? ldexp(digits, (int)random_below(&random, 2000) - 1100)
                       : i % 4 == 1 ? ldexp(digits, -(int)random_below(&random, 90))
                                    : trunc(ldexp(digits, -(int)random_below(&random, 64))) / 100;
        json_exact(&json, NULL, value);
        const char *text = take(&json);
        assert_true(strtod(text, NULL) == value);
        assert_true(strspn(text + strcspn(text, ".") + 1, "0123456789") >= 2);
    }
    json_free(&json);
}

static void text_is_escaped_and_mended(void **state)
{
    (void)state;
    Json json = {0};
    json_text(&json, "k\"", "\\\n\x1b Zo\xc3\xab \xff \xc2\x9b \xe2\x82");
    assert_string_equal(take(&json), "\"k\\\"\":\"\\\\\\n\\u001b Zo\xc3\xab \\ufffd \\u009b "
                                     "\\ufffd\\ufffd\"");
    json_free(&json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_numbers_keep_their_decimals_and_lose_a_useless_sign),
        cmocka_unit_test(whole_numbers_are_exact_to_their_limits),
        cmocka_unit_test(exact_numbers_read_back_the_same_with_at_least_two_decimals),
        cmocka_unit_test(text_is_escaped_and_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
