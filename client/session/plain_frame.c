#include "session/plain_frame.h"

#include "session/varint.h"

#define NUMBER_TAG(field) ((field) << 3 | PROTOBUF_C_WIRE_TYPE_VARINT)
#define FLOAT_TAG(field) ((field) << 3 | PROTOBUF_C_WIRE_TYPE_32BIT)
#define SPAN_TAG(field) ((field) << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)

typedef struct Reader {
    const uint8_t *at, *end;
} Reader;

static bool take_tag(Reader *reader, uint8_t tag)
{
    bool is_next = reader->at < reader->end && *reader->at == tag;
    reader->at += is_next;
    return is_next;
}

static bool read_number(Reader *reader, uint64_t *value)
{
    return varint_read(&reader->at, reader->end, value);
}

static bool read_span(Reader *reader, Reader *span)
{
    const uint8_t *start = reader->at;
    uint64_t size;
    // Two bytes hold any size that fits, and protobuf-c refuses one that is padded far enough.
    if (!read_number(reader, &size) || reader->at - start > 2 ||
        size > (uint64_t)(reader->end - reader->at)) {
        return false;
    }
    *span = (Reader){reader->at, reader->at + size};
    reader->at += size;
    return true;
}

static uint64_t unzigzag(uint64_t bits)
{
    return (bits >> 1) ^ -(bits & 1);
}

static bool read_signed(Reader *reader, int32_t *value)
{
    uint64_t bits;
    bool is_whole = read_number(reader, &bits);
    *value = (int32_t)unzigzag((uint32_t)bits);
    return is_whole;
}

// Appends a packed list at `*next`. Most values take one byte or two, and which cannot be foreseen,
// so no branch asks.
static bool read_list(Reader *reader, uint32_t **next, size_t *count)
{
    Reader list;
    if (!read_span(reader, &list)) {
        return false;
    }
    uint32_t *values = *next;
    while (list.at < list.end) {
        uint64_t value;
        if (list.end - list.at >= 2 && (list.at[0] & list.at[1]) < 0x80) {
            uint32_t is_long = list.at[0] >> 7;
            value = (list.at[0] & 0x7F) | (((uint32_t)list.at[1] << 7) & -is_long);
            list.at += 1 + is_long;
        } else if (!read_number(&list, &value)) {
            return false;
        }
        *values++ = (uint32_t)value;
    }
    *count = values - *next;
    *next = values;
    return true;
}

static bool read_signed_list(Reader *reader, uint32_t **next, size_t *count)
{
    uint32_t *first = *next;
    bool is_whole = read_list(reader, next, count);
    for (uint32_t *value = first, *end = *next; value < end; value++) {
        *value = (uint32_t)unzigzag(*value);
    }
    return is_whole;
}

static bool read_poses(Reader *reader, int64_t *poses, size_t *count)
{
    Reader list;
    bool is_whole = read_span(reader, &list);
    while (is_whole && list.at < list.end) {
        uint64_t bits;
        is_whole = read_number(&list, &bits);
        poses[(*count)++] = (int64_t)unzigzag(bits);
    }
    return is_whole;
}

// Those that are there, of fields with consecutive numbers.
static void take_floats(Reader *reader, int first, float *const *values, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        if (reader->end - reader->at > 4 && take_tag(reader, FLOAT_TAG(first + i))) {
            const uint8_t *at = reader->at;
            bits = at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
            memcpy(values[i], &bits, sizeof bits);
            reader->at += sizeof bits;
        }
    }
}

// Its fields must come in order.
static bool read_herder(Reader *reader, WireHerder *herder)
{
    *herder = (WireHerder)DROVER__V1__HERDER__INIT;
    Reader fields;
    if (!read_span(reader, &fields) ||
        (take_tag(&fields, NUMBER_TAG(HERDER_ACTOR)) && !read_number(&fields, &herder->actor))) {
        return false;
    }
    take_floats(&fields, HERDER_X, (float *[]){&herder->x, &herder->y, &herder->vx, &herder->vy},
                4);
    if ((take_tag(&fields, NUMBER_TAG(HERDER_STEER)) && !read_number(&fields, &herder->steer)) ||
        (take_tag(&fields, NUMBER_TAG(HERDER_VEHICLE)) &&
         !read_number(&fields, &herder->vehicle))) {
        return false;
    }
    take_floats(&fields, HERDER_HEADING,
                (float *[]){&herder->heading, &herder->speed, &herder->max_speed}, 3);
    return fields.at == fields.end;
}

static bool read_field(Reader *reader, uint8_t tag, PlainFrame *plain, uint32_t **next)
{
    WireFrame *frame = &plain->frame;
    switch (tag) {
    case NUMBER_TAG(FRAME_SEQUENCE):
        return read_number(reader, &frame->sequence);
    case NUMBER_TAG(FRAME_TICK):
        return read_number(reader, &frame->tick);
    case NUMBER_TAG(FRAME_ORIGIN_X):
        return read_signed(reader, &frame->origin_x);
    case NUMBER_TAG(FRAME_ORIGIN_Y):
        return read_signed(reader, &frame->origin_y);
    case SPAN_TAG(FRAME_DESPAWNS):
        frame->despawns = *next;
        return read_list(reader, next, &frame->n_despawns);
    case SPAN_TAG(FRAME_SPAWNS):
        frame->spawns = *next;
        return read_list(reader, next, &frame->n_spawns);
    case SPAN_TAG(FRAME_MOVES):
        frame->moves = (int32_t *)*next;
        return read_signed_list(reader, next, &frame->n_moves);
    case SPAN_TAG(FRAME_RIDES):
        frame->rides = (int32_t *)*next;
        return read_signed_list(reader, next, &frame->n_rides);
    case SPAN_TAG(FRAME_POSES):
        frame->poses = plain->poses;
        return read_poses(reader, plain->poses, &frame->n_poses);
    case SPAN_TAG(FRAME_HERDER):
        frame->herder = &plain->herder;
        return read_herder(reader, &plain->herder);
    default:
        return false;
    }
}

bool plain_frame_unpack(const uint8_t *data, size_t size, PlainFrame *plain)
{
    if (size == 0 || size > PLAIN_FRAME_MOST_BYTES) {
        return false;
    }
    Reader message = {data, data + size}, fields;
    if (!take_tag(&message, SPAN_TAG(MESSAGE_FRAME)) || !read_span(&message, &fields) ||
        message.at != message.end) {
        return false;
    }
    plain->frame = (WireFrame)DROVER__V1__FRAME__INIT;
    uint32_t *next = plain->numbers;
    uint32_t seen = 0;
    while (fields.at < fields.end) {
        uint8_t tag = *fields.at++;
        uint32_t field = 1U << (tag >> 3);
        if ((seen & field) || !read_field(&fields, tag, plain, &next)) {
            return false;
        }
        seen |= field;
    }
    return true;
}
