// What a browser sends after the upgrade. Read whole or a byte at a time, it says the same.

#include "base/array.h"
#include "fuzz/fuzz.h"
#include "gateway/web/ws_frames.h"

static Bytes transcribe(const uint8_t *data, size_t size, size_t cut)
{
    Bytes copy = {0}, said = {0};
    bytes_append(&copy, data, size);
    WsReader reader = {0};
    for (size_t done = 0; done < size; done += cut) {
        uint8_t *at = copy.items + done;
        for (WsPiece piece; ws_read(&reader, &at, copy.items + done + cut, &piece);) {
            assert(piece.opcode == WS_BINARY || piece.size <= WS_MOST_CONTROL_BYTES);
            bytes_append(&said, piece.data, piece.size);
            if (piece.opcode != WS_BINARY || piece.ends_message) {
                ARRAY_PUSH(&said, (uint8_t)piece.opcode);
            }
        }
        assert(reader.is_broken || at == copy.items + done + cut);
    }
    ARRAY_PUSH(&said, reader.is_broken);
    ARRAY_FREE(&copy);
    return said;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) {
        Bytes whole = transcribe(data, size, size), in_bytes = transcribe(data, size, 1);
        assert(whole.count == in_bytes.count &&
               memcmp(whole.items, in_bytes.items, whole.count) == 0);
        ARRAY_FREE(&whole);
        ARRAY_FREE(&in_bytes);
    }
    return 0;
}
