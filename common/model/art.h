// A scene's art and sound, as the server loads it and as a client is told of it.
//
// A file is named by the SHA-256 of its bytes, so whoever has it from any scene or server has it
// for all. Within one Art, files also have numbers, from 1.

#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/look.h"

enum {
    FILE_HASH_BYTES = 32,
    NO_FILE = 0,

    LIMIT_ART_FILES = 256,
    LIMIT_ART_FILE_BYTES = 8 << 20,
    LIMIT_ART_BYTES = 32 << 20,
    LIMIT_IMAGE_SIDE = 4096,
    LIMIT_ART_PIXELS = 64 << 20, // of all PNG files together
    LIMIT_LOOKS = LOOK_NUMBERS - FIRST_SCENE_LOOK,
    LIMIT_LOOK_FRAMES = 64,
    LIMIT_SOUNDS = 128,
};

// From the server. Its arguments are the sound's name and, unless it is heard everywhere, x and y.
#define CALL_PLAY_SOUND "sound.play"

// The sounds that every client has, with a null at the end.
extern const char *const BUILT_IN_SOUNDS[];

typedef struct FileHash {
    uint8_t bytes[FILE_HASH_BYTES];
} FileHash;

// These numbers go on the wire: add to the end.
typedef enum FileType {
    FILE_UNKNOWN, // from a later version
    FILE_PNG,
    FILE_SVG,
    FILE_OGG,
    FILE_WAV,
    FILE_MAP, // a map's layers of pictures
    FILE_TYPE_COUNT,
} FileType;

typedef struct ArtFile {
    FileHash hash;
    FileType type;
    uint32_t size;
    uint32_t width, height; // of a picture, in pixels
    const uint8_t *bytes;   // in a client, null until all have come
} ArtFile;

typedef struct ArtLook {
    const char *name;
    Look number;          // a built-in look's, if it replaces that
    uint32_t image, tint; // files
    float size;           // one frame's width in centimetres; 0 to go by `radii`
    float radii;          // its width in the actor's radii; 0 for 2
    uint32_t frames;
    float light; // its radius at night
    Colour colour;
    Colour edge; // of the rim round a flat area
    bool turns, is_flat;
} ArtLook;

typedef struct ArtSound {
    const char *name;
    uint32_t file;
} ArtSound;

// All zero is a scene with none of its own.
typedef struct Art {
    Colour ground;
    float night; // how dark it is, from 0 to 1
    const ArtFile *files;
    const ArtLook *looks;
    const ArtSound *sounds;
    uint32_t file_count, look_count, sound_count;
    uint32_t map; // a file
    // On a server: the scene is built in, so its files may go to those who have not joined.
    bool is_public;
} Art;

FileHash file_hash(const void *bytes, size_t size);
bool file_hash_equals(const FileHash *a, const FileHash *b);
// The sides that a PNG file's header gives. False if it has no such header.
bool png_read_sides(const uint8_t *bytes, size_t size, uint32_t *width, uint32_t *height);

// Null for NO_FILE.
const ArtFile *art_file(const Art *art, uint32_t number);
// The number of the file with that hash, or NO_FILE.
uint32_t art_find_file(const Art *art, const FileHash *hash);
// Null unless the scene defines that look, or replaces it.
const ArtLook *art_look(const Art *art, Look look);
// "ball" for a number that means nothing here.
const char *art_look_name(const Art *art, Look look);
// Whether it fills an area on the ground.
bool art_is_flat(const Art *art, Look look);
// The file of the scene's sound of that name, or NO_FILE.
uint32_t art_sound(const Art *art, const char *name);
