// The twin of plain_frame_unpack(), for its fuzzer and its unit tests.

#pragma once

#include "session/plain_frame.h"

// Whether protobuf-c accepts the message that `plain` came from, and makes the same of it.
static inline bool plain_twin_agrees(PlainFrame *plain, const uint8_t *data, size_t size)
{
    Arena arena = {0};
    const WireServerMessage *twin =
        codec_unpack(&drover__v1__server_message__descriptor, data, size, &arena);
    Bytes both = {0};
    size_t ours = codec_pack(&SERVER_MESSAGE(FRAME, .frame = &plain->frame).base, &both);
    bool agrees = twin && codec_pack(&twin->base, &both) == ours &&
                  memcmp(both.items, both.items + ours, ours) == 0;
    ARRAY_FREE(&both);
    arena_free(&arena);
    return agrees;
}
