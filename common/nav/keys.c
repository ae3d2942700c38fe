// A merge sort with no branch that depends on the keys.

#include "nav/keys.h"

#include <string.h>

static void order(uint64_t *a, uint64_t *b)
{
    uint64_t low = *a < *b ? *a : *b, high = *a < *b ? *b : *a;
    *a = low;
    *b = high;
}

// Works from both ends at once. With runs of one length, neither end can overrun.
static void merge_equal_runs(const uint64_t *from, size_t run, uint64_t *to)
{
    size_t left = 0, right = run, left_end = run, right_end = 2 * run;
    for (size_t i = 0; i < run; i++) {
        uint64_t a = from[left], b = from[right];
        to[i] = a <= b ? a : b;
        left += a <= b;
        right += a > b;
        uint64_t c = from[left_end - 1], d = from[right_end - 1];
        to[2 * run - 1 - i] = c > d ? c : d;
        left_end -= c > d;
        right_end -= c <= d;
    }
}

static void merge_runs(const uint64_t *from, size_t middle, size_t end, uint64_t *to)
{
    size_t left = 0, right = middle;
    while (left < middle && right < end) {
        uint64_t a = from[left], b = from[right];
        *to++ = a <= b ? a : b;
        left += a <= b;
        right += a > b;
    }
    size_t rest = left < middle ? left : right, rest_end = left < middle ? middle : end;
    memcpy(to, from + rest, (rest_end - rest) * sizeof *to);
}

void nav_sort_keys(SortKeys *keys)
{
    size_t count = ((size_t)keys->count + 3) / 4 * 4;
    ARRAY_RESERVE(keys, 2 * count);
    uint64_t *from = keys->items, *to = from + count;
    for (size_t i = keys->count; i < count; i++) {
        from[i] = UINT64_MAX;
    }
    for (uint64_t *four = from; four < from + count; four += 4) {
        order(four, four + 1);
        order(four + 2, four + 3);
        order(four, four + 2);
        order(four + 1, four + 3);
        order(four + 1, four + 2);
    }
    for (size_t run = 4; run < count; run *= 2) {
        size_t at = 0;
        for (; at + 2 * run <= count; at += 2 * run) {
            merge_equal_runs(from + at, run, to + at);
        }
        merge_runs(from + at, count - at < run ? count - at : run, count - at, to + at);
        uint64_t *merged = to;
        to = from;
        from = merged;
    }
    if (from != keys->items) {
        memcpy(keys->items, from, keys->count * sizeof *from);
    }
}
