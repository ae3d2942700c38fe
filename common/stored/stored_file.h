// The layout that checkpoints and recordings share. Numbers are little-endian.
//
//     file:   8 bytes that say what it is; the format (4); its complement (4); blocks
//     block:  checksum (16); kind (4); size of the payload (4); its complement (4);
//             first tick (8); last tick (8); the payload
//
// The payload is one zstd frame, holding one message of drover/v1/stored.proto.
//
// The checksum is BLAKE2b of the rest of the block. A file that is cut short is good up to the cut.

#pragma once

#include "base/error.h"
#include "base/units.h"
#include "drover/v1/stored.pb-c.h"
#include "proto/codec.h"

typedef enum StoredType {
    STORED_CHECKPOINT,
    STORED_RECORDING,
} StoredType;

// These numbers are in files: add to the end.
typedef enum BlockKind {
    BLOCK_CHECKPOINT = 1,
    BLOCK_START,
    BLOCK_KEYFRAME, // ticks whose first picture is a new spectator's first
    BLOCK_TICKS,
    BLOCK_END, // empty; the run stopped cleanly
} BlockKind;

typedef struct Block {
    uint32_t kind;
    Tick first_tick, last_tick;
    uint64_t offset; // of a block that was read
    uint32_t stored_size;
} Block;

// These return 0, or an errno.
int stored_write_header(int descriptor, StoredType type);
int stored_write_block(int descriptor, Block block, const Bytes *message);
// The same, appended to a file in memory.
void stored_pack_header(StoredType type, Bytes *file);
int stored_pack_block(Block block, const Bytes *message, Bytes *file);

typedef enum StoredResult {
    STORED_GOOD,
    STORED_UNREADABLE, // the system refused; the file may be sound
    STORED_DAMAGED,    // or never was such a file
    STORED_NEWER,
} StoredResult;

typedef struct StoredFile {
    const char *path; // borrowed
    int descriptor;
    ARRAY(Block) blocks; // those that are all there
    Arena arena;
} StoredFile;

// Lists the blocks. Close the file whatever the result.
StoredResult stored_open(StoredFile *file, const char *path, StoredType type, Error *error);
void stored_close(StoredFile *file);

// One block's message, good until the next is read; or null if the block is damaged.
void *stored_read(StoredFile *file, uint32_t block, const ProtobufCMessageDescriptor *type,
                  Error *error);
