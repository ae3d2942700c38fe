// No size that a file claims is believed before it is checked against the file's own length, or a
// checksum has vouched for it.

#include "stored/stored_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/memory.h"
#include "os/output.h"

enum {
    FORMAT = 1,
    MAGIC_BYTES = 8,
    FILE_HEADER_BYTES = 16,
    CHECKSUM_BYTES = 16,
    BLOCK_HEADER_BYTES = 44,
    MOST_MESSAGE_BYTES = 1 << 30,
    COMPRESSION_LEVEL = 1,
};

static const struct {
    const char *magic, *noun;
} TYPES[] = {
    [STORED_CHECKPOINT] = {"DROVERC\n", "checkpoint"},
    [STORED_RECORDING] = {OUTPUT_RECORDING_START, "recording"},
};

static void put_number(uint8_t **at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        *(*at)++ = (uint8_t)(value >> 8 * i);
    }
}

static uint64_t take_number(const uint8_t **at, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)(*at)[i] << 8 * i;
    }
    *at += size;
    return value;
}

static bool checksum(const uint8_t *block, size_t size, uint8_t sum[CHECKSUM_BYTES])
{
    return sodium_init() >= 0 && crypto_generichash(sum, CHECKSUM_BYTES, block + CHECKSUM_BYTES,
                                                    size - CHECKSUM_BYTES, NULL, 0) == 0;
}

void stored_pack_header(StoredType type, Bytes *file)
{
    uint8_t header[FILE_HEADER_BYTES];
    uint8_t *at = mempcpy(header, TYPES[type].magic, MAGIC_BYTES);
    put_number(&at, FORMAT, 4);
    put_number(&at, ~(uint32_t)FORMAT, 4);
    bytes_append(file, header, sizeof header);
}

int stored_pack_block(Block block, const Bytes *message, Bytes *file)
{
    if (message->count > MOST_MESSAGE_BYTES) {
        return EFBIG;
    }
    size_t room = ZSTD_compressBound(message->count);
    uint8_t *bytes = memory_resize(NULL, BLOCK_HEADER_BYTES + room, 1);
    size_t size = ZSTD_compress(bytes + BLOCK_HEADER_BYTES, room, message->items, message->count,
                                COMPRESSION_LEVEL);
    uint8_t *at = bytes + CHECKSUM_BYTES;
    put_number(&at, block.kind, 4);
    put_number(&at, size, 4);
    put_number(&at, ~size, 4);
    put_number(&at, block.first_tick, 8);
    put_number(&at, block.last_tick, 8);
    bool is_packed = !ZSTD_isError(size) && checksum(bytes, BLOCK_HEADER_BYTES + size, bytes);
    if (is_packed) {
        bytes_append(file, bytes, BLOCK_HEADER_BYTES + size);
    }
    free(bytes);
    return is_packed ? 0 : ENOMEM;
}

static int write_and_free(int descriptor, Bytes *bytes)
{
    int failure = descriptor_write(descriptor, bytes->items, bytes->count);
    ARRAY_FREE(bytes);
    return failure;
}

int stored_write_header(int descriptor, StoredType type)
{
    Bytes packed = {0};
    stored_pack_header(type, &packed);
    return write_and_free(descriptor, &packed);
}

int stored_write_block(int descriptor, Block block, const Bytes *message)
{
    Bytes packed = {0};
    int failure = stored_pack_block(block, message, &packed);
    return failure ? failure : write_and_free(descriptor, &packed);
}

