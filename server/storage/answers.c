#include "storage/answers.h"

#include <math.h>

#include "stored/stored_file.h"

static Drover__V1__RecordedRow *write_row(const StorageRow *row, Arena *arena)
{
    Drover__V1__RecordedRow *recorded = ARENA_NEW(arena, Drover__V1__RecordedRow, 1);
    drover__v1__recorded_row__init(recorded);
    recorded->key = (ProtobufCBinaryData){strlen(row->key), (uint8_t *)row->key};
    recorded->type = row->value.type;
    if (datum_has_bytes(row->value)) {
        recorded->content = (ProtobufCBinaryData){row->value.size, (uint8_t *)row->value.bytes};
    } else {
        recorded->bits = row->value.integer;
    }
    return recorded;
}

// Messages that are laid end to end read as one, with their lists joined.
void answers_record(Bytes *recorded, StorageAnswer answer)
{
    _Alignas(max_align_t) char buffer[1024];
    Arena arena = arena_in_buffer(buffer, sizeof buffer);
    Drover__V1__RecordedAnswer one = DROVER__V1__RECORDED_ANSWER__INIT;
    one.failure = answer.failure;
    one.n_rows = answer.count;
    one.rows = ARENA_NEW(&arena, Drover__V1__RecordedRow *, answer.count);
    for (uint32_t i = 0; i < answer.count; i++) {
        one.rows[i] = write_row(&answer.rows[i], &arena);
    }
    Drover__V1__RecordedAnswers all = DROVER__V1__RECORDED_ANSWERS__INIT;
    all.n_answers = 1;
    all.answers = (Drover__V1__RecordedAnswer *[]){&one};
    codec_pack(&all.base, recorded);
    arena_free(&arena);
}

static const char *copy_text(ProtobufCBinaryData data, Arena *arena)
{
    char *text = ARENA_NEW(arena, char, data.len + 1);
    return data.len > 0 ? memcpy(text, data.data, data.len) : text;
}

static StorageRow read_row(const Drover__V1__RecordedRow *recorded, Arena *arena)
{
    Datum value = {recorded->type < DATUM_TYPE_COUNT ? recorded->type : DATUM_NIL,
                   .integer = recorded->bits};
    if (datum_has_bytes(value)) {
        value.size = (uint32_t)recorded->content.len;
        value.bytes = copy_text(recorded->content, arena);
    }
    bool is_sound = value.type != DATUM_FLOAT || isfinite(value.real);
    return (StorageRow){copy_text(recorded->key, arena), is_sound ? value : (Datum){0}};
}

void answers_load(AnswerQueue *queue, const Bytes *recorded)
{
    Arena *arena = &queue->arena;
    arena_reset(arena);
    queue->count = queue->next = 0;
    const Drover__V1__RecordedAnswers *all =
        recorded->count == 0 ? NULL
                             : codec_unpack(&drover__v1__recorded_answers__descriptor,
                                            recorded->items, recorded->count, arena);
    if (!all) {
        return;
    }
    StorageAnswer *answers = ARENA_NEW(arena, StorageAnswer, all->n_answers);
    for (size_t i = 0; i < all->n_answers; i++) {
        const Drover__V1__RecordedAnswer *one = all->answers[i];
        StorageRow *rows = ARENA_NEW(arena, StorageRow, one->n_rows);
        for (size_t j = 0; j < one->n_rows; j++) {
            rows[j] = read_row(one->rows[j], arena);
        }
        StorageFailure failure = one->failure < STORAGE_FAILURE_COUNT ? one->failure : STORAGE_OK;
        answers[i] = (StorageAnswer){failure, rows, (uint32_t)one->n_rows};
    }
    queue->answers = answers;
    queue->count = all->n_answers;
}

StorageAnswer answers_next(AnswerQueue *queue)
{
    return queue->next < queue->count ? queue->answers[queue->next++] : (StorageAnswer){0};
}

void answers_free(AnswerQueue *queue)
{
    arena_free(&queue->arena);
}
