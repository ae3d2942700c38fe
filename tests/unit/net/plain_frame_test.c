// The quick way to unpack a frame, against protobuf-c as its twin.

#include "unit/testing.h"

#include "base/random.h"
#include "fuzz/plain_twin.h"

enum {
    FRAMES = 3000,
    LONGEST_LIST = 24,
};

// Of any length on the wire, and often 0, which is left out.
static uint64_t any_number(Random *random)
{
    uint32_t bits = random_below(random, 72);
    return bits < 64 ? random_next(random) >> bits : 0;
}

static void *any_list(Random *random, size_t item_bytes, size_t *count, Arena *arena)
{
    *count = random_below(random, 2) ? random_below(random, LONGEST_LIST) : 0;
    void *items = arena_allocate(arena, LONGEST_LIST, item_bytes);
    for (size_t i = 0; i < *count; i++) {
        uint64_t value = any_number(random);
        value = random_below(random, 4) ? value : ~value;
        if (item_bytes == sizeof(uint64_t)) {
            ((uint64_t *)items)[i] = value;
        } else {
            ((uint32_t *)items)[i] = (uint32_t)value;
        }
    }
    return items;
}

static float any_float(Random *random)
{
    return random_below(random, 4) ? random_between(random, -1e6f, 1e6f) : 0;
}

static void pack_any_frame(Random *random, Bytes *packed)
{
    Arena arena = {0};
    WireHerder herder = DROVER__V1__HERDER__INIT;
    herder.actor = any_number(random);
    herder.x = any_float(random);
    herder.y = any_float(random);
    herder.vx = any_float(random);
    herder.vy = any_float(random);
    herder.steer = any_number(random);
    WireFrame frame = DROVER__V1__FRAME__INIT;
    frame.sequence = any_number(random);
    frame.tick = any_number(random);
    frame.origin_x = (int32_t)any_number(random);
    frame.origin_y = (int32_t)any_number(random);
    frame.despawns = any_list(random, sizeof *frame.despawns, &frame.n_despawns, &arena);
    frame.spawns = any_list(random, sizeof *frame.spawns, &frame.n_spawns, &arena);
    frame.moves = any_list(random, sizeof *frame.moves, &frame.n_moves, &arena);
    frame.poses = any_list(random, sizeof *frame.poses, &frame.n_poses, &arena);
    frame.rides = any_list(random, sizeof *frame.rides, &frame.n_rides, &arena);
    frame.herder = random_below(random, 2) ? &herder : NULL;
    packed->count = 0;
    codec_pack(&SERVER_MESSAGE(FRAME, .frame = &frame).base, packed);
    arena_free(&arena);
}

// Returns whether it was taken for a plain frame.
static bool assert_agreement(const Bytes *packed)
{
    PlainFrame plain;
    if (!plain_frame_unpack(packed->items, packed->count, &plain)) {
        return false;
    }
    assert_true(plain_twin_agrees(&plain, packed->items, packed->count));
    return true;
}

static void any_frame_of_numbers_is_plain_and_unpacks_alike(void **state)
{
    (void)state;
    Random random = random_stream(1, 0);
    Bytes packed = {0};
    for (int i = 0; i < FRAMES; i++) {
        pack_any_frame(&random, &packed);
        assert_true(assert_agreement(&packed));
    }
    ARRAY_FREE(&packed);
}

static void a_damaged_frame_unpacks_alike_or_is_left_to_protobuf(void **state)
{
    (void)state;
    Random random = random_stream(2, 0);
    Bytes packed = {0};
    uint32_t taken = 0, left = 0;
    for (int i = 0; i < FRAMES; i++) {
        pack_any_frame(&random, &packed);
        for (int change = 0; change < 8; change++) {
            packed.items[random_below(&random, packed.count)] ^= 1 << random_below(&random, 8);
            *(assert_agreement(&packed) ? &taken : &left) += 1;
        }
    }
    assert_true(taken > FRAMES && left > FRAMES);
    ARRAY_FREE(&packed);
}

static void a_length_that_is_padded_past_five_bytes_is_not_let_through(void **state)
{
    (void)state;
    uint8_t bytes[] = {0x0A, 0x80, 0x80, 0x80, 0x80, 0x80, 0x00};
    assert_false(assert_agreement(&(Bytes){bytes, .count = sizeof bytes}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_frame_of_numbers_is_plain_and_unpacks_alike),
        cmocka_unit_test(a_damaged_frame_unpacks_alike_or_is_left_to_protobuf),
        cmocka_unit_test(a_length_that_is_padded_past_five_bytes_is_not_let_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
