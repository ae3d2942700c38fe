#include "proto/codec.h"

#include <assert.h>

#include "base/limits.h"
#include "base/text.h"

static_assert(sizeof(Vec2) == 2 * sizeof(float), "points go on the wire as pairs of floats");

static const float LONGEST_LENGTH = 1e12f;

static void *allocate(void *arena, size_t size)
{
    return arena_allocate(arena, 1, size);
}

static void leave_to_the_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

void *codec_unpack(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size,
                   Arena *arena)
{
    ProtobufCAllocator allocator = {allocate, leave_to_the_arena, arena};
    return protobuf_c_message_unpack(type, &allocator, size, data);
}

size_t codec_pack(const ProtobufCMessage *message, Bytes *bytes)
{
    size_t size = protobuf_c_message_get_packed_size(message);
    ARRAY_RESERVE(bytes, bytes->count + size);
    protobuf_c_message_pack(message, bytes->items + bytes->count);
    bytes->count += size;
    return size;
}

bool codec_is_length(float value)
{
    return fabsf(value) <= LONGEST_LENGTH;
}

WireValue *codec_write_value(Value value, Arena *arena)
{
    WireValue *wire = ARENA_NEW(arena, WireValue, 1);
    drover__v1__value__init(wire);
    switch (value.type) {
    case VALUE_NUMBER:
        wire->value_case = DROVER__V1__VALUE__VALUE_NUMBER;
        wire->number = value.number;
        break;
    case VALUE_BOOLEAN:
        wire->value_case = DROVER__V1__VALUE__VALUE_BOOLEAN;
        wire->boolean = value.boolean;
        break;
    case VALUE_TEXT:
        wire->value_case = DROVER__V1__VALUE__VALUE_TEXT;
        wire->text = (char *)value.text;
        break;
    }
    return wire;
}

WireCall *codec_write_call(const Call *call, Arena *arena)
{
    WireCall *wire = ARENA_NEW(arena, WireCall, 1);
    drover__v1__call__init(wire);
    wire->actor = call->actor;
    wire->name = (char *)call->name;
    wire->n_arguments = call->argument_count;
    wire->arguments = ARENA_NEW(arena, WireValue *, call->argument_count);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        wire->arguments[i] = codec_write_value(call->arguments[i], arena);
    }
    return wire;
}

WireOutline *codec_write_outline(const Outline *outline, Arena *arena)
{
    WireOutline *wire = ARENA_NEW(arena, WireOutline, 1);
    drover__v1__outline__init(wire);
    wire->n_points = 2 * (size_t)outline->count;
    wire->points = (float *)outline->points;
    wire->thickness = outline->thickness;
    wire->aligned = outline->aligned;
    wire->solid = outline->solid;
    return wire;
}

bool codec_read_value(const WireValue *wire, Value *value)
{
    switch (wire ? wire->value_case : DROVER__V1__VALUE__VALUE__NOT_SET) {
    case DROVER__V1__VALUE__VALUE_NUMBER:
        *value = value_number(wire->number);
        return isfinite(wire->number);
    case DROVER__V1__VALUE__VALUE_BOOLEAN:
        *value = value_boolean(wire->boolean);
        return true;
    case DROVER__V1__VALUE__VALUE_TEXT:
        *value = value_text(wire->text);
        return text_is_utf8_within(wire->text, LIMIT_TEXT_BYTES);
    default:
        return false;
    }
}

bool codec_read_call(const WireCall *wire, Arena *arena, Call *call)
{
    if (wire->n_arguments > LIMIT_CALL_ARGUMENTS || wire->name[0] == '\0' ||
        !text_is_utf8_within(wire->name, LIMIT_NAME_BYTES)) {
        return false;
    }
    Value *arguments = ARENA_NEW(arena, Value, wire->n_arguments);
    for (size_t i = 0; i < wire->n_arguments; i++) {
        if (!codec_read_value(wire->arguments[i], &arguments[i])) {
            return false;
        }
    }
    *call = (Call){.actor = wire->actor,
                   .name = wire->name,
                   .arguments = arguments,
                   .argument_count = wire->n_arguments};
    return true;
}

bool codec_read_outline(const WireOutline *wire, Outline *outline)
{
    bool valid = wire->n_points % 2 == 0 && wire->n_points != 2 && wire->thickness >= 0 &&
                 codec_is_length(wire->thickness);
    for (size_t i = 0; i < wire->n_points; i++) {
        valid = valid && codec_is_length(wire->points[i]);
    }
    *outline = (Outline){.points = (const Vec2 *)wire->points,
                         .count = wire->n_points / 2,
                         .thickness = wire->thickness,
                         .aligned = wire->aligned,
                         .solid = wire->solid};
    return valid;
}
