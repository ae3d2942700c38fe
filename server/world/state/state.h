// Walks the systems' tables of fields. world_hash() and world_save() are here too.

#pragma once

#include "world/state/system.h"

STATE_TYPES_BEGIN
typedef struct FieldHeader {
    uint16_t system, number;
    uint32_t item_size, count;
} FieldHeader;
STATE_TYPES_END

// Fills the fields of a world that has just been opened. What the save lacks, be it a field or
// the end of an item, stays zero.
bool state_read(World *world, const uint8_t *saved, size_t size, Error *error);

// A value counts as one item.
const char *state_items(const World *world, const System *system, const StateField *field,
                        uint32_t *count);

// Takes an actor out of every listed table.
void state_remove_rows(World *world, Slot slot);

// These make a system's struct, and free it with its listed arrays and tables.
void state_open(World *world, const System *system);
void state_free(World *world, const System *system);
