#include "session/content.h"

#include "proto/codec.h"
#include "session/varint.h"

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

void content_count_frame(const uint8_t *data, size_t size, uint64_t bytes[CONTENT_COUNT])
{
    const uint8_t *end = data + size;
    const uint8_t *at = data;
    uint64_t tag, value;
    varint_read(&at, end, &tag); // of the envelope
    varint_read(&at, end, &value);
    bytes[CONTENT_FRAMING] += at - data;
    while (at < end) {
        const uint8_t *start = at;
        varint_read(&at, end, &tag);
        varint_read(&at, end, &value);
        if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
            at += value < (uint64_t)(end - at) ? value : (uint64_t)(end - at);
        }
        bytes[content_of(tag >> 3)] += at - start;
    }
}
