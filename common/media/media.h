// Checks the pictures and sounds that a scene names, so that a bad one is reported to its designer,
// and never reaches a player. A file's type is told by its bytes, and not by its name.

#pragma once

#include "base/error.h"
#include "model/art.h"

enum {
    LIMIT_SOUND_SECONDS = 300,
    LIMIT_SVG_DEPTH = 128,
    LIMIT_SVG_ELEMENTS = 250000,
};

// These read `bytes` and `size`, and fill in the type and a picture's sides.
bool media_check_image(ArtFile *file, Error *error);
bool media_check_sound(ArtFile *file, Error *error);

// One format each.
bool media_check_png(ArtFile *file, Error *error);
bool media_check_svg(ArtFile *file, Error *error);

// Whether the file has this text at that offset.
bool media_has_mark(const ArtFile *file, size_t offset, const char *mark);
bool media_check_sides(double width, double height, Error *error);
