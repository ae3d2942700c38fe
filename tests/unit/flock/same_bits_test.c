// Labels: threads

#include "unit/testing.h"

#include "crowd/sample.h"
#include "unit/flock/builds.h"

static void pinned_hash_holds_at_every_width(void **state)
{
    (void)state;
    for (uint32_t build = 0; kernel_build(build); build++) {
        assert_int_equal(sample_hash(PINNED_BODIES, PINNED_TICKS, kernel_build(build), NULL),
                         PINNED_HASH);
    }
}

static void pinned_hash_holds_on_several_threads(void **state)
{
    (void)state;
    for (uint32_t threads = 2; threads <= 5; threads += 3) {
        Workers *workers = workers_create(threads);
        assert_int_equal(
            sample_hash(PINNED_BODIES, PINNED_TICKS, kernel_for(simd_choose()), workers),
            PINNED_HASH);
        workers_destroy(workers);
    }
}

static void widest_available_build_is_chosen(void **state)
{
    (void)state;
    Simd chosen = simd_choose();
    assert_true(simd_is_available(chosen));
    for (Simd wider = chosen + 1; wider < SIMD_COUNT; wider++) {
        assert_false(simd_is_available(wider));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pinned_hash_holds_at_every_width),
        cmocka_unit_test(pinned_hash_holds_on_several_threads),
        cmocka_unit_test(widest_available_build_is_chosen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
