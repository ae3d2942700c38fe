// Nothing locks: over generated layouts no two vehicles overlap, none stands for over a minute, and
// none goes on moving without getting anywhere.
//
// It runs one layout of each sort for five minutes. DROVER_LAYOUTS=200 runs that many for ten, from
// the seed in DROVER_LAYOUT. That alone runs the one layout, and prints its scene.
//
// Labels: long

#include <stdio.h>
#include <stdlib.h>

#include "unit/vehicle/layouts.h"
#include "unit/vehicle/watch.h"

static bool flows(uint64_t seed, uint32_t ticks, bool prints_scene)
{
    Arena arena = {0};
    Layout layout = layout_generate(&arena, seed);
    if (prints_scene) {
        fputs(layout.scene, stdout);
    }
    Rig rig = rig_open(layout.scene, NULL);
    Watch watch = watch_run(&rig, ticks);
    bool is_good = watch.overlaps == 0 && watch.longest_stand_s <= 60 && watch.longest_leg_s <= 240;
    print_message("%s %u (%s): %u overlaps, %u crashes, %u blocked, stood %.0f s, a leg took %.0f "
                  "s, %.0f cm/s\n",
                  is_good ? "layout" : "FAILED", (unsigned)seed, layout.sort, watch.overlaps,
                  watch.crashes, rig_count(&rig, EVENT_BLOCKED, NULL), watch.longest_stand_s,
                  watch.longest_leg_s, watch.mean_speed);
    rig_close(&rig);
    arena_free(&arena);
    return is_good;
}

static void generated_layouts_never_lock(void **state)
{
    (void)state;
    const char *one = getenv("DROVER_LAYOUT"), *many = getenv("DROVER_LAYOUTS");
    uint64_t first = one ? strtoull(one, NULL, 10) : 0;
    uint64_t count = many ? strtoull(many, NULL, 10) : one ? 1 : LAYOUT_SORTS;
    uint32_t failures = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        failures += !flows(seed, one || many ? TEN_MINUTES : TEN_MINUTES / 2, one && !many);
    }
    assert_int_equal(failures, 0);
}

// In this layout one waits beside the queue for an alley, and each that comes would take its turn.
static void one_that_waits_at_an_alley_is_not_passed_over_again_and_again(void **state)
{
    (void)state;
    assert_true(flows(59, TEN_MINUTES, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_layouts_never_lock),
        cmocka_unit_test(one_that_waits_at_an_alley_is_not_passed_over_again_and_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
