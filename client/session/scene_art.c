#include "session/scene_art.h"

static void release_files(FileCache *cache, const Art *art)
{
    for (uint32_t i = 0; i < art->file_count; i++) {
        if (art->files[i].bytes) {
            file_cache_release(cache, &art->files[i].hash);
        }
    }
}

void scene_art_clear(SceneArt *held)
{
    release_files(held->cache, &held->art);
    arena_free(&held->arena);
    ARRAY_FREE(&held->packed);
    ARRAY_FREE(&held->partial);
    *held = (SceneArt){.cache = held->cache, .serial = held->serial + 1};
}

// A description's sides are within the limits, so a PNG file that agrees is safe to decode.
static bool is_as_described(const ArtFile *file, const uint8_t *bytes, size_t size)
{
    uint32_t width, height;
    return size == file->size &&
           (file->type != FILE_PNG || (png_read_sides(bytes, size, &width, &height) &&
                                       width == file->width && height == file->height));
}

bool scene_art_lacks(const SceneArt *held, const ArtFile *file)
{
    return held->cache && !file->bytes && file->type != FILE_UNKNOWN;
}

static void hold_cached_files(SceneArt *held)
{
    for (uint32_t i = 0; i < held->art.file_count; i++) {
        ArtFile *file = (ArtFile *)&held->art.files[i];
        size_t size;
        const uint8_t *bytes =
            scene_art_lacks(held, file) ? file_cache_hold(held->cache, &file->hash, &size) : NULL;
        if (bytes && is_as_described(file, bytes, size)) {
            file->bytes = bytes;
        } else if (bytes) {
            file_cache_release(held->cache, &file->hash);
        }
    }
}

static bool is_same(const Bytes *a, const Bytes *b)
{
    return a->count == b->count && (a->count == 0 || memcmp(a->items, b->items, a->count) == 0);
}

bool scene_art_apply(SceneArt *held, const WireArt *wire)
{
    SceneArt next = {.cache = held->cache, .serial = held->serial + 1};
    if (wire) {
        codec_pack(&wire->base, &next.packed);
    }
    bool valid = codec_read_art(wire, &next.arena, &next.art);
    if (!valid || is_same(&next.packed, &held->packed)) {
        scene_art_clear(&next);
        return valid;
    }
    hold_cached_files(&next);
    // The server goes on with the file that it was sending, unless the list of files has changed.
    next.partial_hash = held->partial_hash;
    next.partial = held->partial;
    held->partial = (Bytes){0};
    scene_art_clear(held);
    *held = next;
    return true;
}

bool scene_art_apply_chunk(SceneArt *held, const WireFileChunk *chunk)
{
    ArtFile *file = (ArtFile *)art_file(&held->art, chunk->file);
    if (!file || !scene_art_lacks(held, file)) {
        return file != NULL;
    }
    Bytes *partial = &held->partial;
    if (chunk->offset == 0) {
        held->partial_hash = file->hash;
        partial->count = 0;
    }
    if (!file_hash_equals(&held->partial_hash, &file->hash) || chunk->offset != partial->count ||
        partial->count + chunk->data.len > file->size) {
        return false;
    }
    bytes_append(partial, chunk->data.data, chunk->data.len);
    if (partial->count < file->size) {
        return true;
    }
    if (is_as_described(file, partial->items, partial->count)) {
        file->bytes = file_cache_accept(held->cache, &file->hash, partial);
    }
    ARRAY_FREE(partial);
    held->serial++;
    return file->bytes != NULL;
}

ArtProgress scene_art_progress(const SceneArt *held)
{
    ArtProgress progress = {.serial = held->serial};
    for (uint32_t i = 0; i < held->art.file_count; i++) {
        const ArtFile *file = &held->art.files[i];
        bool is_partial =
            file_hash_equals(&file->hash, &held->partial_hash) && held->partial.count < file->size;
        if (file->bytes || scene_art_lacks(held, file)) {
            progress.bytes += file->bytes ? file->size : is_partial ? held->partial.count : 0;
            progress.total_bytes += file->size;
        }
    }
    return progress;
}
