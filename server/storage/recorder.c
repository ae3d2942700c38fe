// A second's ticks gather in memory, and are then compressed and appended as one block, off the
// tick's thread. So a crash costs the last second and nothing else.
//
// The pictures come from a replication of the recorder's own, with one spectator on it.

#include "storage/recorder.h"

#include <errno.h>

#include "base/memory.h"
#include "os/background_job.h"
#include "replication/replication.h"
#include "storage/recorded.h"

enum {
    BLOCK_TICKS_AT_MOST = TICKS_PER_SECOND,
    BLOCK_BYTES_AT_MOST = 8 << 20,
    KEYFRAME_TICKS = 10 * TICKS_PER_SECOND,
};

typedef struct Batch {
    Block block; // of kind 0 while it is empty
    Bytes message;
} Batch;

// What one spectator has been sent during this tick.
typedef struct Spectator {
    Recorder *recorder;
    Connection *connection;
    ARRAY(ProtobufCBinaryData) messages;
} Spectator;

struct Recorder {
    const char *path;
    Spool *spool;
    atomic_int failure; // the first errno; EAGAIN if the reader stalled
    Batch gathering, writing;
    BackgroundJob job;

    Arena arena; // for one tick
    Replication *replication;
    Spectator spectators[2]; // at a keyframe, one takes over from the other
    uint32_t present;
    Tick next_keyframe;
};

static void write_batch(void *context)
{
    Recorder *recorder = context;
    if (recorder->failure != 0) {
        return;
    }
    Bytes packed = {0};
    if (recorder->writing.block.kind == BLOCK_START) {
        stored_pack_header(STORED_RECORDING, &packed);
    }
    int failure = stored_pack_block(recorder->writing.block, &recorder->writing.message, &packed);
    if (failure == 0) {
        failure = spool_add(recorder->spool, packed.items, packed.count)
                      ? spool_failure(recorder->spool)
                      : EAGAIN;
    }
    recorder->failure = failure;
    ARRAY_FREE(&packed);
}

// If the disk is a whole block behind, this waits for it: a recording with a gap would be useless.
static void send_batch(Recorder *recorder)
{
    if (recorder->gathering.block.kind == 0) {
        return;
    }
    background_job_wait(&recorder->job);
    Bytes spare = recorder->writing.message;
    spare.count = 0;
    recorder->writing = recorder->gathering;
    recorder->gathering = (Batch){.message = spare};
    background_job_start(&recorder->job, write_batch, recorder);
}

// Messages that are laid end to end read as one, with their lists joined.
static void gather(Recorder *recorder, Tick tick, const Drover__V1__RecordedTicks *ticks)
{
    Block *block = &recorder->gathering.block;
    if (block->kind == 0) {
        *block = (Block){.kind = BLOCK_TICKS, .first_tick = tick};
    }
    block->last_tick = tick;
    codec_pack(&ticks->base, &recorder->gathering.message);
}

static ProtobufCBinaryData map_of(const Scene *scene)
{
    const ArtFile *map = art_file(&scene->art, scene->art.map);
    return map ? (ProtobufCBinaryData){map->size, (uint8_t *)map->bytes} : (ProtobufCBinaryData){0};
}

Recorder *recorder_open(const Output *output, const Scene *scene, uint64_t seed,
                        const Bytes *saved_world, const Bytes *answers, JobPool *writers,
                        Error *error)
{
    Spool *spool = output_open_spool(output, error);
    if (!spool) {
        return NULL;
    }
    ReplicationOptions options = replication_default_options();
    Recorder *recorder = MEMORY_NEW(Recorder);
    recorder->path = output->path;
    recorder->spool = spool;
    recorder->job.pool = writers;
    recorder->replication = replication_create(&options);

    Drover__V1__RecordingStart start = DROVER__V1__RECORDING_START__INIT;
    start.release = DROVER_VERSION;
    start.seed = seed;
    start.n_files = scene->file_count;
    start.files = recorded_write_files(scene, &recorder->arena);
    start.map = map_of(scene);
    start.world = (ProtobufCBinaryData){saved_world->count, saved_world->items};
    start.answers = (ProtobufCBinaryData){answers->count, answers->items};
    recorder->gathering.block.kind = BLOCK_START;
    codec_pack(&start.base, &recorder->gathering.message);
    send_batch(recorder);
    return recorder;
}

