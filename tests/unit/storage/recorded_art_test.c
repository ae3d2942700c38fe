// A recording shows each moment with the pictures of that moment.

#include <stdio.h>
#include <unistd.h>

#include "client_net/playback.h"
#include "room/run/run.h"
#include "scene/scene.h"
#include "unit/testing.h"

enum {
    EDIT_TICK = 12 * TICKS_PER_SECOND, // between keyframes
    LAST_TICK = 25 * TICKS_PER_SECOND,
};

static const char SCENE[] = "world: {size: [1000, 1000]}\nlooks: {fox: fox.svg}";
static const char *const PICTURES[] = {
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'/>",
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'/>",
};

static Scene *scene_with(const char *picture)
{
    SceneFile files[] = {{"game.yaml", SCENE, sizeof SCENE - 1},
                         {"fox.svg", picture, strlen(picture)}};
    Problems problems = {0};
    Scene *scene = scene_load_files(files, 2, &problems);
    problems_free(&problems);
    assert_non_null(scene);
    return scene;
}

static void record(const char *path)
{
    Log log = {0};
    Error error;
    RunOptions options = {.record_path = path};
    Run *run = run_create(scene_with(PICTURES[0]), &options, NULL, &log, &error);
    while (run_view(run)->tick < LAST_TICK) {
        if (run_view(run)->tick == EDIT_TICK) {
            assert_true(run_replace_scripts(run, scene_with(PICTURES[1])));
        }
        run_step(run);
        run_publish(run);
        run_report(run);
    }
    assert_true(run_finish(run, &(RunResult){0}, &error));
}

static void each_moment_has_its_own_pictures_in_any_order(void **state)
{
    (void)state;
    char path[] = "/tmp/drover-playback-XXXXXX";
    close(mkstemp(path));
    record(path);
    Error error;
    Playback *playback = playback_open(path, (ReplicaEvents){0}, &error);
    const Tick ticks[] = {LAST_TICK, 0, EDIT_TICK, EDIT_TICK + 1, LAST_TICK};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++) {
        const Art *art = session_art(playback_show(playback, (double)ticks[i], &error));
        const ArtFile *file = art_file(art, art_look(art, FIRST_SCENE_LOOK)->image);
        assert_non_null(file->bytes);
        assert_memory_equal(file->bytes, PICTURES[ticks[i] > EDIT_TICK], file->size);
    }
    playback_close(playback);
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_moment_has_its_own_pictures_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
