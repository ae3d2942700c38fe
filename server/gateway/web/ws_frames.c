#include "gateway/web/ws_frames.h"

#include <assert.h>

enum {
    // In a header's first byte.
    FINAL = 0x80,
    RESERVED = 0x70,
    OPCODE = 0x0F,
    CONTROL = 0x08,
    // In its second.
    MASKED = 0x80,
    SIZE = 0x7F,
    SIZE_IN_2_BYTES = 126,
    SIZE_IN_8_BYTES = 127,
};

static size_t count_size_bytes(uint8_t second)
{
    return (second & SIZE) == SIZE_IN_8_BYTES ? 8 : (second & SIZE) == SIZE_IN_2_BYTES ? 2 : 0;
}

static bool is_header_whole(const WsReader *reader)
{
    uint8_t second = reader->header[1];
    return reader->header_count >= 2 &&
           reader->header_count ==
               2 + count_size_bytes(second) + (second & MASKED ? sizeof reader->mask : 0);
}

static bool is_allowed(const WsReader *reader)
{
    uint8_t first = reader->header[0];
    switch (first & (RESERVED | OPCODE)) {
    case WS_CONTINUATION:
        return reader->is_in_message;
    case WS_TEXT:
    case WS_BINARY:
        return !reader->is_in_message;
    case WS_CLOSE:
    case WS_PING:
    case WS_PONG:
        return first & FINAL && reader->payload_size <= WS_MOST_CONTROL_BYTES;
    default:
        return false;
    }
}

static void begin_payload(WsReader *reader)
{
    uint8_t second = reader->header[1];
    size_t size_bytes = count_size_bytes(second);
    reader->payload_size = size_bytes > 0 ? 0 : second & SIZE;
    for (size_t i = 0; i < size_bytes; i++) {
        reader->payload_size = reader->payload_size << 8 | reader->header[2 + i];
    }
    for (size_t i = 0; i < sizeof reader->mask; i++) {
        reader->mask[i] = second & MASKED ? reader->header[2 + size_bytes + i] : 0;
    }
    reader->payload_count = 0;
    reader->has_header = true;
    reader->is_broken = !is_allowed(reader);
}

// False if it needs more bytes to make a piece.
static bool read_payload(WsReader *reader, uint8_t **at, const uint8_t *end, WsPiece *piece)
{
    uint8_t first = reader->header[0];
    uint64_t left = reader->payload_size - reader->payload_count;
    size_t size = left < (size_t)(end - *at) ? (size_t)left : (size_t)(end - *at);
    uint8_t *plain = first & CONTROL ? reader->control + reader->payload_count : *at;
    for (size_t i = 0; i < size; i++) {
        plain[i] = (*at)[i] ^ reader->mask[(reader->payload_count + i) % sizeof reader->mask];
    }
    *at += size;
    reader->payload_count += size;
    bool ends_frame = size == left;
    if (ends_frame) {
        reader->has_header = false;
        reader->header_count = 0;
    }
    if (first & CONTROL) {
        *piece = (WsPiece){first & OPCODE, reader->control, (size_t)reader->payload_size, false};
        return ends_frame;
    }
    *piece = (WsPiece){WS_BINARY, plain, size, ends_frame && first & FINAL};
    reader->is_in_message = !piece->ends_message;
    return ends_frame || size > 0;
}

bool ws_read(WsReader *reader, uint8_t **at, const uint8_t *end, WsPiece *piece)
{
    while (!reader->has_header && *at < end) {
        assert(reader->header_count < sizeof reader->header);
        reader->header[reader->header_count++] = *(*at)++;
        if (is_header_whole(reader)) {
            begin_payload(reader);
        }
    }
    return reader->has_header && !reader->is_broken && read_payload(reader, at, end, piece);
}

void ws_write(Bytes *stream, WsOpcode opcode, const void *payload, size_t size)
{
    uint8_t header[WS_MOST_HEADER_BYTES] = {FINAL | opcode};
    header[1] = size > UINT16_MAX         ? SIZE_IN_8_BYTES
                : size >= SIZE_IN_2_BYTES ? SIZE_IN_2_BYTES
                                          : (uint8_t)size;
    size_t size_bytes = count_size_bytes(header[1]);
    for (size_t i = 0; i < size_bytes; i++) {
        header[2 + i] = (uint8_t)((uint64_t)size >> 8 * (size_bytes - 1 - i));
    }
    bytes_append(stream, header, 2 + size_bytes);
    bytes_append(stream, payload, size);
}
