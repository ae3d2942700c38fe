// Tells editors what a scene can say. All of it comes from the tables of keys, so it cannot differ
// from what the loader takes. The caller looks for errors on the file.

#pragma once

#include <stdio.h>

#include "scene/order_entry.h"

// A JSON Schema, of draft 7, which is the one that every YAML editor reads.
void editors_write_schema(OrderCatalogue orders, FILE *file);

// Annotations for the Lua language server: a class for each table of keys, and the two `act`
// functions. They go after the declarations of `world` and `Actor`.
void editors_write_lua_keys(FILE *file);

// A Tiled project, whose custom types are the forms of the components.
void editors_write_tiled_project(OrderCatalogue orders, FILE *file);
