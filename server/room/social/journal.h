// A log of packed messages that many clients read, each at its own pace.
//
// Protobuf messages that lie end to end are one message, with their lists joined. So an entry is
// packed once, any run of entries can be sent as it lies, and a reader needs only a cursor: the
// serial of the last entry that it has had.

#pragma once

#include "proto/codec.h"

typedef struct JournalEntry {
    uint64_t serial; // from 1, and rising
    uint32_t key;
    uint32_t offset, size;
} JournalEntry;

// A zeroed one is empty.
typedef struct Journal {
    ARRAY(JournalEntry) entries;
    Bytes packed;
    uint64_t newest;
} Journal;

typedef struct JournalRun {
    const uint8_t *data; // good until the journal changes
    size_t size;
} JournalRun;

void journal_free(Journal *journal);

// Returns the entry's serial. The key is for the caller to know it by.
uint64_t journal_add(Journal *journal, uint32_t key, const ProtobufCMessage *message);
// Drops the entries that are not to be kept. A reader that has not had them never will.
void journal_compact(Journal *journal, bool (*is_kept)(const void *context, JournalEntry entry),
                     const void *context);

// The entries after the cursor and up to `last`, as many as fit but at least one if there is any.
// Moves the cursor past them.
JournalRun journal_read(const Journal *journal, uint64_t *cursor, uint64_t last, size_t most_bytes);
