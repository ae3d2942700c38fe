// Walks the systems' tables of fields. world_hash() and world_save() are here too.

#pragma once

#include "world/core.h"

// Fills the fields of a world that has just been opened. A field that the save lacks stays zero.
bool state_read(World *world, const uint8_t *saved, size_t size, Error *error);

// Frees one system's listed arrays and tables.
void state_free(World *world, const System *system);