bool recorder_close(Recorder *recorder, const Bytes *answers, Error *error)
{
    if (!recorder) {
        return true;
    }
    send_batch(recorder);
    recorder->gathering.block = (Block){BLOCK_END, .first_tick = UINT64_MAX};
    Drover__V1__RecordedTicks last = DROVER__V1__RECORDED_TICKS__INIT;
    last.last_answers = (ProtobufCBinaryData){answers->count, answers->items};
    codec_pack(&last.base, &recorder->gathering.message);
    send_batch(recorder);
    background_job_wait(&recorder->job);
    int failure = spool_drain(recorder->spool, OUTPUT_PATIENCE_MS) ? recorder->failure : EAGAIN;
    int closing_failure = spool_close(recorder->spool);
    failure = failure ? failure : closing_failure;
    bool complete =
        failure == 0 || error_set(error, "cannot write the recording to %s: %s", recorder->path,
                                  failure == EAGAIN ? "nothing was reading it" : strerror(failure));
    replication_destroy(recorder->replication);
    for (size_t i = 0; i < COUNT_OF(recorder->spectators); i++) {
        ARRAY_FREE(&recorder->spectators[i].messages);
    }
    ARRAY_FREE(&recorder->gathering.message);
    ARRAY_FREE(&recorder->writing.message);
    arena_free(&recorder->arena);
    free(recorder);
    return complete;
}

void recorder_add_step(Recorder *recorder, const StepRecord *record)
{
    Arena *arena = &recorder->arena;
    arena_reset(arena);
    Drover__V1__RecordedStep step = DROVER__V1__RECORDED_STEP__INIT;
    step.tick = record->tick;
    step.hash = record->hash;
    step.answers = (ProtobufCBinaryData){record->answers->count, record->answers->items};
    step.n_inputs = record->input_count;
    step.inputs = ARENA_NEW(arena, Drover__V1__RecordedInput *, step.n_inputs);
    for (uint32_t i = 0; i < step.n_inputs; i++) {
        step.inputs[i] = recorded_write_input(&record->inputs[i], arena);
    }
    if (record->new_scene) {
        step.keeps_world = record->keeps_world;
        step.forgets_rounds = record->forgets_rounds;
        step.n_files = record->new_scene->file_count;
        step.files = recorded_write_files(record->new_scene, arena);
        step.map = map_of(record->new_scene);
    }
    Drover__V1__RecordedTicks ticks = DROVER__V1__RECORDED_TICKS__INIT;
    ticks.n_steps = 1;
    ticks.steps = (Drover__V1__RecordedStep *[]){&step};
    gather(recorder, record->tick, &ticks);
}

static void hear(void *context, Channel channel, const uint8_t *data, size_t size)
{
    (void)channel;
    Spectator *spectator = context;
    uint8_t *copy = arena_copy(&spectator->recorder->arena, data, size);
    ARRAY_PUSH(&spectator->messages, (ProtobufCBinaryData){size, copy});
}

static void gather_picture(Recorder *recorder, Spectator *spectator, Tick tick)
{
    Drover__V1__RecordedPicture picture = DROVER__V1__RECORDED_PICTURE__INIT;
    picture.tick = tick;
    picture.n_messages = spectator->messages.count;
    picture.messages = spectator->messages.items;
    Drover__V1__RecordedTicks ticks = DROVER__V1__RECORDED_TICKS__INIT;
    ticks.n_pictures = 1;
    ticks.pictures = (Drover__V1__RecordedPicture *[]){&picture};
    gather(recorder, tick, &ticks);
    spectator->messages.count = 0;
}

void recorder_add_view(Recorder *recorder, const View *view)
{
    Spectator *present = &recorder->spectators[recorder->present];
    Spectator *next = &recorder->spectators[!recorder->present];
    bool is_keyframe = view->tick >= recorder->next_keyframe;
    if (is_keyframe) {
        ConnectionOptions options =
            replication_default_connection((Carrier){.context = next, .send = hear});
        options.is_recording = true;
        options.features = FEATURE_BIT(FEATURE_WIDGETS) | FEATURE_BIT(FEATURE_ART);
        next->recorder = recorder;
        next->connection = replication_connect(recorder->replication, &options);
    }
    replication_publish(recorder->replication, view);
    replication_flush(recorder->replication);

    if (present->connection) {
        gather_picture(recorder, present, view->tick);
    }
    if (is_keyframe && present->connection) {
        replication_disconnect(recorder->replication, present->connection, PLAYER_LEAVES);
        send_batch(recorder);
    }
    if (is_keyframe) {
        gather_picture(recorder, next, view->tick);
        recorder->gathering.block.kind = BLOCK_KEYFRAME;
        recorder->present = !recorder->present;
        recorder->next_keyframe = view->tick + KEYFRAME_TICKS;
    }
    if (view->tick - recorder->gathering.block.first_tick + 1 >= BLOCK_TICKS_AT_MOST ||
        recorder->gathering.message.count >= BLOCK_BYTES_AT_MOST) {
        send_batch(recorder);
    }
}

bool recorder_is_broken(const Recorder *recorder)
{
    return recorder->failure != 0;
}
