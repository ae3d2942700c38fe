// A checkpoint of a later release is refused even if its format is known: that release's world may
// mean something else by the same bytes.

#include "storage/checkpoint.h"

#include "common/hash.h"

void checkpoint_free(Checkpoint *checkpoint)
{
    ARRAY_FREE(&checkpoint->world);
    ARRAY_FREE(&checkpoint->bots);
    ARRAY_FREE(&checkpoint->access);
}

uint64_t checkpoint_hash_scene(const Scene *scene)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < scene->file_count; i++) {
        hash = hash_bytes(hash, scene->files[i]->bytes, scene->files[i]->size);
    }
    return hash;
}

static ProtobufCBinaryData lend(const Bytes *bytes)
{
    return (ProtobufCBinaryData){bytes->count, bytes->items};
}

int checkpoint_write(int descriptor, const Checkpoint *checkpoint)
{
    Drover__V1__Checkpoint stored = DROVER__V1__CHECKPOINT__INIT;
    stored.release = DROVER_VERSION;
    stored.tick = checkpoint->tick;
    stored.seed = checkpoint->seed;
    stored.scene_hash = checkpoint->scene_hash;
    stored.world = lend(&checkpoint->world);
    stored.bots = lend(&checkpoint->bots);
    stored.access = lend(&checkpoint->access);
    Bytes message = {0};
    codec_pack(&stored.base, &message);

    Block block = {BLOCK_CHECKPOINT, .first_tick = checkpoint->tick, .last_tick = checkpoint->tick};
    int failure = stored_write_header(descriptor, STORED_CHECKPOINT);
    failure = failure ? failure : stored_write_block(descriptor, block, &message);
    ARRAY_FREE(&message);
    return failure;
}

static Bytes copy(ProtobufCBinaryData data)
{
    Bytes bytes = {0};
    if (data.len > 0) {
        bytes_append(&bytes, data.data, data.len);
    }
    return bytes;
}

static StoredResult read_block(StoredFile *file, Checkpoint *checkpoint, Error *error)
{
    const Drover__V1__Checkpoint *stored =
        stored_read(file, 0, &drover__v1__checkpoint__descriptor, error);
    if (!stored) {
        return STORED_DAMAGED;
    }
    if (strverscmp(stored->release, DROVER_VERSION) > 0) {
        error_set(error, "%s is from a newer version of drover, %s; this is " DROVER_VERSION,
                  file->path, stored->release);
        return STORED_NEWER;
    }
    *checkpoint = (Checkpoint){stored->tick,        stored->seed,       stored->scene_hash,
                               copy(stored->world), copy(stored->bots), copy(stored->access)};
    return STORED_GOOD;
}

StoredResult checkpoint_read(const char *path, Checkpoint *checkpoint, Error *error)
{
    StoredFile file;
    StoredResult result = stored_open(&file, path, STORED_CHECKPOINT, error);
    if (result == STORED_GOOD) {
        result = read_block(&file, checkpoint, error);
    }
    stored_close(&file);
    return result;
}
