// A checkpoint of a later release is refused even if its format is known: that release's world may
// mean something else by the same bytes.

#include "storage/checkpoint.h"

#include "base/hash.h"
#include "scene/files.h"
#include "scene/fingerprint.h"
#include "scene/misreading.h"
#include "storage/recorded.h"

void checkpoint_free(Checkpoint *checkpoint)
{
    ARRAY_FREE(&checkpoint->world);
    ARRAY_FREE(&checkpoint->bots);
    ARRAY_FREE(&checkpoint->access);
    ARRAY_FREE(&checkpoint->built_in_files);
    ARRAY_FREE(&checkpoint->room);
    ARRAY_FREE(&checkpoint->scripts);
}

SceneStamp scene_stamp(const Scene *scene)
{
    uint64_t hash = file_is_built_in(scene->files[0]) ? hash_text(scene->files[0]->path) : 0;
    uint64_t misread_hash = hash;
    Arena arena = {0};
    for (uint32_t i = 0; i < scene->text_file_count; i++) {
        const SceneFile *file = scene->files[i];
        if (!file_is_built_in(file)) {
            const char *encoding = misreading_encoding(&arena, file);
            SceneFile old = encoding ? misreading_of(&arena, *file, encoding) : *file;
            hash = hash_bytes(hash, file->bytes, file->size);
            misread_hash = hash_bytes(misread_hash, old.bytes, old.size);
        }
    }
    arena_free(&arena);
    return (SceneStamp){hash, scene_structure(scene), misread_hash};
}

void checkpoint_keep_built_in_files(Checkpoint *checkpoint, const Scene *scene)
{
    Arena arena = {0};
    Drover__V1__BuiltInFiles kept = DROVER__V1__BUILT_IN_FILES__INIT;
    kept.files = recorded_write_files(scene, &arena);
    // Pictures and sounds change nothing in a world, so it can do with those of any release.
    for (uint32_t i = 0; i < scene->text_file_count; i++) {
        if (file_is_built_in(scene->files[i])) {
            kept.files[kept.n_files++] = kept.files[i];
        }
    }
    checkpoint->built_in_files.count = 0;
    codec_pack(&kept.base, &checkpoint->built_in_files);
    arena_free(&arena);
}

static bool has_file(const Scene *scene, const SceneFile *file)
{
    for (uint32_t i = 0; i < scene->file_count; i++) {
        const SceneFile *own = scene->files[i];
        if (strcmp(own->path, file->path) == 0) {
            return own->size == file->size &&
                   (own->size == 0 || memcmp(own->bytes, file->bytes, own->size) == 0);
        }
    }
    return false;
}

const SceneFile *checkpoint_recall_files(const Checkpoint *checkpoint, const Scene *scene,
                                         Arena *arena, uint32_t *count)
{
    const Drover__V1__BuiltInFiles *kept =
        codec_unpack(&drover__v1__built_in_files__descriptor, checkpoint->built_in_files.items,
                     checkpoint->built_in_files.count, arena);
    if (!kept) {
        return NULL;
    }
    // The scene's own file comes first, from whichever of the two lists has it.
    SceneFile *files = ARENA_NEW(arena, SceneFile, scene->file_count + kept->n_files + 1);
    *count = 0;
    uint32_t built_in_texts = 0;
    for (uint32_t i = 0; i < scene->file_count; i++) {
        built_in_texts += i < scene->text_file_count && file_is_built_in(scene->files[i]);
        if (!file_is_built_in(scene->files[i])) {
            files[(*count)++] = *scene->files[i];
        }
    }
    const SceneFile *copies = recorded_read_files(kept->files, kept->n_files, arena);
    bool differs = kept->n_files != built_in_texts;
    for (size_t i = 0; i < kept->n_files; i++) {
        differs = differs || !has_file(scene, &copies[i]);
        files[(*count)++] = copies[i];
    }
    // The folder itself, so that this release's files stay out even if no copy was kept.
    files[(*count)++] = (SceneFile){BUILTIN_FOLDER, "", 0};
    return differs ? files : NULL;
}

void checkpoint_keep_scripts(Checkpoint *checkpoint, const Scene *scene)
{
    Arena arena = {0};
    uint32_t count;
    const SceneFile **scripts = scene_list_scripts(scene, &arena, &count);
    Drover__V1__Scripts kept = DROVER__V1__SCRIPTS__INIT;
    kept.n_texts = count;
    kept.texts = ARENA_NEW(&arena, ProtobufCBinaryData, count);
    for (uint32_t i = 0; i < count; i++) {
        kept.texts[i] = (ProtobufCBinaryData){scripts[i]->size, (uint8_t *)scripts[i]->bytes};
    }
    checkpoint->scripts.count = 0;
    codec_pack(&kept.base, &checkpoint->scripts);
    arena_free(&arena);
}

const SceneFile *checkpoint_recall_scripts(const Checkpoint *checkpoint, const Scene *scene,
                                           Arena *arena)
{
    const Drover__V1__Scripts *kept =
        codec_unpack(&drover__v1__scripts__descriptor, checkpoint->scripts.items,
                     checkpoint->scripts.count, arena);
    uint32_t count;
    const SceneFile **scripts = scene_list_scripts(scene, arena, &count);
    if (!kept || kept->n_texts != count) {
        return NULL;
    }
    SceneFile *files = ARENA_NEW(arena, SceneFile, scene->file_count);
    bool differs = false;
    for (uint32_t i = 0; i < scene->file_count; i++) {
        files[i] = *scene->files[i];
        for (uint32_t j = 0; j < count; j++) {
            if (scripts[j] == scene->files[i]) {
                files[i].bytes = (const char *)kept->texts[j].data;
                files[i].size = kept->texts[j].len;
                differs = differs || !has_file(scene, &files[i]);
            }
        }
    }
    return differs ? files : NULL;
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
    stored.scene_hash = checkpoint->scene.hash;
    stored.scene_structure = checkpoint->scene.structure;
    stored.storage_token = checkpoint->storage_token;
    stored.paused = checkpoint->is_paused;
    stored.world = lend(&checkpoint->world);
    stored.bots = lend(&checkpoint->bots);
    stored.access = lend(&checkpoint->access);
    stored.built_in_files = lend(&checkpoint->built_in_files);
    stored.scripts = lend(&checkpoint->scripts);
    stored.room = lend(&checkpoint->room);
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
    *checkpoint = (Checkpoint){
        .tick = stored->tick,
        .seed = stored->seed,
        .scene = {.hash = stored->scene_hash, .structure = stored->scene_structure},
        .storage_token = stored->storage_token,
        .is_paused = stored->paused,
        .world = copy(stored->world),
        .bots = copy(stored->bots),
        .access = copy(stored->access),
        .built_in_files = copy(stored->built_in_files),
        .room = copy(stored->room),
        .scripts = copy(stored->scripts),
    };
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
