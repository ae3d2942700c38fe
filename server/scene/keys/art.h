// A scene's `looks` and `sounds`, and the list of files that its clients will be sent. The same
// bytes under two paths are one file.

#pragma once

#include "scene/keys/binder.h"

typedef enum ArtNeed {
    ART_REQUIRED,
    ART_OPTIONAL, // what is wrong with it is a warning
} ArtNeed;

extern const Key LOOK_KEYS[];

// These are read before any actor, which may name them.
KeyReader read_looks;
KeyReader read_sounds;
// The name of one that is built in or the scene's own: as a Look, and as its text.
KeyReader read_look;
KeyReader read_sound;

// Opens and checks a PNG or SVG file. Returns its number, or NO_FILE after a report at the place.
uint32_t art_add_image(Binder *binder, const char *path, Place place, ArtNeed need);
// The same for an Ogg Vorbis or WAV file, which is required.
uint32_t art_add_sound(Binder *binder, const char *path, Place place);
// Copies the map's layers of pictures. If they are past a limit it warns, and there are none.
void art_set_map(Binder *binder, const void *bytes, size_t size, Place place);
// Null for NO_FILE.
const ArtFile *art_file_of(const Binder *binder, uint32_t number);
// As Scene.art_digest.
uint64_t art_digest(const Art *art);
