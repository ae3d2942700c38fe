// A scene's files, from replication to sessions over simulated links; and the caches.

#include <sodium.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "client_net/disk_cache.h"
#include "proto/art_codec.h"
#include "replication/connection.h"
#include "unit/memory_cap.h"
#include "unit/net/network.h"
#include "unit/net/stage.h"
#include "unit/testing.h"

enum {
    FILE_COUNT = 3,
    MOST_CLIENTS = 60,
};

static const uint32_t SIZES[FILE_COUNT] = {1000000, 1, 50000};

typedef struct Game {
    Stage *stage;
    Network *network;
    ArtFile files[FILE_COUNT];
    FileCache *caches[MOST_CLIENTS];
} Game;

static void show_files(Game *game, uint32_t first, uint32_t count)
{
    game->stage->view.art = (Art){.files = game->files + first, .file_count = count};
    game->stage->view.art_digest++;
}

static int set_up(void **state)
{
    Game *game = *state = test_calloc(1, sizeof(Game));
    game->stage = stage_create((Vec2){5000, 5000});
    for (uint32_t i = 0; i < FILE_COUNT; i++) {
        uint8_t *bytes = arena_allocate(&game->stage->arena, SIZES[i], 1);
        randombytes_buf_deterministic(bytes, SIZES[i],
                                      (uint8_t[randombytes_SEEDBYTES]){(uint8_t)i});
        game->files[i] = (ArtFile){file_hash(bytes, SIZES[i]), FILE_WAV, SIZES[i], .bytes = bytes};
    }
    for (uint32_t i = 0; i < MOST_CLIENTS; i++) {
        game->caches[i] = file_cache_create(NULL);
    }
    show_files(game, 0, FILE_COUNT);
    game->network = network_create(NULL, &game->stage->view, 1);
    return 0;
}

static int tear_down(void **state)
{
    Game *game = *state;
    network_destroy(game->network);
    stage_destroy(game->stage);
    for (uint32_t i = 0; i < MOST_CLIENTS; i++) {
        file_cache_destroy(game->caches[i]);
    }
    test_free(game);
    return 0;
}

static void run(Game *game, int ticks)
{
    while (ticks-- > 0) {
        uint32_t count;
        const Input *inputs = network_begin_tick(game->network, &count);
        stage_step(game->stage, inputs, count);
        network_publish(game->network, &game->stage->view);
        stage_clear(game->stage);
        network_deliver(game->network);
    }
}

static SimLink *join(Game *game, FileCache *cache, LinkConditions conditions)
{
    SessionOptions who = {.spectator = true, .features = FEATURE_BIT(FEATURE_ART), .files = cache};
    return network_join(game->network, (JoinOptions){.session = who, .conditions = conditions});
}

static bool has_all(const SimLink *link)
{
    ArtProgress progress = session_art_progress(link->session);
    return progress.total_bytes > 0 && progress.bytes == progress.total_bytes;
}

static void assert_has_files(const Game *game, const SimLink *link)
{
    const Art *sent = &game->stage->view.art, *got = session_art(link->session);
    assert_int_equal(sim_link_status(link)->state, SESSION_JOINED);
    assert_int_equal(got->file_count, sent->file_count);
    for (uint32_t i = 0; i < got->file_count; i++) {
        assert_non_null(got->files[i].bytes);
        assert_memory_equal(got->files[i].bytes, sent->files[i].bytes, sent->files[i].size);
    }
}

