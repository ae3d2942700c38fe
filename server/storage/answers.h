// What storage has told a world, in the form that a recording holds.

#pragma once

#include "base/array.h"
#include "world/storage.h"

// Appends to a packed RecordedAnswers message.
void answers_record(Bytes *recorded, StorageAnswer answer);

// Zeroed, it has none.
typedef struct AnswerQueue {
    Arena arena;
    const StorageAnswer *answers;
    size_t count, next;
} AnswerQueue;

// Replaces its answers with those of such a message, which is needed only for the call.
void answers_load(AnswerQueue *queue, const Bytes *recorded);
// Past the last, or if the message made no sense, the answer is empty; the world's hash then shows
// that the replay has gone astray.
StorageAnswer answers_next(AnswerQueue *queue);
void answers_free(AnswerQueue *queue);
