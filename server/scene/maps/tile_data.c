// Decodes a layer's tiles: CSV, or base64 of 32-bit numbers that may be compressed. Tiles are
// handed on as they come, and unpacking stops at the first one too many.

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>
#include <zstd.h>

#include "scene/maps/tiled_formats.h"

enum {
    BUFFER_BYTES = 16384
};

static const char SPACES[] = " \t\r\n";
static const char CUT_OFF[] = "it is cut off";

typedef struct Decoder {
    const TileData *data;
    uint64_t tile_count;
    uint32_t partial, partial_bytes;
    Error *error;
} Decoder;

static bool take_tile(Decoder *decoder, uint32_t gid)
{
    const TileData *data = decoder->data;
    if (decoder->tile_count == data->count) {
        return error_set(decoder->error,
                         "it has more than the %" PRIu64 " tiles that its size calls for",
                         data->count);
    }
    if (gid != 0) {
        data->visit(data->context, decoder->tile_count, gid);
    }
    decoder->tile_count++;
    return true;
}

static bool take_bytes(Decoder *decoder, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        decoder->partial = decoder->partial >> 8 | (uint32_t)bytes[i] << 24;
        decoder->partial_bytes = (decoder->partial_bytes + 1) % 4;
        if (decoder->partial_bytes == 0 && !take_tile(decoder, decoder->partial)) {
            return false;
        }
    }
    return true;
}

static bool read_csv(Decoder *decoder)
{
    const char *at = decoder->data->text;
    while (*(at += strspn(at, SPACES))) {
        const char *start = at;
        uint64_t gid = 0;
        for (; *at >= '0' && *at <= '9' && gid <= UINT32_MAX; at++) {
            gid = gid * 10 + (uint64_t)(*at - '0');
        }
        if (at == start || gid > UINT32_MAX || (*at && !strchr(", \t\r\n", *at))) {
            size_t size = strcspn(start, ", \t\r\n");
            return error_set(decoder->error,
                             "tile %" PRIu64 " is \"%.*s\", which is no tile's number",
                             decoder->tile_count + 1, (int)(size < 20 ? size : 20), start);
        }
        if (!take_tile(decoder, (uint32_t)gid)) {
            return false;
        }
        at += strspn(at, SPACES);
        at += *at == ',';
    }
    return true;
}

static bool decode_base64(const char *text, Bytes *bytes, Error *error)
{
    static const char ALPHABET[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, bit_count = 0;
    for (; text[strspn(text, "= \t\r\n")]; text++) {
        text += strspn(text, SPACES);
        const char *digit = strchr(ALPHABET, *text);
        if (!digit) {
            return error_set(error, "\"%.1s\" has no place in base64", text);
        }
        bits = bits << 6 | (uint32_t)(digit - ALPHABET);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            ARRAY_PUSH(bytes, (uint8_t)(bits >> bit_count));
        }
    }
    return true;
}

static bool read_deflated(Decoder *decoder, const Bytes *packed)
{
    const int either_header = MAX_WBITS + 32;
    z_stream stream = {.next_in = packed->items, .avail_in = packed->count};
    int status = inflateInit2(&stream, either_header);
    bool fine = true;
    while (fine && status == Z_OK) {
        uint8_t buffer[BUFFER_BYTES] = {0};
        stream.next_out = buffer;
        stream.avail_out = sizeof buffer;
        status = inflate(&stream, Z_NO_FLUSH);
        fine = take_bytes(decoder, buffer, sizeof buffer - stream.avail_out);
    }
    if (fine && status != Z_STREAM_END) {
        fine = error_set(decoder->error, "its %s data is damaged: %s", decoder->data->compression,
                         stream.msg ? stream.msg : CUT_OFF);
    }
    inflateEnd(&stream);
    return fine;
}

static bool read_zstd(Decoder *decoder, const Bytes *packed)
{
    ZSTD_DStream *stream = ZSTD_createDStream();
    ZSTD_inBuffer input = {packed->items, packed->count, 0};
    bool fine = stream || error_set(decoder->error, "out of memory");
    for (size_t status = 1; fine && (status != 0 || input.pos < input.size);) {
        uint8_t buffer[BUFFER_BYTES] = {0};
        ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
        status = ZSTD_decompressStream(stream, &output, &input);
        if (ZSTD_isError(status) ||
            (status != 0 && input.pos == input.size && output.pos < output.size)) {
            fine = error_set(decoder->error, "its zstd data is damaged: %s",
                             ZSTD_isError(status) ? ZSTD_getErrorName(status) : CUT_OFF);
        } else {
            fine = take_bytes(decoder, buffer, output.pos);
        }
    }
    ZSTD_freeDStream(stream);
    return fine;
}

static bool read_base64(Decoder *decoder)
{
    const char *compression = decoder->data->compression;
    Bytes bytes = {0};
    bool fine = decode_base64(decoder->data->text, &bytes, decoder->error);
    if (fine && !compression[0]) {
        fine = take_bytes(decoder, bytes.items, bytes.count);
    } else if (fine && (!strcasecmp(compression, "zlib") || !strcasecmp(compression, "gzip"))) {
        fine = read_deflated(decoder, &bytes);
    } else if (fine && !strcasecmp(compression, "zstd")) {
        fine = read_zstd(decoder, &bytes);
    } else if (fine) {
        fine = error_set(decoder->error, "the compression \"%.40s\" is none of gzip, zlib and zstd",
                         compression);
    }
    ARRAY_FREE(&bytes);
    return fine;
}

bool tile_data_read(const TileData *data, Error *error)
{
    Decoder decoder = {.data = data, .error = error};
    bool is_base64 = strcasecmp(data->encoding, "base64") == 0;
    if (!is_base64 && data->encoding[0] && strcasecmp(data->encoding, "csv") != 0) {
        return error_set(error, "the encoding \"%.40s\" is neither csv nor base64", data->encoding);
    }
    if (!(is_base64 ? read_base64 : read_csv)(&decoder)) {
        return false;
    }
    if (decoder.tile_count < data->count || decoder.partial_bytes > 0) {
        return error_set(error, "it has %" PRIu64 " tiles%s, but its size calls for %" PRIu64,
                         decoder.tile_count, decoder.partial_bytes > 0 ? " and a part" : "",
                         data->count);
    }
    return true;
}
