// Adds files to a scene's art: each is checked by itself, and then against the limits of all.

#include "base/hash.h"
#include "media/media.h"
#include "scene/keys/art.h"

typedef bool FileCheck(ArtFile *file, Error *error);

static uint64_t pixels_of(const ArtFile *file)
{
    return file->type == FILE_PNG ? (uint64_t)file->width * file->height : 0;
}

static bool check_room(const Art *art, const ArtFile *file, Error *error)
{
    uint64_t bytes = file->size, pixels = pixels_of(file);
    for (uint32_t i = 0; i < art->file_count; i++) {
        bytes += art->files[i].size;
        pixels += pixels_of(&art->files[i]);
    }
    if (art->file_count == LIMIT_ART_FILES) {
        return error_set(error, "the scene is past the limit of %d files of art", LIMIT_ART_FILES);
    }
    if (bytes > LIMIT_ART_BYTES) {
        return error_set(error, "the scene's art is past the limit of %d MiB in all",
                         LIMIT_ART_BYTES >> 20);
    }
    return pixels <= LIMIT_ART_PIXELS ||
           error_set(error, "the scene's PNG files are past the limit of %d pixels in all",
                     LIMIT_ART_PIXELS);
}

static uint32_t add_file(Binder *binder, ArtFile file, FileCheck *check, Error *error)
{
    Art *art = binder->art;
    file.hash = file_hash(file.bytes, file.size);
    uint32_t known = art_find_file(art, &file.hash);
    if (check && !check(&file, error)) {
        return NO_FILE;
    }
    if (known != NO_FILE || !check_room(art, &file, error)) {
        return known;
    }
    if (!art->files) {
        art->files = ARENA_NEW(binder->arena, ArtFile, LIMIT_ART_FILES);
    }
    ((ArtFile *)art->files)[art->file_count] = file;
    return ++art->file_count;
}

// A map may name one picture for each of thousands of tiles, so each path is checked only once.
static uint32_t add_path(Binder *binder, const char *path, FileCheck *check, Error *error)
{
    const SceneFile *source = files_open_binary(binder->files, path, error);
    if (!source) {
        return NO_FILE;
    }
    uint64_t key = (uintptr_t)source + (check == media_check_sound);
    uint32_t number = int_map_get(&binder->art_numbers, key);
    if (number == INT_MAP_ABSENT) {
        ArtFile file = {.bytes = (const uint8_t *)source->bytes, .size = (uint32_t)source->size};
        number = add_file(binder, file, check, error);
    }
    if (number != NO_FILE) {
        int_map_set(&binder->art_numbers, key, number);
    }
    return number;
}

uint32_t art_add_image(Binder *binder, const char *path, Place place, ArtNeed need)
{
    Error error;
    uint32_t number = add_path(binder, path, media_check_image, &error);
    if (number == NO_FILE) {
        (need == ART_REQUIRED ? problems_error : problems_warn)(
            binder->problems, place, "cannot use the image \"%.400s\": %s", path, error.message);
    }
    return number;
}

uint32_t art_add_sound(Binder *binder, const char *path, Place place)
{
    Error error;
    uint32_t number = add_path(binder, path, media_check_sound, &error);
    if (number == NO_FILE) {
        problems_error(binder->problems, place, "cannot use the sound \"%.400s\": %s", path,
                       error.message);
    }
    return number;
}

void art_set_map(Binder *binder, const void *bytes, size_t size, Place place)
{
    Error error;
    if (size > LIMIT_ART_FILE_BYTES) {
        error_set(&error, "they are past the limit of %d MiB", LIMIT_ART_FILE_BYTES >> 20);
    } else if (size > 0) {
        ArtFile file = {.type = FILE_MAP,
                        .size = (uint32_t)size,
                        .bytes = arena_copy(binder->arena, bytes, size)};
        binder->art->map = add_file(binder, file, NULL, &error);
    }
    if (size > 0 && binder->art->map == NO_FILE) {
        problems_warn(binder->problems, place, "the map's pictures are left out: %s",
                      error.message);
    }
}

const ArtFile *art_file_of(const Binder *binder, uint32_t number)
{
    return art_file(binder->art, number);
}

// What a scene's own keys say is in its structure, so this covers only what other files can change.
uint64_t art_digest(const Art *art)
{
    uint64_t hash = art->ground;
    for (uint32_t i = 0; i < art->file_count; i++) {
        hash = hash_bytes(hash, art->files[i].hash.bytes, FILE_HASH_BYTES);
    }
    for (uint32_t i = 0; i < art->look_count; i++) {
        hash = hash_combine(hash_combine(hash, art->looks[i].image), art->looks[i].tint);
    }
    for (uint32_t i = 0; i < art->sound_count; i++) {
        hash = hash_combine(hash, art->sounds[i].file);
    }
    return hash;
}
