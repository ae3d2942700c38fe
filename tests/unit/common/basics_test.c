#include "unit/testing.h"

#include <string.h>

#include "base/arena.h"
#include "base/int_map.h"
#include "base/random.h"
#include "base/slot_map.h"
#include "base/text.h"
#include "geometry/trig.h"

static void trigonometry_agrees_with_the_c_library(void **state)
{
    (void)state;
    Random random = random_stream(1, 0);
    for (int i = 0; i < 20000; i++) {
        double x = random_between(&random, -50, 50);
        double y = random_between(&random, -50, 50);
        assert_near(trig_sin(x), sin(x), 1e-14);
        assert_near(trig_cos(x), cos(x), 1e-14);
        assert_near(trig_atan2(y, x), atan2(y, x), 1e-14);
    }
}

static void quarter_turns_are_exact(void **state)
{
    (void)state;
    assert_true(vec2_equal(trig_direction(90), (Vec2){0, 1}));
    assert_true(vec2_equal(trig_direction(-180), (Vec2){-1, 0}));
    assert_true(vec2_equal(trig_direction(630), (Vec2){0, -1}));
    assert_true(trig_heading((Vec2){-3, 0}) == 180);
    assert_true(trig_heading((Vec2){0, 0}) == 0);
}

static void map_equals_a_plain_array(void **state)
{
    (void)state;
    uint32_t twin[200];
    memset(twin, 0xFF, sizeof twin);
    IntMap map = {0};
    Random random = random_stream(2, 0);
    for (uint32_t i = 0; i < 50000; i++) {
        uint32_t key = random_below(&random, 200);
        assert_int_equal(int_map_get(&map, key), twin[key]);
        if (random_below(&random, 2)) {
            int_map_set(&map, key, twin[key] = i);
        } else {
            int_map_remove(&map, key);
            twin[key] = INT_MAP_ABSENT;
        }
    }
    int_map_free(&map);
}

static void slot_map_agrees_with_a_plain_array(void **state)
{
    (void)state;
    uint32_t twin[700];
    memset(twin, 0xFF, sizeof twin);
    uint32_t count = 0;
    SlotMap map = slot_map_create();
    Random random = random_stream(3, 0);
    for (uint32_t i = 0; i < 50000; i++) {
        uint32_t at = random_below(&random, COUNT_OF(twin));
        Slot slot = at * 2584; // a Fibonacci number, whose multiples the hash piles up
        assert_int_equal(slot_map_get(&map, slot), twin[at]);
        count -= twin[at] != SLOT_MAP_ABSENT;
        if (twin[at] == SLOT_MAP_ABSENT || random_below(&random, 2)) {
            slot_map_set(&map, slot, twin[at] = i);
            count++;
        } else {
            slot_map_remove(&map, slot);
            twin[at] = SLOT_MAP_ABSENT;
        }
        assert_int_equal(map.count, count);
    }
    slot_map_free(&map);
}

static void arena_in_a_buffer_goes_on_in_the_heap(void **state)
{
    (void)state;
    _Alignas(max_align_t) char buffer[256];
    Arena arena = arena_in_buffer(buffer, sizeof buffer);
    const char *first = arena_copy_text(&arena, "first");
    assert_in_range((uintptr_t)first, (uintptr_t)buffer, (uintptr_t)(buffer + sizeof buffer));
    memset(arena_allocate(&arena, 1, 1000), 1, 1000);
    assert_string_equal(first, "first");
    arena_free(&arena);
}

static void reset_arena_holds_as_much_again_in_one_block(void **state)
{
    (void)state;
    Arena arena = {0};
    for (int i = 0; i < 100; i++) {
        memset(arena_allocate(&arena, 1, 1024), 1, 1024);
    }
    arena_reset(&arena);
    const char *first = arena_allocate(&arena, 1, 1024);
    for (int i = 1; i < 100; i++) {
        const char *next = arena_allocate(&arena, 1, 1024);
        assert_ptr_equal(next, first + i * 1024);
        assert_int_equal(next[500], 0);
    }
    arena_free(&arena);
}

static void malformed_utf8_is_rejected(void **state)
{
    (void)state;
    const char *good = "a\xC3\xA9\xE2\x82\xAC\xF0\x9F\x90\x91";
    assert_true(text_is_utf8(good, strlen(good)));
    const char *bad[] = {"\x80", "\xC0\xAF", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        assert_false(text_is_utf8(bad[i], strlen(bad[i])));
    }
}

static void copy_never_splits_a_character(void **state)
{
    (void)state;
    char text[4];
    text_copy(text, sizeof text, "ab\xC3\xA9");
    assert_string_equal(text, "ab");
}

static void nearest_word_is_suggested(void **state)
{
    (void)state;
    Suggestion close = {.typed = "raduis"};
    Suggestion far = {.typed = "banana"};
    const char *words[] = {"radio", "radius", "heading"};
    for (size_t i = 0; i < 3; i++) {
        suggestion_offer(&close, words[i]);
        suggestion_offer(&far, words[i]);
    }
    assert_string_equal(close.best, "radius");
    assert_null(far.best);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(map_equals_a_plain_array),
        cmocka_unit_test(slot_map_agrees_with_a_plain_array),
        cmocka_unit_test(arena_in_a_buffer_goes_on_in_the_heap),
        cmocka_unit_test(reset_arena_holds_as_much_again_in_one_block),
        cmocka_unit_test(malformed_utf8_is_rejected),
        cmocka_unit_test(copy_never_splits_a_character),
        cmocka_unit_test(nearest_word_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
