// The limits of docs/limits.md on searches for room to give way, each met and passed.

#include "unit/memory_cap.h"
#include "unit/walker/layout.h"
#include "world/walker/walker_state.h"

// The road fills the world's width, from its west end up to that x. Returns the spots tried.
static uint32_t leave_road(Rig *rig, float end_x, Refuge *refuge)
{
    RefugeSearch *search = &walkers_of(rig->world)->search;
    search->nodes = 0;
    *refuge = refuge_find_off_road(rig->world, rig_slot(rig, "walker"),
                                   (Edge){{0, 250}, {end_x, 250}, 1000});
    return search->nodes;
}

static void a_search_tries_3000_spots(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [30000, 500]}\n"
                       "actors: [{name: walker, at: [100, 250], route: {}}]",
                       NULL);
    rig_run(&rig, 4);
    // The spots grow in step with the road, so two short ones give the length for any number.
    Refuge refuge;
    const float first = (float)leave_road(&rig, 1000, &refuge);
    const float spots_a_cm = ((float)leave_road(&rig, 5000, &refuge) - first) / 4000;
    const float near_x = 1000 + (2900 - first) / spots_a_cm;
    const float far_x = 1000 + (3100 - first) / spots_a_cm;

    assert_in_range(leave_road(&rig, near_x, &refuge), 2800, 2999);
    assert_int_equal(refuge.result, REFUGE_FOUND);
    assert_near(refuge.spot.x, near_x + 1100, 100);
    assert_int_equal(leave_road(&rig, far_x, &refuge), 3000);
    assert_int_equal(refuge.result, REFUGE_GAVE_UP);
    rig_close(&rig);
}

// In each of the first `standing` corridors, one stands in the way of another who has just come in.
// In the rest there is only the second. The corridors are a whole number of the search's cells
// apart, so that every search costs the same.
static Rig open_corridors(uint32_t count, uint32_t standing)
{
    Layout layout = layout_begin(9000, 700 * (float)(count + 1));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t y = 700 * (i + 1) + 10;
        layout_add(&layout,
                   "name: p%u, at: [8000, %u], control_point: {}}\n"
                   "- {at: [1100, %u], route: {points: [p%u]}}\n"
                   "- {at: [0, %u], obstacle: {shape: fence, points: [[5000, 70], [1000, 70], "
                   "[1000, -70], [5000, -70]]}%s",
                   i, y, y, i, y,
                   i < standing ? arena_format(&layout.arena, "}\n- {at: [2000, %u], route: {}", y)
                                : "");
    }
    return layout_open(&layout);
}

// Returns how many have been sent aside.
static uint32_t run_until_searches(Rig *rig)
{
    const Walkers *walkers = walkers_of(rig->world);
    while (walkers->search.nodes == 0) {
        assert_true(rig->view->tick < TICKS_PER_SECOND);
        rig_run(rig, 1);
    }
    return walkers->diversions.count;
}

static void no_search_starts_after_3000_spots_and_4_for_each_at_a_passage(void **state)
{
    (void)state;
    Rig rig = open_corridors(1, 1);
    assert_int_equal(run_until_searches(&rig), 1);
    const uint32_t spots_each = walkers_of(rig.world)->search.nodes;
    assert_in_range(spots_each, 50, 300); // so that a spot more for each of 300 walkers shows
    rig_close(&rig);

    for (uint32_t count = 40; count <= 300; count += 260) {
        const uint32_t most = (3000 + 4 * count + spots_each - 1) / spots_each;
        for (uint32_t standing = most; standing <= most + 1; standing++) {
            rig = open_corridors(count, standing);
            assert_int_equal(run_until_searches(&rig), most);
            rig_run(&rig, 4); // to the next round
            assert_int_equal(walkers_of(rig.world)->diversions.count, standing);
            rig_close(&rig);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_tries_3000_spots),
        cmocka_unit_test(no_search_starts_after_3000_spots_and_4_for_each_at_a_passage),
    };
    cap_memory(64);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