static bool read_at(const StoredFile *file, uint64_t offset, uint8_t *bytes, size_t size)
{
    return pread(file->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static StoredResult check_header(const StoredFile *file, StoredType type, Error *error)
{
    uint8_t header[FILE_HEADER_BYTES];
    if (!read_at(file, 0, header, sizeof header) ||
        memcmp(header, TYPES[type].magic, MAGIC_BYTES) != 0) {
        error_set(error, "%s is not a drover %s", file->path, TYPES[type].noun);
        return STORED_DAMAGED;
    }
    // The complement tells a later format from a flipped bit.
    const uint8_t *at = header + MAGIC_BYTES;
    uint32_t format = (uint32_t)take_number(&at, 4);
    if (format == 0 || take_number(&at, 4) != (uint32_t)~format) {
        error_set(error, "%s is damaged at byte %d", file->path, MAGIC_BYTES);
        return STORED_DAMAGED;
    }
    if (format > FORMAT) {
        error_set(error,
                  "%s is from a newer version of drover: it has format %u, and this reads %d",
                  file->path, format, FORMAT);
        return STORED_NEWER;
    }
    return STORED_GOOD;
}

static void list_blocks(StoredFile *file, uint64_t file_size)
{
    uint8_t header[BLOCK_HEADER_BYTES];
    for (uint64_t offset = FILE_HEADER_BYTES; read_at(file, offset, header, sizeof header);) {
        const uint8_t *at = header + CHECKSUM_BYTES;
        Block block = {.offset = offset};
        block.kind = (uint32_t)take_number(&at, 4);
        block.stored_size = (uint32_t)take_number(&at, 4);
        bool size_is_sound = take_number(&at, 4) == (uint32_t)~block.stored_size;
        block.first_tick = take_number(&at, 8);
        block.last_tick = take_number(&at, 8);
        offset += BLOCK_HEADER_BYTES + (uint64_t)block.stored_size;
        // Zeros are what a power cut leaves. Anything else is listed, to be found damaged when
        // read.
        if (!size_is_sound && !sodium_is_zero(header, sizeof header)) {
            ARRAY_PUSH(&file->blocks, (Block){.offset = block.offset});
        }
        if (!size_is_sound || offset > file_size) {
            return;
        }
        ARRAY_PUSH(&file->blocks, block);
    }
}

StoredResult stored_open(StoredFile *file, const char *path, StoredType type, Error *error)
{
    *file = (StoredFile){path, .descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    struct stat facts;
    if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0) {
        error_set(error, "cannot read %s: %s", path, strerror(errno));
        return STORED_UNREADABLE;
    }
    if (!S_ISREG(facts.st_mode)) {
        error_set(error, "cannot read %s: it is a folder or a device, not a file", path);
        return STORED_UNREADABLE;
    }
    StoredResult result = check_header(file, type, error);
    if (result == STORED_GOOD) {
        list_blocks(file, (uint64_t)facts.st_size);
    }
    return result;
}

void stored_close(StoredFile *file)
{
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    ARRAY_FREE(&file->blocks);
    arena_free(&file->arena);
}

static void *unpack(StoredFile *file, const uint8_t *frame, size_t frame_size,
                    const ProtobufCMessageDescriptor *type)
{
    unsigned long long size = ZSTD_getFrameContentSize(frame, frame_size);
    if (size > MOST_MESSAGE_BYTES) {
        return NULL;
    }
    uint8_t *bytes = memory_resize(NULL, size + 1, 1);
    arena_reset(&file->arena);
    void *message = ZSTD_decompress(bytes, size, frame, frame_size) == size
                        ? codec_unpack(type, bytes, size, &file->arena)
                        : NULL;
    free(bytes);
    return message;
}

void *stored_read(StoredFile *file, uint32_t block, const ProtobufCMessageDescriptor *type,
                  Error *error)
{
    if (block >= file->blocks.count) {
        error_set(error, "%s is cut short", file->path);
        return NULL;
    }
    Block found = file->blocks.items[block];
    size_t size = BLOCK_HEADER_BYTES + (size_t)found.stored_size;
    uint8_t *bytes = memory_resize(NULL, size, 1);
    uint8_t sum[CHECKSUM_BYTES];
    bool is_sound = read_at(file, found.offset, bytes, size) && checksum(bytes, size, sum) &&
                    memcmp(sum, bytes, sizeof sum) == 0;
    void *message =
        is_sound ? unpack(file, bytes + BLOCK_HEADER_BYTES, found.stored_size, type) : NULL;
    free(bytes);
    if (!message) {
        error_set(error, "%s is damaged in the block at byte %llu", file->path,
                  (unsigned long long)found.offset);
    }
    return message;
}
