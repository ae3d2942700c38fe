// The heap that each client of libdrover has.

#include "heap.h"
#include "unit/testing.h"

static void the_limit_counts_all_blocks_and_a_refusal_loses_none(void **state)
{
    (void)state;
    Heap heap = {0};
    void *large = heap_resize(&heap, NULL, 1, HEAP_LIMIT_BYTES / 16);
    char *small = heap_resize(&heap, NULL, 1, 1);
    assert_true(large && small);
    *small = 'x';
    size_t bytes = heap.bytes;
    assert_null(heap_resize(&heap, small, 15, HEAP_LIMIT_BYTES / 16));
    assert_null(heap_resize(&heap, small, SIZE_MAX / 2 + 1, 2));
    assert_int_equal(heap.bytes, bytes);
    assert_int_equal(*small, 'x');
    heap_free(large);
    heap_free(small);
    assert_true(heap.bytes == 0 && !heap.first);
}

// The heap starts as if it had all but 1 KiB of that. A block's header takes under 64 bytes.
static void a_heap_holds_1_gib(void **state)
{
    (void)state;
    Heap heap = {.bytes = (1 << 30) - 1024};
    assert_null(heap_resize(&heap, NULL, 1, 1024));
    assert_non_null(heap_resize(&heap, NULL, 1, 1024 - 64));
    heap_clear(&heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limit_counts_all_blocks_and_a_refusal_loses_none),
        cmocka_unit_test(a_heap_holds_1_gib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
