// A recording: run again as by drover replay, though past any hash that differs, and then shown as
// by the viewer, forward and back.

#include <unistd.h>

#include "client_net/playback.h"
#include "fuzz/exercise.h"
#include "fuzz/fuzz.h"
#include "fuzz/onlooker.h"
#include "fuzz/parts.h"
#include "fuzz/sealed.h"
#include "room/run/run.h"
#include "room/run/scene_open.h"
#include "scene/scene.h"
#include "storage/recording.h"

enum {
    MOST_STEPS = 12
};

static Scene *open_if_small(const SceneFile *files, uint32_t count)
{
    Problems problems = {0};
    Scene *scene = scene_open_files(files, count, &problems);
    problems_free(&problems);
    if (scene && !exercise_is_small(scene)) {
        scene_free(scene);
        return NULL;
    }
    return scene;
}

static void follow(Recording *recording, Run *run)
{
    for (int i = 0; i < MOST_STEPS && exercise_view(run_view(run)); i++) {
        RecordingStep step;
        Error error = {0};
        RecordingNext next = recording_next(recording, &step, &error);
        if (next != RECORDING_STEP) {
            assert(next != RECORDING_DAMAGED || error.message[0]);
            return;
        }
        Scene *scene = step.file_count > 0 ? open_if_small(step.files, step.file_count) : NULL;
        if (scene) {
            run_replace_scene(run, scene);
        }
        for (uint32_t j = 0; j < step.input_count; j++) {
            ARRAY_PUSH(&run_inputs(run)->list, step.inputs[j]);
        }
        run_step(run);
        run_publish(run);
        run_report(run);
    }
}

static void replay(const char *path)
{
    RecordingStart start;
    Error error = {0};
    Recording *recording = recording_open(path, &start, &error);
    if (!recording) {
        assert(error.message[0]);
        return;
    }
    Scene *scene = sealed_world_is_large(&start.saved_world)
                       ? NULL
                       : open_if_small(start.files, start.file_count);
    Checkpoint resume = {.seed = start.seed, .world = start.saved_world};
    RunOptions options = {.simd = exercise_simd(), .has_simd = true, .resume = &resume};
    const Log log = {0};
    Run *run = scene ? run_create(scene, &options, NULL, &log, &error) : NULL;
    if (run) {
        follow(recording, run);
        run_finish(run, &(RunResult){0}, &error);
    }
    recording_close(recording);
}

static void show(const char *path)
{
    Error error = {0};
    Playback *playback = playback_open(path, (ReplicaEvents){0}, &error);
    assert(playback || error.message[0]);
    const double shares[] = {0, 0.45, 1, 0.2};
    for (int i = 0; playback && i < 4; i++) {
        double first = (double)playback_first_tick(playback);
        double tick = first + shares[i] * ((double)playback_last_tick(playback) - first);
        const Session *session = playback_show(playback, tick, &error);
        assert(session || error.message[0]);
        if (session) {
            onlooker_look(session, tick);
        }
    }
    playback_close(playback);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Sealed file = sealed_open();
    sealed_write(&file, data, size);
    replay(file.path);
    show(file.path);
    close(file.descriptor);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    return parts_mutate(data, size, most, seed);
}
