// What answers a run's scripts when they use `storage`: the server's store, a recording, or else a
// store of the run's own, which starts empty and touches no file.

#pragma once

#include "storage/answers.h"
#include "storage/store.h"

typedef struct RunStorage {
    StoreMember *member; // null in a replay
    Store *own_store;
    AnswerQueue replayed;
    bool is_recorded;
    Bytes answers; // if so, those since the recorder last took them
} RunStorage;

// The member is borrowed. `replayed` is what a recording has for the making of its world. Either or
// both may be null. It must stay where it is.
StoragePort run_storage_open(RunStorage *storage, StoreMember *member, const Bytes *replayed,
                             bool is_recorded);
void run_storage_close(RunStorage *storage);

// After each time that scripts may have run.
void run_storage_end_step(RunStorage *storage);
