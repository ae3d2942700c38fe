// A PNG file is whole if every chunk has its checksum, and its data inflates to exactly the rows
// that its header promises (ISO/IEC 15948, clauses 5, 8.2 and 11.2). No pixel is kept.

#define ZLIB_CONST
#include <zlib.h>

#include "base/integers.h"
#include "base/memory.h"
#include "media/media.h"

// The signature is followed by chunks:  length (4) | name (4) | data | CRC of name and data (4)
enum {
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12,
    DEPTH_AT = 24, // and then colour type, compression, filter and interlace, a byte each
    COLOUR_TYPE_PALETTE = 3,
};

// By colour type. A depth is a power of two, so a set of them is their sum.
static const struct {
    uint8_t channels, depths;
} COLOUR_TYPES[] = {
    [0] = {1, 1 | 2 | 4 | 8 | 16},
    [2] = {3, 8 | 16},
    [COLOUR_TYPE_PALETTE] = {1, 1 | 2 | 4 | 8},
    [4] = {2, 8 | 16},
    [6] = {4, 8 | 16},
};

typedef struct Pass {
    uint32_t x, y, x_step, y_step;
} Pass;

static const Pass ADAM7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

typedef struct Png {
    const ArtFile *file;
    uint64_t promised_bytes;
    bool lacks_palette, has_all_data;
    z_stream stream;
} Png;

// Each row begins with the byte that names its filter.
static uint64_t pass_bytes(const ArtFile *file, Pass pass, uint32_t pixel_bits)
{
    uint64_t columns = (file->width + pass.x_step - 1 - pass.x) / pass.x_step;
    uint64_t rows = (file->height + pass.y_step - 1 - pass.y) / pass.y_step;
    return columns == 0 ? 0 : rows * (1 + (columns * pixel_bits + 7) / 8);
}

static bool read_header(Png *png, Error *error)
{
    const uint8_t *fields = png->file->bytes + DEPTH_AT;
    uint8_t depth = fields[0], colour_type = fields[1], interlace = fields[4];
    if (colour_type >= COUNT_OF(COLOUR_TYPES) || !(COLOUR_TYPES[colour_type].depths & depth) ||
        (depth & (depth - 1)) || fields[2] != 0 || fields[3] != 0 || interlace > 1) {
        return error_set(error, "its header describes no kind of PNG that there is");
    }
    uint32_t pixel_bits = depth * COLOUR_TYPES[colour_type].channels;
    png->lacks_palette = colour_type == COLOUR_TYPE_PALETTE;
    for (size_t i = 0; i < (interlace ? COUNT_OF(ADAM7) : 1); i++) {
        Pass pass = interlace ? ADAM7[i] : (Pass){0, 0, 1, 1};
        png->promised_bytes += pass_bytes(png->file, pass, pixel_bits);
    }
    return true;
}

static bool refuse_size(const Png *png, const char *how, Error *error)
{
    return error_set(error, "it says that it is %u by %u pixels, but it holds %s", png->file->width,
                     png->file->height, how);
}

static bool inflate_data(Png *png, const uint8_t *data, uint32_t size, Error *error)
{
    if (png->lacks_palette) {
        return error_set(error, "its palette is missing");
    }
    z_stream *stream = &png->stream;
    stream->next_in = data;
    stream->avail_in = size;
    for (int result = Z_OK; result == Z_OK && !png->has_all_data;) {
        uint8_t rows[16 << 10];
        stream->next_out = rows;
        stream->avail_out = sizeof rows;
        result = inflate(stream, Z_NO_FLUSH);
        stream->next_out = NULL;
        png->has_all_data = result == Z_STREAM_END;
        if (stream->total_out > png->promised_bytes) {
            return refuse_size(png, "more", error);
        }
        if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
            return error_set(error, "its pixels are damaged");
        }
    }
    return true;
}

static bool read_chunks(Png *png, Error *error)
{
    const ArtFile *file = png->file;
    size_t at = SIGNATURE_BYTES;
    while (!media_has_mark(file, at + 4, "IEND")) {
        size_t left = file->size - at;
        if (left < CHUNK_FRAME_BYTES ||
            uint32_from_big_endian(file->bytes + at) > left - CHUNK_FRAME_BYTES) {
            return error_set(error, "it is cut short");
        }
        uint32_t size = uint32_from_big_endian(file->bytes + at);
        const uint8_t *name = file->bytes + at + 4, *data = name + 4;
        bool is_header = media_has_mark(file, at + 4, "IHDR");
        if (crc32(0, name, size + 4) != uint32_from_big_endian(data + size) ||
            is_header != (at == SIGNATURE_BYTES)) {
            return error_set(error, "the chunk at byte %zu is damaged", at);
        }
        png->lacks_palette &= !media_has_mark(file, at + 4, "PLTE");
        if ((is_header && !read_header(png, error)) ||
            (media_has_mark(file, at + 4, "IDAT") && !inflate_data(png, data, size, error))) {
            return false;
        }
        at += CHUNK_FRAME_BYTES + size;
    }
    return (png->has_all_data && png->stream.total_out == png->promised_bytes) ||
           refuse_size(png, "fewer", error);
}

bool media_check_png(ArtFile *file, Error *error)
{
    file->type = FILE_PNG;
    if (!png_read_sides(file->bytes, file->size, &file->width, &file->height)) {
        return error_set(error, "its header is damaged");
    }
    if (!media_check_sides(file->width, file->height, error)) {
        return false;
    }
    Png png = {.file = file};
    if (inflateInit(&png.stream) != Z_OK) {
        return error_set(error, "there is no memory to read it");
    }
    bool is_whole = read_chunks(&png, error);
    inflateEnd(&png.stream);
    return is_whole;
}
