// More bodies in one place than could stand there: what each sees of the rest, and how they part.
//
// Labels: threads

#include "unit/world/rig.h"

#include "base/memory.h"
#include "crowd/crowd.h"
#include "crowd/sample.h"

// Rows of bodies so far apart, as in a honeycomb, that start in a corner of one square.
static uint32_t count_seen(uint32_t per_side, float spacing_cm, float radius)
{
    const uint32_t count = per_side * per_side;
    GridEntry *entries = memory_zeroed(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / per_side;
        Vec2 place = {(float)(i % per_side) + (float)(row % 2) / 2, (float)row * sqrtf(0.75f)};
        entries[i] = (GridEntry){
            .motion.position = vec2_add_scaled((Vec2){1501, 1501}, place, spacing_cm), .id = i};
    }
    const Traits traits = {.radius = radius, .group = GROUP_NONE};
    const CrowdInput input = {
        .height_cm = 10000, .entries = entries, .entry_count = count, .traits = &traits};
    Crowd crowd = {0};
    crowd_steer(&crowd, &input, kernel_for(simd_choose()), NULL);
    uint32_t seen = crowd.seen->count;
    crowd_free(&crowd);
    free(entries);
    return seen;
}

static void bodies_packed_rim_to_rim_are_all_seen(void **state)
{
    (void)state;
    assert_int_equal(count_seen(60, 100, 50), 3600);
    assert_int_equal(count_seen(60, 60, 30), 3600);
    assert_int_equal(count_seen(60, 30, 15), 3600);
}

static void overfull_square_shows_a_fixed_number(void **state)
{
    (void)state;
    assert_int_equal(count_seen(11, 0, 50), 121);
    assert_int_equal(count_seen(12, 0, 50), 128);
    assert_int_equal(count_seen(12, 55, 50), 128);
    assert_int_equal(count_seen(70, 10, 500), 128);
    assert_int_equal(count_seen(70, 10, 25), 512);
    assert_int_equal(count_seen(70, 0, 1), 1024);
}

static void clump_is_steered_alike_on_several_threads(void **state)
{
    (void)state;
    Sample *sample = sample_create(3, 3000, 25);
    Workers *workers = workers_create(3);
    Crowd alone = {0}, shared = {0};
    crowd_steer(&alone, &sample->input, kernel_for(simd_choose()), NULL);
    crowd_steer(&shared, &sample->input, kernel_for(simd_choose()), workers);
    assert_in_range(alone.seen->count, 1, 2000);
    assert_memory_equal(shared.vx, alone.vx, alone.grid.count * sizeof(float));
    assert_memory_equal(shared.vy, alone.vy, alone.grid.count * sizeof(float));
    crowd_free(&alone);
    crowd_free(&shared);
    workers_destroy(workers);
    sample_destroy(sample);
}

static void clump_parts_until_no_two_overlap(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [30000, 30000]}\n"
                       "kinds: {ball: {flock: {}}}\n"
                       "actors: [{at: [15000, 15000], spawner: {kind: ball, count: 1000}}]\n",
                       NULL);
    rig_run(&rig, 10 * TICKS_PER_SECOND);
    const Motion *motions = rig.view->motions.items;
    assert_int_equal(rig.view->actors.count, 1001);
    for (Slot a = 1; a <= 1000; a++) {
        for (Slot b = 1; b < a; b++) {
            assert_true(vec2_distance(motions[a].position, motions[b].position) > 99);
        }
    }
    rig_close(&rig);
}

static void herders_on_one_spot_frighten_no_more_than_the_cap(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [30000, 30000]}\n"
                       "actors:\n"
                       "- {at: [15000, 15000], player_start: {spread: 0}}\n"
                       "- {name: a, at: [16000, 15000], flock: {damping: 0}}\n",
                       NULL);
    Input *joins = memory_zeroed(1000, sizeof *joins);
    for (uint32_t i = 0; i < 1000; i++) {
        joins[i] = (Input){.type = INPUT_JOIN, .player = i + 1};
    }
    world_step(rig.world, joins, 1000);
    free(joins);
    rig_run(&rig, 2);
    assert_int_equal(rig.view->players.count, 1000);
    // Three ticks of its whole fear, where one herder would give it a third of that.
    Vec2 velocity = rig.view->motions.items[rig_slot(&rig, "a")].velocity;
    assert_near(velocity.x, 3 * 400.0 / TICKS_PER_SECOND, 1e-3);
    assert_near(velocity.y, 0, 1e-3);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_packed_rim_to_rim_are_all_seen),
        cmocka_unit_test(overfull_square_shows_a_fixed_number),
        cmocka_unit_test(clump_is_steered_alike_on_several_threads),
        cmocka_unit_test(clump_parts_until_no_two_overlap),
        cmocka_unit_test(herders_on_one_spot_frighten_no_more_than_the_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
