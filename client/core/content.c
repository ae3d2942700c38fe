#include "core/content.h"

#include "proto/codec.h"

const char *const CONTENT_NAMES[CONTENT_COUNT] = {
    [CONTENT_MOTION] = "motion",     [CONTENT_SPAWNS] = "spawns",
    [CONTENT_DESPAWNS] = "despawns", [CONTENT_PROPERTIES] = "properties",
    [CONTENT_CALLS] = "calls",       [CONTENT_FRAMING] = "framing",
    [CONTENT_CONTROL] = "control",
};

static Content content_of(uint64_t field)
{
    switch (field) {
    case FRAME_DESPAWNS:
        return CONTENT_DESPAWNS;
    case FRAME_NAMES:
    case FRAME_APPEARANCES:
    case FRAME_SPAWNS:
        return CONTENT_SPAWNS;
    case FRAME_MOVES:
    case FRAME_POSES:
    case FRAME_RIDES:
        return CONTENT_MOTION;
    case FRAME_DETAILS:
        return CONTENT_PROPERTIES;
    case FRAME_CALLS:
        return CONTENT_CALLS;
    default:
        return CONTENT_FRAMING;
    }
}

static uint64_t read_varint(const uint8_t **at, const uint8_t *end)
{
    uint64_t value = 0;
    for (int shift = 0; *at < end && shift < 64; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return value;
}

void content_count_frame(const uint8_t *data, size_t size, uint64_t bytes[CONTENT_COUNT])
{
    const uint8_t *end = data + size;
    const uint8_t *at = data;
    read_varint(&at, end); // the envelope's tag
    read_varint(&at, end); // and length
    bytes[CONTENT_FRAMING] += at - data;
    while (at < end) {
        const uint8_t *start = at;
        uint64_t tag = read_varint(&at, end);
        uint64_t value = read_varint(&at, end);
        if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
            at += value < (uint64_t)(end - at) ? value : (uint64_t)(end - at);
        }
        bytes[content_of(tag >> 3)] += at - start;
    }
}