static void files_fill_most_of_any_link_and_hold_frames_up_little(void **state)
{
    Game *game = *state;
    const uint32_t rates[] = {40000, 125000, 1000000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        LinkConditions conditions = {.latency_s = 0.06, .jitter_s = 0.03, .bytes_per_s = rates[i]};
        SimLink *link = join(game, game->caches[i], conditions);
        double ticks = 0, queued_s = 0;
        for (; !has_all(link) && ticks < 3000; ticks++) {
            run(game, 1);
            queued_s += fmax(0, link->down.busy_until_s - game->network->now_s);
        }
        double share = 1050001 / (ticks / TICKS_PER_SECOND) / fmin(rates[i], 256000);
        print_message("%u bytes a second: %.0f%% used, with a queue of %.0f ms\n", rates[i],
                      100 * share, 1000 * queued_s / ticks);
        assert_has_files(game, link);
        assert_true(share > 0.6 && share <= 1);
        assert_true(queued_s / ticks < (double)REPLICA_DELAY_TICKS / TICKS_PER_SECOND);
    }
}

// The flock zigzags, so frames would fill any of these links by themselves.
static void files_get_their_share_of_a_link_that_frames_fill(void **state)
{
    Game *game = *state;
    Random *random = &game->network->random;
    ActorId flock[2000];
    for (size_t i = 0; i < COUNT_OF(flock); i++) {
        flock[i] = stage_spawn(game->stage, (Vec2){2500, 2500});
    }
    const LinkConditions links[] = {{.latency_s = 0.06, .bytes_per_s = 40000},
                                    {.latency_s = 0.06, .bytes_per_s = 125000},
                                    {.latency_s = 0.4, .jitter_s = 0.1, .bytes_per_s = 125000}};
    SimLink *joined[COUNT_OF(links)];
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        joined[i] = join(game, game->caches[i], links[i]);
    }
    const int seconds = 12;
    for (int tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        for (size_t i = 0; i < COUNT_OF(flock); i++) {
            stage_motion(game->stage, flock[i])->velocity = (Vec2){
                (float)random_below(random, 1001) - 500, (float)random_below(random, 1001) - 500};
        }
        run(game, 1);
    }
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        double share = session_art_progress(joined[i]->session).bytes /
                       (double)sim_link_status(joined[i])->bytes_received;
        print_message("link %zu: files were %.0f%% of what came\n", i, 100 * share);
        assert_true(share > 0.25 && share < 0.6);
    }
}

// A page that is short of processor time answers late, however little it is sent.
static void files_reach_a_client_that_has_become_slow_to_answer(void **state)
{
    Game *game = *state;
    show_files(game, 0, 0);
    SimLink *link = join(game, game->caches[0], (LinkConditions){0});
    run(game, 30);
    for (int tick = 0; tick < 90; tick++) {
        link->conditions = (LinkConditions){.latency_s = 0.01 * tick, .jitter_s = 0.2};
        run(game, 1);
    }
    show_files(game, 0, 1);
    run(game, 10 * TICKS_PER_SECOND);
    uint32_t bytes = session_art_progress(link->session).bytes;
    print_message("%u bytes in 10 s\n", bytes);
    assert_true(bytes > 50000);
}

static void a_crowd_shares_the_servers_allowance_evenly(void **state)
{
    Game *game = *state;
    SimLink *links[MOST_CLIENTS];
    for (uint32_t i = 0; i < MOST_CLIENTS; i++) {
        links[i] = join(game, game->caches[i], (LinkConditions){0});
    }
    uint32_t before = 0, most_in_a_tick = 0, least = 0, most = 0;
    for (int tick = 0; tick < 30; tick++) {
        run(game, 1);
        uint32_t total = 0;
        least = UINT32_MAX;
        for (uint32_t i = 0; i < MOST_CLIENTS; i++) {
            uint32_t bytes = session_art_progress(links[i]->session).bytes;
            total += bytes;
            least = bytes < least ? bytes : least;
            most = bytes > most ? bytes : most;
        }
        most_in_a_tick = total - before > most_in_a_tick ? total - before : most_in_a_tick;
        before = total;
    }
    assert_in_range(most_in_a_tick, REPLICATION_FILE_BYTES_EACH_TICK * 9 / 10,
                    REPLICATION_FILE_BYTES_EACH_TICK + 1400);
    assert_true(least > most * 0.7);
}

