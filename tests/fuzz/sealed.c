#include "fuzz/sealed.h"

#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/parts.h"
#include "world/state/state.h"

enum {
    MOST_OWED = 300
};

Sealed sealed_open(void)
{
    Sealed sealed = {.descriptor = memfd_create("sealed", 0)};
    assert(sealed.descriptor >= 0);
    snprintf(sealed.path, sizeof sealed.path, "/proc/self/fd/%d", sealed.descriptor);
    return sealed;
}

void sealed_write(const Sealed *sealed, const uint8_t *parts, size_t size)
{
    Tick span[2] = {0};
    Part part;
    for (Parts rest = {parts, parts + size}; parts_next(&rest, &part);) {
        bool is_written = true;
        if (part.kind < PART_SPAN) {
            Block block = {part.kind, .first_tick = span[0], .last_tick = span[1]};
            Bytes message = {(uint8_t *)part.bytes, .count = (uint32_t)part.size};
            is_written = stored_write_block(sealed->descriptor, block, &message) == 0;
        } else if (part.kind == PART_SPAN && part.size >= sizeof span) {
            memcpy(span, part.bytes, sizeof span);
        } else if (part.kind == PART_RAW) {
            is_written = write(sealed->descriptor, part.bytes, part.size) >= 0;
        }
        assert(is_written);
    }
}

// Null after the last that is whole.
static const uint8_t *next_field(const Bytes *saved, size_t *at, FieldHeader *header)
{
    if (*at + sizeof *header > saved->count) {
        return NULL;
    }
    const uint8_t *items = saved->items + *at + sizeof *header;
    memcpy(header, saved->items + *at, sizeof *header);
    *at += sizeof *header + (size_t)header->count * header->item_size;
    return header->item_size > 0 && *at <= saved->count ? items : NULL;
}

void sealed_split_world(const Bytes *saved, Bytes *parts)
{
    FieldHeader header;
    size_t at = 0;
    for (const uint8_t *items; (items = next_field(saved, &at, &header));) {
        Bytes field = {0};
        bytes_append(&field, &header, offsetof(FieldHeader, count));
        bytes_append(&field, items, (size_t)header.count * header.item_size);
        parts_add(parts, PART_FIELD, field.items, field.count);
        ARRAY_FREE(&field);
    }
}

void sealed_join_world(const uint8_t *parts, size_t size, Bytes *saved)
{
    const size_t start = offsetof(FieldHeader, count);
    Part part;
    for (Parts rest = {parts, parts + size}; parts_next(&rest, &part);) {
        if (part.kind == PART_FIELD && part.size >= start) {
            FieldHeader header;
            memcpy(&header, part.bytes, start);
            header.count = header.item_size ? (uint32_t)(part.size - start) / header.item_size : 1;
            bytes_append(saved, &header, sizeof header);
            bytes_append(saved, part.bytes + start, (size_t)header.count * header.item_size);
        }
    }
    bytes_append(saved, &(FieldHeader){0}, sizeof(FieldHeader));
}

bool sealed_world_is_large(const Bytes *saved)
{
    FieldHeader header;
    size_t at = 0;
    for (const uint8_t *items; (items = next_field(saved, &at, &header));) {
        for (size_t i = 0;
             header.system == COMPONENT_SPAWNER && header.number == 1 && i < header.count; i++) {
            uint32_t row[2] = {0}; // a spawner's slot, and how many actors it owes
            memcpy(row, items + i * header.item_size,
                   header.item_size < sizeof row ? header.item_size : sizeof row);
            if (row[1] > MOST_OWED && row[1] <= LIMIT_ACTORS) {
                return true;
            }
        }
    }
    return false;
}
