// A sound is Ogg Vorbis, whose headers libvorbisfile reads, or WAV with plain samples. Clients
// decode a sound whole, so its length is limited as well as its bytes.

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <string.h>
#include <vorbis/vorbisfile.h>

#include "media/media.h"

enum {
    LOWEST_RATE_HZ = 8000,
    HIGHEST_RATE_HZ = 96000,
    LONGEST_BLOCK = 8192, // of Vorbis, in frames

    RIFF_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    FORMAT_BYTES = 16,
    SUBFORMAT_AT = 24,
    WAVE_INTEGERS = 1,
    WAVE_FLOATS = 3,
    WAVE_EXTENSIBLE = 0xFFFE,
};

static bool check_samples(long channels, long rate_hz, int64_t frames, Error *error)
{
    if (channels < 1 || channels > 2) {
        return error_set(error, "it has %ld channels; save it as mono or stereo", channels);
    }
    if (rate_hz < LOWEST_RATE_HZ || rate_hz > HIGHEST_RATE_HZ) {
        return error_set(error, "its rate of %ld Hz is not between %d and %d", rate_hz,
                         LOWEST_RATE_HZ, HIGHEST_RATE_HZ);
    }
    if (frames <= 0) {
        return error_set(error, "it has no samples");
    }
    return frames <= LIMIT_SOUND_SECONDS * rate_hz ||
           error_set(error, "it is longer than the limit of %d seconds", LIMIT_SOUND_SECONDS);
}

static uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t value = 0;
    while (count > 0) {
        value = value << 8 | bytes[--count];
    }
    return value;
}

// format tag (2) | channels (2) | rate (4) | bytes a second (4) | bytes a frame (2) | bits (2)
static bool check_wav_data(const uint8_t *format, uint32_t format_size, uint32_t data_size,
                           Error *error)
{
    if (format_size < FORMAT_BYTES) {
        return error_set(error, "it does not say what its samples are");
    }
    uint32_t tag = little_endian(format, 2), channels = little_endian(format + 2, 2);
    uint32_t frame_bytes = little_endian(format + 12, 2), bits = little_endian(format + 14, 2);
    if (tag == WAVE_EXTENSIBLE && format_size >= SUBFORMAT_AT + 2) {
        tag = little_endian(format + SUBFORMAT_AT, 2);
    }
    bool is_plain =
        tag == WAVE_INTEGERS ? bits % 8 == 0 && bits <= 32 : tag == WAVE_FLOATS && bits == 32;
    if (!is_plain || frame_bytes == 0 || frame_bytes != channels * bits / 8) {
        return error_set(error, "its samples are compressed or unusual; save it as 16-bit PCM");
    }
    return check_samples(channels, little_endian(format + 4, 4), data_size / frame_bytes, error);
}

static bool check_wav(const ArtFile *file, Error *error)
{
    const uint8_t *format = NULL;
    uint32_t format_size = 0;
    for (size_t at = RIFF_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= file->size;) {
        uint32_t size = little_endian(file->bytes + at + 4, 4);
        if (size > file->size - at - CHUNK_HEADER_BYTES) {
            break;
        }
        if (media_has_mark(file, at, "data")) {
            return check_wav_data(format, format_size, size, error);
        }
        if (media_has_mark(file, at, "fmt ")) {
            format = file->bytes + at + CHUNK_HEADER_BYTES;
            format_size = size;
        }
        at += CHUNK_HEADER_BYTES + size + size % 2;
    }
    return error_set(error, "it is cut short");
}

typedef struct Reader {
    const ArtFile *file;
    size_t at;
} Reader;

static size_t read_bytes(void *to, size_t size, size_t count, void *context)
{
    Reader *reader = context;
    size_t left = (reader->file->size - reader->at) / size;
    count = count < left ? count : left;
    memcpy(to, reader->file->bytes + reader->at, size * count);
    reader->at += size * count;
    return count;
}

static int seek(void *context, ogg_int64_t offset, int whence)
{
    Reader *reader = context;
    offset += (ogg_int64_t)(whence == SEEK_END   ? reader->file->size
                            : whence == SEEK_CUR ? reader->at
                                                 : 0);
    if (offset < 0 || offset > reader->file->size) {
        return -1;
    }
    reader->at = (size_t)offset;
    return 0;
}

static long tell(void *context)
{
    return (long)((Reader *)context)->at;
}

// The last page says how long a sound is, but a decoder goes on for as long as there are packets.
// Each gives half a block. The first and last give less, so this leaves out a block of the longest.
static int64_t count_frames(const ArtFile *file, OggVorbis_File *ogg, bool *is_chained)
{
    ogg_sync_state sync;
    ogg_stream_state stream;
    ogg_sync_init(&sync);
    ogg_stream_init(&stream, (int)ov_serialnumber(ogg, 0));
    char *buffer = ogg_sync_buffer(&sync, file->size);
    if (buffer) {
        memcpy(buffer, file->bytes, file->size);
        ogg_sync_wrote(&sync, file->size);
    }
    int64_t frames = 0;
    ogg_page page;
    for (int found; (found = ogg_sync_pageout(&sync, &page)) != 0;) {
        if (found < 0) {
            continue; // it has skipped to the next page
        }
        *is_chained |= frames > 0 && ogg_page_bos(&page);
        ogg_stream_pagein(&stream, &page);
        ogg_packet packet;
        while ((found = ogg_stream_packetout(&stream, &packet)) != 0) {
            long block = found > 0 ? vorbis_packet_blocksize(ov_info(ogg, 0), &packet) : 0;
            frames += block > 0 ? block / 2 : 0;
        }
    }
    ogg_stream_clear(&stream);
    ogg_sync_clear(&sync);
    return frames - LONGEST_BLOCK;
}

static bool check_ogg(const ArtFile *file, Error *error)
{
    Reader reader = {file, 0};
    OggVorbis_File ogg;
    int result =
        ov_open_callbacks(&reader, &ogg, NULL, 0, (ov_callbacks){read_bytes, seek, NULL, tell});
    if (result != 0) {
        return error_set(error,
                         "it is damaged, or holds something other than Vorbis, such as Opus");
    }
    const vorbis_info *info = ov_info(&ogg, 0);
    bool is_chained = ov_streams(&ogg) > 1;
    int64_t counted = count_frames(file, &ogg, &is_chained), told = ov_pcm_total(&ogg, 0);
    bool is_sound = is_chained ? error_set(error, "it is several sounds, one after another")
                               : check_samples(info->channels, info->rate,
                                               counted > told ? counted : told, error);
    ov_clear(&ogg);
    return is_sound;
}

bool media_check_sound(ArtFile *file, Error *error)
{
    if (media_has_mark(file, 0, "OggS")) {
        file->type = FILE_OGG;
        return check_ogg(file, error);
    }
    if (media_has_mark(file, 0, "RIFF") && media_has_mark(file, 8, "WAVE")) {
        file->type = FILE_WAV;
        return check_wav(file, error);
    }
    return error_set(error, file->size == 0 ? "it is empty" : "it is neither Ogg Vorbis nor WAV");
}