static void the_art_may_change_at_any_moment_of_a_download(void **state)
{
    Game *game = *state;
    LinkConditions bad = {.latency_s = 0.2, .jitter_s = 0.08, .loss = 0.1f, .duplicates = 0.1f};
    SimLink *links[] = {join(game, game->caches[0], bad), join(game, game->caches[1], bad)};
    Random *random = &game->network->random;
    for (int change = 0; change < 60; change++) {
        uint32_t first = random_below(random, FILE_COUNT);
        show_files(game, first, random_below(random, FILE_COUNT - first + 1));
        run(game, 1 + (int)random_below(random, 20));
    }
    show_files(game, 0, FILE_COUNT);
    run(game, 30);
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        for (int tick = 0; tick < 3000 && !has_all(links[i]); tick++) {
            run(game, 1);
        }
        assert_has_files(game, links[i]);
    }
}

static void what_is_cached_is_not_sent_again(void **state)
{
    Game *game = *state;
    Bytes known = {0};
    bytes_append(&known, game->files[0].bytes, game->files[0].size);
    assert_non_null(file_cache_accept(game->caches[0], &game->files[0].hash, &known));
    ARRAY_FREE(&known);
    SimLink *first = join(game, game->caches[0], (LinkConditions){0});
    run(game, 20);
    show_files(game, 0, 0);
    run(game, 5);
    show_files(game, 0, FILE_COUNT);
    SimLink *second = join(game, game->caches[0], (LinkConditions){0});
    run(game, 20);
    assert_has_files(game, first);
    assert_has_files(game, second);
    assert_in_range(sim_link_status(first)->bytes_received, SIZES[2], SIZES[2] + 3000);
    assert_in_range(sim_link_status(second)->bytes_received, 1, 3000);
}

static void expect_refusal(Game *game)
{
    show_files(game, 2, 1);
    SimLink *link = join(game, game->caches[0], (LinkConditions){0});
    run(game, 20);
    assert_int_equal(sim_link_status(link)->refusal, REFUSAL_BAD_MESSAGE);
    const ArtFile *file = art_file(session_art(link->session), 1);
    assert_true(!file || !file->bytes);
}

