// One block is in memory at a time, however long the recording.

#include "storage/recording.h"

#include "base/memory.h"
#include "base/text.h"
#include "storage/recorded.h"

struct Recording {
    StoredFile file;
    char release[LIMIT_NAME_BYTES + 1];
    uint32_t next_block;
    const Drover__V1__RecordedTicks *ticks; // of the block before that
    size_t next_step;
    Arena arena; // for one step
};

static Bytes borrow(ProtobufCBinaryData data)
{
    return (Bytes){.items = data.data, .count = (uint32_t)data.len};
}

static bool read_start(Recording *recording, RecordingStart *start, Error *error)
{
    const Drover__V1__RecordingStart *stored =
        stored_read(&recording->file, 0, &drover__v1__recording_start__descriptor, error);
    if (!stored) {
        return false;
    }
    text_copy(recording->release, sizeof recording->release, stored->release);
    *start = (RecordingStart){
        .seed = stored->seed,
        .files = recorded_read_files(stored->files, stored->n_files, &recording->arena),
        .file_count = (uint32_t)stored->n_files,
        .saved_world = borrow(stored->world),
        .answers = borrow(stored->answers),
    };
    recording->next_block = 1;
    return start->file_count > 0 || error_set(error, "%s has no scene", recording->file.path);
}

Recording *recording_open(const char *path, RecordingStart *start, Error *error)
{
    Recording *recording = MEMORY_NEW(Recording);
    if (stored_open(&recording->file, path, STORED_RECORDING, error) != STORED_GOOD ||
        !read_start(recording, start, error)) {
        recording_close(recording);
        return NULL;
    }
    return recording;
}

void recording_close(Recording *recording)
{
    stored_close(&recording->file);
    arena_free(&recording->arena);
    free(recording);
}

const char *recording_release(const Recording *recording)
{
    return recording->release;
}

double recording_share_read(const Recording *recording)
{
    return (double)recording->next_block / recording->file.blocks.count;
}

static bool read_step(Recording *recording, const Drover__V1__RecordedStep *stored,
                      RecordingStep *step)
{
    arena_reset(&recording->arena);
    Input *inputs = ARENA_NEW(&recording->arena, Input, stored->n_inputs);
    *step = (RecordingStep){
        .tick = stored->tick,
        .hash = stored->hash,
        .keeps_world = stored->keeps_world,
        .forgets_rounds = stored->forgets_rounds,
        .answers = borrow(stored->answers),
        .inputs = inputs,
        .input_count = (uint32_t)stored->n_inputs,
        .files = recorded_read_files(stored->files, stored->n_files, &recording->arena),
        .file_count = (uint32_t)stored->n_files,
    };
    for (size_t i = 0; i < stored->n_inputs; i++) {
        if (!recorded_read_input(stored->inputs[i], &recording->arena, &inputs[i])) {
            return false;
        }
    }
    return true;
}

RecordingNext recording_next(Recording *recording, RecordingStep *step, Error *error)
{
    StoredFile *file = &recording->file;
    while (!recording->ticks || recording->next_step == recording->ticks->n_steps) {
        if (recording->next_block == file->blocks.count) {
            return RECORDING_CUT_SHORT;
        }
        uint32_t block = recording->next_block++;
        recording->ticks = stored_read(file, block, &drover__v1__recorded_ticks__descriptor, error);
        recording->next_step = 0;
        if (!recording->ticks) {
            return RECORDING_DAMAGED;
        }
        if (file->blocks.items[block].kind == BLOCK_END) {
            *step = (RecordingStep){.answers = borrow(recording->ticks->last_answers)};
            return RECORDING_FINISHED;
        }
    }
    if (!read_step(recording, recording->ticks->steps[recording->next_step++], step)) {
        error_set(error, "%s has an input at tick %llu that this version does not know", file->path,
                  (unsigned long long)step->tick);
        return RECORDING_DAMAGED;
    }
    return RECORDING_STEP;
}
