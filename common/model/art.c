#include "model/art.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

#include "base/integers.h"

const char *const BUILT_IN_SOUNDS[] = {"bark", "bleat", "pen",  "hurdle", "crash", "horn",
                                       "coin", "win",   "lose", "howl",   "click", NULL};

FileHash file_hash(const void *bytes, size_t size)
{
    static_assert(FILE_HASH_BYTES == crypto_hash_sha256_BYTES, "a file's hash is SHA-256");
    FileHash hash;
    crypto_hash_sha256(hash.bytes, bytes, size);
    return hash;
}

bool file_hash_equals(const FileHash *a, const FileHash *b)
{
    return memcmp(a->bytes, b->bytes, FILE_HASH_BYTES) == 0;
}

bool png_read_sides(const uint8_t *bytes, size_t size, uint32_t *width, uint32_t *height)
{
    // The signature, then the length and the name of the chunk that must come first.
    static const char START[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    size_t sides_at = sizeof START - 1;
    if (size < sides_at + 8 || memcmp(bytes, START, sides_at) != 0) {
        return false;
    }
    *width = uint32_from_big_endian(bytes + sides_at);
    *height = uint32_from_big_endian(bytes + sides_at + 4);
    return true;
}

const ArtFile *art_file(const Art *art, uint32_t number)
{
    return number != NO_FILE && number <= art->file_count ? &art->files[number - 1] : NULL;
}

uint32_t art_find_file(const Art *art, const FileHash *hash)
{
    for (uint32_t i = 0; i < art->file_count; i++) {
        if (file_hash_equals(&art->files[i].hash, hash)) {
            return i + 1;
        }
    }
    return NO_FILE;
}

const ArtLook *art_look(const Art *art, Look look)
{
    for (uint32_t i = 0; i < art->look_count; i++) {
        if (art->looks[i].number == look) {
            return &art->looks[i];
        }
    }
    return NULL;
}

const char *art_look_name(const Art *art, Look look)
{
    const ArtLook *own = art_look(art, look);
    return own ? own->name : LOOK_NAMES[look_built_in(look)];
}

bool art_is_flat(const Art *art, Look look)
{
    const ArtLook *own = art_look(art, look);
    return own ? own->is_flat : look >= LOOK_WATER && look <= LOOK_STRAW;
}

uint32_t art_sound(const Art *art, const char *name)
{
    for (uint32_t i = 0; i < art->sound_count; i++) {
        if (strcmp(art->sounds[i].name, name) == 0) {
            return art->sounds[i].file;
        }
    }
    return NO_FILE;
}
