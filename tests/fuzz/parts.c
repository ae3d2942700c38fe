#include "fuzz/parts.h"

#include "session/varint.h"

bool parts_next(Parts *parts, Part *part)
{
    Parts rest = *parts;
    uint64_t tag, size = 0;
    if (!varint_read(&rest.at, rest.end, &tag) || tag < 8) {
        return false;
    }
    *part = (Part){(uint32_t)(tag >> 3), (WireType)(tag & 7), rest.at, 0};
    if (part->type == WIRE_FIXED32 || part->type == WIRE_FIXED64) {
        size = part->type == WIRE_FIXED32 ? 4 : 8;
    } else if ((part->type != WIRE_VARINT && part->type != WIRE_BYTES) ||
               !varint_read(&rest.at, rest.end, &size)) {
        return false;
    }
    if (part->type == WIRE_VARINT) {
        size = (uint64_t)(rest.at - part->bytes);
    } else {
        part->bytes = rest.at;
    }
    if (size > (uint64_t)(parts->end - part->bytes)) {
        return false;
    }
    part->size = size;
    parts->at = part->bytes + size;
    return true;
}

void parts_write_varint(Bytes *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) {
        ARRAY_PUSH(bytes, (uint8_t)(number | 0x80));
    }
    ARRAY_PUSH(bytes, (uint8_t)number);
}

void parts_write(Bytes *parts, Part part)
{
    parts_write_varint(parts, (uint64_t)part.kind << 3 | part.type);
    if (part.type == WIRE_BYTES) {
        parts_write_varint(parts, part.size);
    }
    bytes_append(parts, part.bytes, part.size);
}
