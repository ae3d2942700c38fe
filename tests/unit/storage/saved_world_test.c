// Saves that this release did not write: older ones, and forged ones whose checksums would hold.

#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "fuzz/bundle.h"
#include "fuzz/exercise.h"
#include "herding/herding.h"
#include "room/run/bots.h"
#include "scene/scene.h"
#include "unit/testing.h"
#include "world/flock/settings.h"
#include "world/state/core.h"
#include "world/state/state.h"

typedef struct Saved {
    Scene *scene;
    WorldOptions options;
    Bytes bytes;
} Saved;

static int save_the_farm(void **state)
{
    Saved *saved = *state = MEMORY_NEW(Saved);
    saved->scene = bundle_load("farm");
    saved->options = world_default_options(saved->scene);
    World *world = world_create(saved->scene, &saved->options);
    const Input inputs[] = {{INPUT_JOIN, .player = 1},
                            {INPUT_ACTION, .action = "{do: say, text: Later, delay: 0.2}"}};
    for (int tick = 0; tick < 6; tick++) {
        world_step(world, inputs, tick == 0 ? COUNT_OF(inputs) : 0);
    }
    world_save(world, &saved->bytes);
    world_destroy(world);
    return 0;
}

static int forget_the_farm(void **state)
{
    Saved *saved = *state;
    scene_free(saved->scene);
    ARRAY_FREE(&saved->bytes);
    free(saved);
    return 0;
}

static FieldHeader header_at(const Saved *saved, size_t at)
{
    FieldHeader header;
    memcpy(&header, saved->bytes.items + at, sizeof header);
    return header;
}

static size_t next_field(const Saved *saved, size_t at)
{
    FieldHeader header = header_at(saved, at);
    return at + sizeof header + (size_t)header.count * header.item_size;
}

static size_t find_field(const Saved *saved, int system, int number)
{
    size_t at = 0;
    while (header_at(saved, at).system != system || header_at(saved, at).number != number) {
        assert_int_not_equal(header_at(saved, at).number, 0);
        at = next_field(saved, at);
    }
    return at;
}

// With one field under another header. Its items are cut or padded, and repeat if more are wanted.
static World *restore_reshaped(const Saved *saved, size_t at, FieldHeader header, Error *error)
{
    FieldHeader old = header_at(saved, at);
    Bytes bytes = {0};
    bytes_append(&bytes, saved->bytes.items, at);
    bytes_append(&bytes, &header, sizeof header);
    for (size_t i = 0; i < header.count; i++) {
        uint32_t start = bytes.count;
        bytes_append(&bytes, saved->bytes.items + at + sizeof old + i % old.count * old.item_size,
                     old.item_size);
        ARRAY_RESIZE(&bytes, start + header.item_size);
    }
    size_t rest = next_field(saved, at);
    bytes_append(&bytes, saved->bytes.items + rest, saved->bytes.count - rest);
    World *world = world_restore(saved->scene, &saved->options, bytes.items, bytes.count, error);
    ARRAY_FREE(&bytes);
    return world;
}

static uint64_t hash_after_a_second(World *world)
{
    assert_non_null(world);
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        world_step(world, NULL, 0);
    }
    uint64_t hash = world_hash(world);
    world_destroy(world);
    return hash;
}

// How much of each item is not zeros at its end.
static uint32_t used_size(const Saved *saved, size_t at)
{
    FieldHeader header = header_at(saved, at);
    uint32_t used = 1;
    for (uint32_t i = 0; i < header.count * header.item_size; i++) {
        if (saved->bytes.items[at + sizeof header + i] && i % header.item_size >= used) {
            used = i % header.item_size + 1;
        }
    }
    return used;
}

