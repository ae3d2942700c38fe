// Labels: threads

#include "unit/world/rig.h"

#include "world/flock/body_state.h"

// The goats and the walkers may not coast, so blocks are mixed.
static const char SCENE[] =
    "world: {size: [10900, 10900]}\n"
    "kinds:\n"
    "  sheep: {flock: {cruise_speed: 200}}\n"
    "  goat: {flock: {rest_distance: 350}}\n"
    "  walker: {route: {}}\n"
    "actors:\n"
    "  - {at: [5450, 5450], spawner: {kind: sheep, count: 2000, spread: [10800, 10800]}}\n"
    "  - {at: [5000, 5000], spawner: {kind: goat, count: 100, spread: 3000}}\n"
    "  - {at: [5000, 5000], spawner: {kind: walker, count: 50, spread: 3000}}\n";

static uint32_t count_coasting(const Rig *rig)
{
    const Bodies *bodies = bodies_of(rig->world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < bodies->held.count; i++) {
        count += !vec2_equal(bodies->held.items[i], (Vec2){0, 0});
    }
    return count;
}

static uint64_t hash_after_a_second(Simd simd, Workers *workers)
{
    Rig rig = rig_open(SCENE, NULL);
    world_destroy(rig.world);
    rig.world = world_create(rig.scene, &(WorldOptions){.simd = simd, .workers = workers});
    rig_join(&rig, 1, "", false);
    rig_run(&rig, TICKS_PER_SECOND);
    assert_in_range(count_coasting(&rig), 1000, 2000);
    uint64_t hash = world_hash(rig.world);
    rig_close(&rig);
    return hash;
}

static void bits_are_the_same_at_every_width_and_on_threads(void **state)
{
    (void)state;
    uint64_t expected = hash_after_a_second(SIMD_SCALAR, NULL);
    Workers *workers = workers_create(3);
    for (Simd simd = SIMD_SCALAR + 1; simd < SIMD_COUNT; simd++) {
        if (simd_is_available(simd)) {
            assert_int_equal(hash_after_a_second(simd, workers), expected);
        }
    }
    workers_destroy(workers);
}

static void restored_world_coasts_alike(void **state)
{
    (void)state;
    Rig rig = rig_open(SCENE, NULL);
    rig_run_beside_restored(&rig, 2 * COASTING_TICKS);
    assert_true(count_coasting(&rig) > 0);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_the_same_at_every_width_and_on_threads),
        cmocka_unit_test(restored_world_coasts_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
