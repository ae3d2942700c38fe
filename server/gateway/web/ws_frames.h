// WebSocket's frames (RFC 6455, section 5), with no extension. It touches no socket.
//
//     | final, 3 zeros, opcode | masked, size | 0, 2 or 8 bytes of size | mask | payload |

#pragma once

#include <stdbool.h>

#include "base/array.h"

typedef enum WsOpcode {
    WS_CONTINUATION = 0,
    WS_TEXT = 1,
    WS_BINARY = 2,
    WS_CLOSE = 8,
    WS_PING = 9,
    WS_PONG = 10,
} WsOpcode;

enum {
    WS_MOST_HEADER_BYTES = 14,
    WS_MOST_CONTROL_BYTES = 125,
};

// Takes a stream however it is cut up. Zeroed, it is at the start of one.
typedef struct WsReader {
    uint8_t header[WS_MOST_HEADER_BYTES];
    uint8_t header_count;
    bool has_header; // all of it
    bool is_in_message, is_broken;
    uint8_t mask[4];
    uint64_t payload_size, payload_count;
    uint8_t control[WS_MOST_CONTROL_BYTES];
} WsReader;

// A whole control frame, or a part of a message, whose opcode is WS_BINARY even if it is text.
typedef struct WsPiece {
    WsOpcode opcode;
    const uint8_t *data; // good until the next call
    size_t size;
    bool ends_message;
} WsPiece;

// Moves `*at` past the next piece, which it unmasks where it lies. False once all up to `end` is
// used, or if the stream is broken.
bool ws_read(WsReader *reader, uint8_t **at, const uint8_t *end, WsPiece *piece);

// Appends a final frame with no mask, as a server sends them.
void ws_write(Bytes *stream, WsOpcode opcode, const void *payload, size_t size);