static void items_that_have_grown_since_are_filled_out_with_zeros(void **state)
{
    const Saved *saved = *state;
    Error error;
    uint64_t expected =
        hash_after_a_second(restore_reshaped(saved, 0, header_at(saved, 0), &error));
    int grown = 0;
    for (size_t at = 0; header_at(saved, at).number; at = next_field(saved, at)) {
        FieldHeader older = header_at(saved, at);
        grown += used_size(saved, at) < older.item_size && older.count > 1;
        older.item_size = used_size(saved, at);
        assert_int_equal(hash_after_a_second(restore_reshaped(saved, at, older, &error)), expected);
    }
    assert_true(grown >= 5);
}

static void field_that_was_added_since_starts_empty(void **state)
{
    const Saved *saved = *state;
    size_t at = find_field(saved, SYSTEM_GLIDES, 1), rest = next_field(saved, at);
    Bytes older = {0}, again = {0};
    bytes_append(&older, saved->bytes.items, at);
    bytes_append(&older, saved->bytes.items + rest, saved->bytes.count - rest);
    World *world =
        world_restore(saved->scene, &saved->options, older.items, older.count, &(Error){0});
    assert_non_null(world);
    world_save(world, &again);
    assert_int_equal(again.count, older.count);
    assert_memory_equal(again.items, older.items, older.count);
    world_destroy(world);
    ARRAY_FREE(&older);
    ARRAY_FREE(&again);
}

static void item_or_field_of_a_later_release_is_refused(void **state)
{
    const Saved *saved = *state;
    FieldHeader larger = header_at(saved, 0), unknown = larger;
    larger.item_size += 4;
    unknown.number = 99;
    Error error;
    assert_null(restore_reshaped(saved, 0, larger, &error));
    assert_contains(error.message, "that this version lacks");
    assert_null(restore_reshaped(saved, 0, unknown, &error));
    assert_contains(error.message, ".99, that this version lacks");
}

static void refusal_names_the_field_the_item_and_the_member(void **state)
{
    const Saved *saved = *state;
    uint8_t *actors = saved->bytes.items + find_field(saved, SYSTEM_CORE, 3) + sizeof(FieldHeader);
    actors[2 * sizeof(Actor) + offsetof(Actor, stage)] = STAGE_PLAYING + 1;
    Error error;
    assert_null(restore_reshaped(saved, 0, header_at(saved, 0), &error));
    assert_contains(error.message, "item 2 of World.actors has a bad \"stage\"");
}

static void hull_with_a_length_and_no_width_is_refused(void **state)
{
    const Saved *saved = *state;
    size_t at = find_field(saved, SYSTEM_BODIES, 3);
    for (size_t i = 0; i < header_at(saved, at).count; i++) {
        uint8_t *settings =
            saved->bytes.items + at + sizeof(FieldHeader) + i * sizeof(SharedSettings);
        memset(settings + offsetof(SharedSettings, settings.hull_radius), 0, sizeof(float));
    }
    Error error;
    assert_null(restore_reshaped(saved, 0, header_at(saved, 0), &error));
    assert_contains(error.message, "its bodies do not fit");
}

// Returns whether it was refused.
static bool play_unless_refused(World *world, const Error *error)
{
    if (!world) {
        assert_contains(error->message, "saved");
        return true;
    }
    for (int tick = 0; exercise_view(world_publish(world)) && tick < 3; tick++) {
        world_step(world, NULL, 0);
    }
    world_shut_down(world);
    world_destroy(world);
    return false;
}

static void field_with_an_item_more_or_fewer_is_refused_or_harmless(void **state)
{
    const Saved *saved = *state;
    int refused = 0;
    for (size_t at = 0; header_at(saved, at).number; at = next_field(saved, at)) {
        FieldHeader header = header_at(saved, at);
        const uint32_t counts[] = {0, header.count - 1, header.count + 1};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            Error error;
            header.count = counts[i];
            refused += play_unless_refused(restore_reshaped(saved, at, header, &error), &error);
        }
    }
    assert_true(refused > 50);
}

