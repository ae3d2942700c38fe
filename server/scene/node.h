// A tree of keys and values that remembers where each came from. YAML, a map's objects, a script's
// tables and the admin API's JSON all become one, so one table of keys checks them all.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

typedef struct Place {
    const char *file;      // null for what came from no file
    uint32_t line, column; // from 1
} Place;

typedef enum NodeType {
    NODE_EMPTY,
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} NodeType;

// Nodes never change once built, so trees may share branches. They live in an arena.
typedef struct Node Node;
struct Node {
    uint8_t type;          // a NodeType; a large scene is mostly nodes, so they are packed
    bool quoted;           // a scalar that is text, even if it looks like a number or a boolean
    uint16_t merged_count; // how many of a map's pairs, the last, came by YAML's <<; it saturates
    uint32_t count;        // a list's items, or a map's pairs
    Place place;
    const char *text;         // a scalar's
    const Node *const *items; // a list's items, or a map's values
    const Node *const *keys;  // a map's keys: scalars, no two alike
};

// A map's value for a key, or null.
const Node *node_get(const Node *map, const char *key);

const Node *node_scalar(Arena *arena, Place place, const char *text, bool quoted);
// These two copy the arrays, and the keys of a map must differ.
const Node *node_list(Arena *arena, Place place, const Node *const *items, uint32_t count);
const Node *node_map(Arena *arena, Place place, const Node *const *keys, const Node *const *values,
                     uint32_t count);
// A copy of a map, which may be null, with one key added or replaced.
const Node *node_with(Arena *arena, const Node *map, const char *key, const Node *value);

// One line of JSON-like YAML that node_parse() reads back to an equal tree.
const char *node_print(Arena *arena, const Node *node);
const Node *node_parse(Arena *arena, const char *text, Error *error);
