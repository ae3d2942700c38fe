// A recording's pictures, against the world that they were taken of.

#include "client_net/playback.h"

#include <limits.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/random.h"
#include "fuzz/sealed.h"
#include "room/run/run.h"
#include "room/run/scene_open.h"
#include "unit/testing.h"

enum {
    TICKS = 25 * TICKS_PER_SECOND, // across two keyframes
    SLOTS = 256,
};

typedef struct Truth {
    char path[32];
    uint32_t shown_count[TICKS + 1];
    ActorId ids[TICKS + 1][SLOTS]; // of those that are not hidden
    Vec2 positions[TICKS + 1][SLOTS];
} Truth;

static void note(Truth *truth, const View *view)
{
    assert_true(view->actors.count <= SLOTS);
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        if (view_id(view, slot) != NO_ACTOR && !view->actors.items[slot].hidden) {
            truth->ids[view->tick][slot] = view_id(view, slot);
            truth->positions[view->tick][slot] = view->motions.items[slot].position;
            truth->shown_count[view->tick]++;
        }
    }
}

static int record_the_meadow(void **state)
{
    Truth *truth = *state = MEMORY_NEW(Truth);
    snprintf(truth->path, sizeof truth->path, "/tmp/drover-playback-XXXXXX");
    close(mkstemp(truth->path));
    Log log = {0};
    Error error;
    RunOptions options = {.bots = 4, .record_path = truth->path};
    Run *run = run_create(scene_open("meadow", &log), &options, NULL, &log, &error);
    assert_non_null(run);
    note(truth, run_view(run));
    while (run_view(run)->tick < TICKS) {
        run_play_bots(run, options.bots);
        run_step(run);
        note(truth, run_publish(run));
        run_report(run);
    }
    return run_finish(run, &(RunResult){0}, &error) ? 0 : -1;
}

static int remove_recording(void **state)
{
    unlink(((Truth *)*state)->path);
    free(*state);
    return 0;
}

static void assert_shows(Playback *playback, const Truth *truth, Tick tick)
{
    Error error;
    const Session *session = playback_show(playback, (double)tick, &error);
    assert_non_null(session);
    const Replica *replica = session_replica(session);
    assert_int_equal(replica_actor_count(replica), truth->shown_count[tick]);
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        assert_int_equal(actor->id, truth->ids[tick][id_slot(actor->id)]);
        Vec2 shown = replica_sample(replica, actor, (double)tick).position;
        assert_near(vec2_distance(shown, truth->positions[tick][id_slot(actor->id)]), 0, 12);
    }
}

static void every_tick_is_shown_in_order_and_in_any_order(void **state)
{
    const Truth *truth = *state;
    Error error;
    Playback *playback = playback_open(truth->path, (ReplicaEvents){0}, &error);
    assert_non_null(playback);
    assert_int_equal(playback_first_tick(playback), 0);
    assert_int_equal(playback_last_tick(playback), TICKS);
    for (Tick tick = 0; tick <= TICKS; tick++) {
        assert_shows(playback, truth, tick);
        assert_non_null(playback_show(playback, (double)tick + 0.5, &error));
    }
    Random random = random_stream(1, 0);
    for (int i = 0; i < 40; i++) {
        assert_shows(playback, truth, random_below(&random, TICKS + 1));
    }
    playback_close(playback);
}

static void a_file_that_is_cut_anywhere_is_shown_up_to_the_cut(void **state)
{
    const Truth *truth = *state;
    FILE *file = fopen(truth->path, "r");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    fclose(file);

    int shown = 0;
    for (long cut = size - 1; cut > 0; cut = cut * 3 / 4) {
        assert_int_equal(truncate(truth->path, cut), 0);
        Error error;
        Playback *playback = playback_open(truth->path, (ReplicaEvents){0}, &error);
        if (playback) {
            assert_shows(playback, truth, playback_last_tick(playback));
            shown++;
        } else {
            assert_contains(error.message, truth->path);
        }
        playback_close(playback);
    }
    assert_true(shown > 5);
}

static void the_first_releases_recording_is_still_shown(void **state)
{
    (void)state;
    char path[PATH_MAX];
    const char *source = getenv("DROVER_SOURCE");
    snprintf(path, sizeof path, "%s/tests/fixtures/recording-1.drover", source ? source : ".");
    Error error;
    Playback *playback = playback_open(path, (ReplicaEvents){0}, &error);
    assert_non_null(playback);
    assert_int_equal(playback_last_tick(playback), 11 * TICKS_PER_SECOND);
    assert_non_null(playback_show(playback, 1e9, &error));
    const Session *session = playback_show(playback, 10, &error);
    assert_non_null(session);
    assert_int_equal(replica_actor_count(session_replica(session)), 6 + 3); // pen, sign and bot
    playback_close(playback);
}

static void a_span_of_ticks_that_no_run_has_is_refused(void **state)
{
    (void)state;
    const Tick spans[][2] = {{0, UINT64_MAX}, {UINT64_MAX, 0}, {5, 4}};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        Sealed file = sealed_open();
        Block block = {BLOCK_KEYFRAME, .first_tick = spans[i][0], .last_tick = spans[i][1]};
        stored_write_header(file.descriptor, STORED_RECORDING);
        stored_write_block(file.descriptor, (Block){.kind = BLOCK_START}, &(Bytes){0});
        stored_write_block(file.descriptor, block, &(Bytes){0});
        Error error;
        assert_null(playback_open(file.path, (ReplicaEvents){0}, &error));
        assert_contains(error.message, "claims to run from tick");
        close(file.descriptor);
    }
}

static void a_folder_is_not_taken_for_a_recording(void **state)
{
    (void)state;
    Error error;
    assert_null(playback_open(".", (ReplicaEvents){0}, &error));
    assert_contains(error.message, "it is a folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_is_shown_in_order_and_in_any_order),
        cmocka_unit_test(a_file_that_is_cut_anywhere_is_shown_up_to_the_cut),
        cmocka_unit_test(the_first_releases_recording_is_still_shown),
        cmocka_unit_test(a_span_of_ticks_that_no_run_has_is_refused),
        cmocka_unit_test(a_folder_is_not_taken_for_a_recording),
    };
    return cmocka_run_group_tests(tests, record_the_meadow, remove_recording);
}