static void a_file_that_is_not_as_described_is_shown_to_nobody(void **state)
{
    Game *game = *state;
    ArtFile *file = &game->files[2];
    uint8_t *bytes = (uint8_t *)file->bytes;
    bytes[777]++;
    expect_refusal(game);

    // A header of 60,000 by 60,000 pixels, under its true hash.
    static const char HUGE[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xEA\x60\0\0\xEA\x60";
    memcpy(bytes, HUGE, sizeof HUGE);
    *file = (ArtFile){file_hash(bytes, file->size), FILE_PNG, file->size, 16, 16, bytes};
    expect_refusal(game);
    file->width = file->height = 60000;
    expect_refusal(game);
}

static bool is_cached(FileCache *cache, uint32_t content)
{
    FileHash hash = file_hash(&content, sizeof content);
    size_t size;
    return file_cache_hold(cache, &hash, &size) != NULL;
}

static void fill(FileCache *cache, uint32_t first, uint32_t count)
{
    for (uint32_t content = first; content < first + count; content++) {
        Bytes bytes = {.items = (uint8_t *)&content, .count = sizeof content};
        FileHash hash = file_hash(&content, sizeof content);
        assert_non_null(file_cache_accept(cache, &hash, &bytes));
        file_cache_release(cache, &hash);
    }
}

static void a_full_cache_forgets_the_oldest_that_nobody_holds(void **state)
{
    FileCache *cache = ((Game *)*state)->caches[0];
    fill(cache, 0, FILE_CACHE_FILES);
    assert_true(is_cached(cache, 0));
    fill(cache, FILE_CACHE_FILES, 1);
    assert_false(is_cached(cache, 1));
    assert_true(is_cached(cache, 0) && is_cached(cache, 2));
}

static void the_disk_outlasts_a_cache_and_keeps_to_its_bound(void **state)
{
    (void)state;
    DiskCache disk = {"/tmp/drover-test-XXXXXX", .most_bytes = 4 * (32 << 10)};
    assert_non_null(mkdtemp(disk.folder));
    FileStore store = disk_cache_store(&disk);
    FileCache *first = file_cache_create(&store), *second = file_cache_create(&store);
    fill(first, 0, 10);
    uint32_t kept = 0;
    for (uint32_t content = 0; content < 10; content++) {
        kept += is_cached(second, content);
    }
    assert_int_equal(kept, 4);
    assert_true(is_cached(second, 9));

    disk.most_bytes = 0;
    fill(first, 9, 1);
    char path[PATH_MAX], name[2 * FILE_HASH_BYTES + 1];
    FileHash last = file_hash(&(uint32_t){9}, sizeof(uint32_t));
    sodium_bin2hex(name, sizeof name, last.bytes, sizeof last.bytes);
    snprintf(path, sizeof path, "%s/%s", disk.folder, name);
    assert_true(unlink(path) == 0 && rmdir(disk.folder) == 0);
    file_cache_destroy(first);
    file_cache_destroy(second);
}

// A link with a long way and no queue lets the window grow as far as it may.
static void no_more_than_48_kib_of_files_are_on_their_way(void **state)
{
    Game *game = *state;
    SimLink *link = join(game, game->caches[0], (LinkConditions){.latency_s = 0.4});
    uint64_t most = 0;
    for (int tick = 0; tick < 3000 && !has_all(link); tick++) {
        run(game, 1);
        const InFlight *in_flight = link->connection ? &link->connection->in_flight : NULL;
        uint64_t bytes = in_flight ? in_flight->stream_sent - in_flight->stream_received : 0;
        most = bytes > most ? bytes : most;
    }
    assert_in_range(most, 47 << 10, 48 << 10);
}

// Files that differ only in their hashes, and then one last file.
typedef struct Listing {
    uint32_t count;
    ArtFile each, last;
    uint32_t looks, frames, sounds;
} Listing;

static bool client_takes(Listing listing)
{
    Arena arena = {0};
    ArtFile *files = ARENA_NEW(&arena, ArtFile, listing.count + 1);
    for (uint32_t i = 0; i <= listing.count; i++) {
        files[i] = i < listing.count ? listing.each : listing.last;
        files[i].hash = file_hash(&i, sizeof i);
    }
    ArtLook *looks = ARENA_NEW(&arena, ArtLook, listing.looks);
    for (uint32_t i = 0; i < listing.looks; i++) {
        looks[i] = (ArtLook){.name = "fox", .frames = listing.frames};
    }
    ArtSound *sounds = ARENA_NEW(&arena, ArtSound, listing.sounds);
    for (uint32_t i = 0; i < listing.sounds; i++) {
        sounds[i] = (ArtSound){.name = "howl"};
    }
    Art art = {.files = files,
               .file_count = listing.count + 1,
               .looks = looks,
               .look_count = listing.looks,
               .sounds = sounds,
               .sound_count = listing.sounds};
    bool is_taken = codec_read_art(codec_write_art(&art, &arena), &arena, &(Art){0});
    arena_free(&arena);
    return is_taken;
}

static ArtFile sound_of(uint32_t bytes)
{
    return (ArtFile){.type = FILE_WAV, .size = bytes};
}

static ArtFile picture_of(uint32_t width, uint32_t height)
{
    return (ArtFile){.type = FILE_PNG, .size = 1, .width = width, .height = height};
}

static void a_client_takes_art_up_to_each_limit_and_none_past_it(void **state)
{
    (void)state;
    const ArtFile tiny = sound_of(1);
    for (uint32_t more = 0; more <= 1; more++) {
        const Listing listings[] = {
            {.last = sound_of((8 << 20) + more)},
            {7, sound_of(4 << 20), .last = sound_of((4 << 20) + more)},
            {255 + more, tiny, .last = tiny},
            {.last = picture_of(4096 + more, 1)},
            {.last = picture_of(1, 4096 + more)},
            {7, picture_of(4096, 2048), .last = picture_of(4096, 2048 + more)},
            {.last = tiny, .looks = 224 + more},
            {.last = tiny, .looks = 1, .frames = 64 + more},
            {.last = tiny, .sounds = 128 + more},
        };
        for (size_t i = 0; i < COUNT_OF(listings); i++) {
            assert_int_equal(client_takes(listings[i]), !more);
        }
    }
}

static FileHash keep_zeros(FileCache *cache, uint32_t size)
{
    Bytes bytes = {.items = memory_zeroed(size, 1), .count = size};
    FileHash hash = file_hash(bytes.items, size);
    assert_non_null(file_cache_accept(cache, &hash, &bytes));
    file_cache_release(cache, &hash);
    free(bytes.items);
    return hash;
}

static void a_cache_holds_64_mib(void **state)
{
    for (uint32_t more = 0; more <= 1; more++) {
        FileCache *cache = ((Game *)*state)->caches[more];
        FileHash oldest = keep_zeros(cache, 1 + more);
        keep_zeros(cache, (64 << 20) - 1);
        assert_int_equal(file_cache_hold(cache, &oldest, &(size_t){0}) != NULL, !more);
    }
}

static void the_users_folder_holds_256_mib_and_counts_a_small_file_as_32_kib(void **state)
{
    (void)state;
    for (uint32_t more = 0; more <= 1; more++) {
        DiskCache disk = disk_cache_of_user();
        strcpy(disk.folder, "/tmp/drover-test-XXXXXX");
        assert_non_null(mkdtemp(disk.folder));
        FileStore store = disk_cache_store(&disk);
        char old[PATH_MAX], new[PATH_MAX];
        snprintf(old, sizeof old, "%s/%064d", disk.folder, 1);
        snprintf(new, sizeof new, "%s/%064d", disk.folder, 0);
        FILE *sparse = fopen(old, "w");
        assert_non_null(sparse);
        assert_int_equal(ftruncate(fileno(sparse), (256 << 20) - (32 << 10) + more), 0);
        fclose(sparse);
        store.save(store.context, &(FileHash){0}, (const uint8_t *)"x", 1);
        bool is_kept = unlink(old) == 0;
        assert_true(unlink(new) == 0 && rmdir(disk.folder) == 0);
        assert_int_equal(is_kept, !more);
    }
}

#define GAME_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        GAME_TEST(files_fill_most_of_any_link_and_hold_frames_up_little),
        GAME_TEST(files_get_their_share_of_a_link_that_frames_fill),
        GAME_TEST(files_reach_a_client_that_has_become_slow_to_answer),
        GAME_TEST(a_crowd_shares_the_servers_allowance_evenly),
        GAME_TEST(the_art_may_change_at_any_moment_of_a_download),
        GAME_TEST(what_is_cached_is_not_sent_again),
        GAME_TEST(a_file_that_is_not_as_described_is_shown_to_nobody),
        GAME_TEST(a_full_cache_forgets_the_oldest_that_nobody_holds),
        cmocka_unit_test(the_disk_outlasts_a_cache_and_keeps_to_its_bound),
        GAME_TEST(no_more_than_48_kib_of_files_are_on_their_way),
        cmocka_unit_test(a_client_takes_art_up_to_each_limit_and_none_past_it),
        GAME_TEST(a_cache_holds_64_mib),
        cmocka_unit_test(the_users_folder_holds_256_mib_and_counts_a_small_file_as_32_kib),
    };
    cap_memory(512);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