// One more is the next index, or a flag that is neither; all ones is far out, or not a number;
// and zero may be divided by.
static void any_word_changed_is_refused_or_harmless(void **state)
{
    const Saved *saved = *state;
    int refused = 0;
    for (size_t field = 0; header_at(saved, field).number; field = next_field(saved, field)) {
        for (size_t at = field + sizeof(FieldHeader); at + 4 <= next_field(saved, field); at += 4) {
            uint32_t word;
            memcpy(&word, saved->bytes.items + at, sizeof word);
            const uint32_t forged[] = {word + 1, UINT32_MAX, 0};
            for (size_t i = 0; i < COUNT_OF(forged) - (word == 0); i++) {
                Error error;
                memcpy(saved->bytes.items + at, &forged[i], sizeof word);
                World *world = restore_reshaped(saved, 0, header_at(saved, 0), &error);
                refused += play_unless_refused(world, &error);
            }
            memcpy(saved->bytes.items + at, &word, sizeof word);
        }
    }
    assert_true(refused > 500);
}

static void bot_whose_memory_makes_no_sense_starts_afresh(void **state)
{
    const Saved *saved = *state;
    World *world = restore_reshaped(saved, 0, header_at(saved, 0), &(Error){0});
    assert_non_null(world);
    Bytes fresh = {0}, forged = {0}, kept = {0};
    Bots *bots = bots_create(1, world_publish(world), &fresh);
    bots_save(bots, &fresh);
    bots_destroy(bots);
    ARRAY_RESIZE(&forged, fresh.count);
    memset(forged.items, 0xFF, forged.count);
    bots = bots_create(1, world_publish(world), &forged);
    bots_save(bots, &kept);
    assert_int_equal(kept.count, sizeof(Herding));
    assert_int_equal(((const Herding *)kept.items)->random.state,
                     ((const Herding *)fresh.items)->random.state);
    bots_destroy(bots);
    world_destroy(world);
    ARRAY_FREE(&fresh);
    ARRAY_FREE(&forged);
    ARRAY_FREE(&kept);
}

// With DROVER_WRITE_FARM set to a path, this first writes today's save there.
static void the_first_releases_save_of_every_component_still_plays(void **state)
{
    const Saved *saved = *state;
    FILE *file = getenv("DROVER_WRITE_FARM") ? fopen(getenv("DROVER_WRITE_FARM"), "wb") : NULL;
    if (file) {
        assert_int_equal(fwrite(saved->bytes.items, saved->bytes.count, 1, file), 1);
        assert_int_equal(fclose(file), 0);
    }
    char path[PATH_MAX];
    const char *source = getenv("DROVER_SOURCE");
    snprintf(path, sizeof path, "%s/tests/fixtures/farm-1.world", source ? source : ".");
    file = fopen(path, "rb");
    assert_non_null(file);
    uint8_t bytes[1 << 14];
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    Error error;
    World *world = world_restore(saved->scene, &saved->options, bytes, size, &error);
    if (!world) {
        fail_msg("%s", error.message);
    }
    for (int tick = 0; tick < 2 * TICKS_PER_SECOND; tick++) {
        world_step(world, NULL, 0);
    }
    const View *view = world_publish(world);
    assert_true(view->tick == 66 && view->players.count == 1 && view->standing.penned > 0);
    world_destroy(world);
}

#define FARM_TEST(test) cmocka_unit_test_setup_teardown(test, save_the_farm, forget_the_farm)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FARM_TEST(items_that_have_grown_since_are_filled_out_with_zeros),
        FARM_TEST(field_that_was_added_since_starts_empty),
        FARM_TEST(item_or_field_of_a_later_release_is_refused),
        FARM_TEST(refusal_names_the_field_the_item_and_the_member),
        FARM_TEST(hull_with_a_length_and_no_width_is_refused),
        FARM_TEST(field_with_an_item_more_or_fewer_is_refused_or_harmless),
        FARM_TEST(any_word_changed_is_refused_or_harmless),
        FARM_TEST(bot_whose_memory_makes_no_sense_starts_afresh),
        FARM_TEST(the_first_releases_save_of_every_component_still_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
