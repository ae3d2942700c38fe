// The binary targets' input is a list of parts, each a kind and some bytes. It is written as a
// protobuf message, as most of the parts are, so that one mutator keeps all their lengths true.

#pragma once

#include <stdbool.h>

#include "base/array.h"

typedef enum PartKind {
    // Kinds below this are a BlockKind, and are sealed as that block of a stored file.
    PART_SPAN = 8, // the first and last tick of the blocks that follow
    PART_RAW,      // goes into a stored file as it is
    PART_FIELD,    // of a saved world: system (2), number (2), size of an item (4), the items
    PART_BOTS,
    PART_ACCESS,
    PART_BUILT_IN_FILES,

    PART_MESSAGE,
    PART_TICK,
    PART_RECONNECT,
    PART_PASSWORD, // the server has one from now on
    PART_SPEAKER,  // the next of several clients takes over
    PART_CLOSE,    // the host closes the newest room
} PartKind;

typedef enum WireType {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
} WireType;

typedef struct Part {
    uint32_t kind;
    WireType type;
    const uint8_t *bytes; // without their length
    size_t size;
} Part;

typedef struct Parts {
    const uint8_t *at, *end;
} Parts;

// False at the end, and at anything that is no part, which is left unread.
bool parts_next(Parts *parts, Part *part);
void parts_write(Bytes *parts, Part part);
void parts_write_varint(Bytes *bytes, uint64_t number);

static inline void parts_add(Bytes *parts, uint32_t kind, const void *bytes, size_t size)
{
    parts_write(parts, (Part){kind, WIRE_BYTES, bytes, size});
}

// For LLVMFuzzerCustomMutator: changes one field, at any depth.
size_t parts_mutate(uint8_t *data, size_t size, size_t most, unsigned seed);
