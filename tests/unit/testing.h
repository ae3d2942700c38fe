// cmocka, with the headers that it needs before it and the assertions that it lacks.

#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The exit status by which a test program says that it was skipped.
enum {
    TEST_SKIPPED = 77
};

#define assert_near(actual, expected, tolerance)                                                   \
    testing_assert_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)
#define assert_contains(text, part) testing_assert_contains((text), (part), __FILE__, __LINE__)

void testing_assert_near(double actual, double expected, double tolerance, const char *what,
                         const char *file, int line);
void testing_assert_contains(const char *text, const char *part, const char *file, int line);

// The static analyser cannot tell that a failed assertion leaves the test.
#ifdef __clang_analyzer__
#include <stdlib.h>
#undef assert_true
#undef assert_non_null
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#define fail() abort()
#endif
