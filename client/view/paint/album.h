// Decodes PNG and SVG files, and keeps the parts that are drawn at about the size they are drawn.

#pragma once

#include "base/int_map.h"
#include "model/art.h"
#include "view/paint/image.h"

// An image file. Its bytes are borrowed, and null if it is absent or has yet to come.
typedef struct Picture {
    uint64_t id; // the same for the same bytes
    const uint8_t *bytes;
    uint32_t size;
    uint32_t width, height; // in pixels
    bool is_svg, is_built_in;
} Picture;

// The file may be null.
Picture picture_of_file(const ArtFile *file);

// A part of a picture, and what is done to it.
typedef struct Cutting {
    const Picture *picture;
    Box area;           // in the picture's pixels
    Colour dye;         // for what is magenta; or NO_COLOUR
    Colour transparent; // or NO_COLOUR
    bool is_whitened;   // the clearer a pixel is, the nearer to white
    Border border;
} Cutting;

// A zeroed album is empty.
typedef struct Album {
    ARRAY(Image) images;
    IntMap places; // by a hash of how each was made
    IntMap broken; // the ids of pictures that could not be decoded, which are not tried again
    size_t pixel_count;
} Album;

// The cutting, with enough pixels to be drawn `zoom` times its picture's size. The album owns them,
// and they last until the next call. A file that cannot be decoded gives an empty image.
Image album_get(Album *album, Cutting cutting, float zoom);
void album_free(Album *album);
