#include "room/run/run_storage.h"

static StorageAnswer ask(void *context, const StorageRequest *request, Arena *arena)
{
    RunStorage *storage = context;
    StorageAnswer answer = storage->member ? store_ask(storage->member, request, arena)
                                           : answers_next(&storage->replayed);
    if (storage->is_recorded) {
        answers_record(&storage->answers, answer);
    }
    return answer;
}

static void end_turn(void *context)
{
    RunStorage *storage = context;
    if (storage->member) {
        store_end_turn(storage->member);
    }
}

StoragePort run_storage_open(RunStorage *storage, StoreMember *member, const Bytes *replayed,
                             bool is_recorded)
{
    *storage = (RunStorage){.member = member, .is_recorded = is_recorded};
    if (replayed) {
        answers_load(&storage->replayed, replayed);
    } else if (!member) {
        storage->own_store = store_create(NULL, NULL);
        storage->member = store_join(storage->own_store);
    }
    return (StoragePort){ask, end_turn, storage};
}

void run_storage_close(RunStorage *storage)
{
    if (storage->own_store) {
        store_leave(storage->member);
        store_destroy(storage->own_store);
    }
    answers_free(&storage->replayed);
    ARRAY_FREE(&storage->answers);
}

void run_storage_end_step(RunStorage *storage)
{
    if (storage->member) {
        store_end_step(storage->member);
    }
}
