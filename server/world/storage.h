// How a world reaches what scripts keep outside it. It asks, and is answered at once.
//
// An answer is an input like any other: the same answers give the same world. So whoever runs it
// records them, and a replay needs no storage.

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

// These numbers, and those of the failures, go into recordings.
typedef enum DatumType {
    DATUM_NIL,
    DATUM_INTEGER,
    DATUM_FLOAT, // finite
    DATUM_TEXT,
    DATUM_PACKED, // a boolean or a table; see script/datum.c
    DATUM_TYPE_COUNT,
} DatumType;

// A stored value. It borrows its bytes.
typedef struct Datum {
    DatumType type;
    uint32_t size;
    union {
        int64_t integer;
        double real;
        const char *bytes;
    };
} Datum;

static inline bool datum_is_number(Datum datum)
{
    return datum.type == DATUM_INTEGER || datum.type == DATUM_FLOAT;
}

static inline bool datum_has_bytes(Datum datum)
{
    return datum.type == DATUM_TEXT || datum.type == DATUM_PACKED;
}

typedef enum StorageVerb {
    STORAGE_GET, // gives one row, or none
    STORAGE_SET, // gives none
    STORAGE_ADD, // gives the sum
    STORAGE_TOP,
} StorageVerb;

typedef struct StorageRequest {
    StorageVerb verb;
    const char *key; // for STORAGE_TOP, how the keys begin
    Datum value;
    uint32_t count;
} StorageRequest;

typedef enum StorageFailure {
    STORAGE_OK,
    STORAGE_FULL,
    STORAGE_BACKED_UP, // too much waits for a disk that takes nothing
    STORAGE_NOT_A_NUMBER,
    STORAGE_OUT_OF_RANGE,
    STORAGE_FAILURE_COUNT,
} StorageFailure;

typedef struct StorageRow {
    const char *key; // empty but for STORAGE_TOP
    Datum value;
} StorageRow;

typedef struct StorageAnswer {
    StorageFailure failure;
    const StorageRow *rows;
    uint32_t count;
} StorageAnswer;

// Zeroed, it holds nothing and keeps nothing.
typedef struct StoragePort {
    // The answer lasts at least as long as the arena's contents do.
    StorageAnswer (*ask)(void *context, const StorageRequest *request, Arena *arena);
    // The script's call that has asked is over. Until then no other world gets a turn.
    void (*end_turn)(void *context);
    void *context;
} StoragePort;
