#include "unit/world/rig.h"

#include "base/random.h"
#include "world/state/heap.h"

// Two players who come, steer at random and go, the same way on every run.
static void play(Rig *rig, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        Tick tick = rig->view->tick;
        Random random = random_stream(5, tick / 20);
        Vec2 way = {random_between(&random, -1, 1), 0};
        way.y = random_between(&random, -1, 1);
        Input input = {INPUT_STEER, 1 + tick % 2, .steer = steer_from_vector(way)};
        if (tick == 3 || tick == 40) {
            input = (Input){INPUT_JOIN, 1 + tick % 2, .join = {.name = "Ada"}};
        } else if (tick == 401) {
            input = (Input){.type = INPUT_LEAVE, .player = 2};
        }
        rig_input(rig, input);
    }
}

static void restored_run_equals_an_unbroken_one_in_every_built_in_scene(void **state)
{
    (void)state;
    for (uint32_t i = 0; scene_builtin_name(i); i++) {
        const char *name = scene_builtin_name(i);
        Rig unbroken = rig_open(name, NULL);
        Rig broken = rig_open(name, NULL);
        bool is_huge = unbroken.view->actor_count > 10000;
        for (int leg = 0; leg < (is_huge ? 2 : 12); leg++) {
            rig_save_and_restore(&broken);
            assert_int_equal(broken.view->actor_count, unbroken.view->actor_count);
            play(&unbroken, is_huge ? 2 : 67);
            play(&broken, is_huge ? 2 : 67);
            if (world_hash(broken.world) != world_hash(unbroken.world)) {
                fail_msg("%s differs by tick %d", name, (int)broken.view->tick);
            }
        }
        rig_close(&unbroken);
        rig_close(&broken);
    }
}

static uint64_t hash_after_a_second(const char *scene)
{
    Rig rig = rig_open(scene, NULL);
    rig_run(&rig, TICKS_PER_SECOND);
    uint64_t hash = world_hash(rig.world);
    rig_close(&rig);
    return hash;
}

static void hash_covers_state_and_not_spelling(void **state)
{
    (void)state;
    uint64_t plain = hash_after_a_second(
        "world: {size: [5000, 5000]}\n"
        "kinds: {sheep: {flock: {cruise_speed: 200}, properties: {a: 1, b: x}}}\n"
        "actors: [{name: barn, at: [2500, 2500], spawner: {kind: sheep, count: 9, spread: 900}}]");
    uint64_t respelled = hash_after_a_second(
        "actors:\n"
        "  - spawner: {spread: 9e2, count: 9, kind: sheep, at_start: true}\n"
        "    at: [2500.0, 2500]\n"
        "    name: barn\n"
        "kinds:\n"
        "  goat: {flock: {}}\n"
        "  sheep: {properties: {b: x, a: 1}, flock: {neighbor_radius: 750, cruise_speed: 200}}\n"
        "world: {size: [5000, 5000]}\n");
    uint64_t changed = hash_after_a_second(
        "world: {size: [5000, 5000]}\n"
        "kinds: {sheep: {flock: {cruise_speed: 200}, properties: {a: 1, b: y}}}\n"
        "actors: [{name: barn, at: [2500, 2500], spawner: {kind: sheep, count: 9, spread: 900}}]");
    assert_int_equal(plain, respelled);
    assert_int_not_equal(plain, changed);
}

static void save_that_is_cut_anywhere_is_refused(void **state)
{
    (void)state;
    Rig rig = rig_open("world: {size: [900, 900]}\nactors: [{at: [99, 99], flock: {}}]", NULL);
    Bytes saved = {0};
    world_save(rig.world, &saved);
    for (uint32_t size = 0; size < saved.count; size++) {
        Error error;
        assert_null(world_restore(rig.scene, &rig.options, saved.items, size, &error));
        assert_contains(error.message, "cut short");
    }
    ARRAY_FREE(&saved);
    rig_close(&rig);
}

static void heap_blocks_keep_their_bytes_and_reuse_their_room(void **state)
{
    (void)state;
    Heap heap = {0};
    ARRAY_RESERVE(&heap.words, 1);
    Block blocks[20] = {0};
    Random random = random_stream(3, 0);
    for (int round = 0; round < 20000; round++) {
        uint32_t index = random_below(&random, 20);
        uint32_t old_size = blocks[index].size;
        heap_resize(&heap, &blocks[index], random_below(&random, 200));
        uint8_t *bytes = heap_at(&heap, blocks[index]);
        for (uint32_t i = 0; i < blocks[index].size; i++) {
            assert_int_equal(bytes[i], i < old_size ? index + 1 : 0);
            bytes[i] = (uint8_t)(index + 1);
        }
    }
    // At worst every block has been of every size class at once.
    assert_true(heap.words.count <= 20 * (1 + 2 + 4 + 8 + 16 + 32));
    ARRAY_FREE(&heap.words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restored_run_equals_an_unbroken_one_in_every_built_in_scene),
        cmocka_unit_test(hash_covers_state_and_not_spelling),
        cmocka_unit_test(save_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(heap_blocks_keep_their_bytes_and_reuse_their_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
