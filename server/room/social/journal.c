#include "room/social/journal.h"

#include <assert.h>

void journal_free(Journal *journal)
{
    ARRAY_FREE(&journal->entries);
    ARRAY_FREE(&journal->packed);
}

uint64_t journal_add(Journal *journal, uint32_t key, const ProtobufCMessage *message)
{
    JournalEntry entry = {.serial = ++journal->newest, .key = key, .offset = journal->packed.count};
    entry.size = (uint32_t)codec_pack(message, &journal->packed);
    assert(entry.size > 0);
    ARRAY_PUSH(&journal->entries, entry);
    return entry.serial;
}

void journal_compact(Journal *journal, bool (*is_kept)(const void *context, JournalEntry entry),
                     const void *context)
{
    uint32_t count = 0, size = 0;
    for (uint32_t i = 0; i < journal->entries.count; i++) {
        JournalEntry entry = journal->entries.items[i];
        if (is_kept(context, entry)) {
            memmove(journal->packed.items + size, journal->packed.items + entry.offset, entry.size);
            entry.offset = size;
            journal->entries.items[count++] = entry;
            size += entry.size;
        }
    }
    journal->entries.count = count;
    journal->packed.count = size;
}

static uint32_t first_after(const Journal *journal, uint64_t serial)
{
    uint32_t low = 0;
    for (uint32_t high = journal->entries.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (journal->entries.items[middle].serial <= serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

JournalRun journal_read(const Journal *journal, uint64_t *cursor, uint64_t last, size_t most_bytes)
{
    assert(last <= journal->newest);
    JournalRun run = {0};
    if (*cursor >= last) {
        return run;
    }
    for (uint32_t i = first_after(journal, *cursor); i < journal->entries.count; i++) {
        const JournalEntry *entry = &journal->entries.items[i];
        if (entry->serial > last) {
            break;
        }
        if (run.size > 0 && run.size + entry->size > most_bytes) {
            return run;
        }
        run.data = run.data ? run.data : journal->packed.items + entry->offset;
        run.size += entry->size;
        *cursor = entry->serial;
    }
    *cursor = last;
    return run;
}
