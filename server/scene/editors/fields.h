// A key as an editor shows it: with its form, and with its meaning.
//
// The meaning is that of its row in docs/scenes.md, which is embedded. So a key is described once,
// and an editor's tooltip says what the manual does.

#pragma once

#include "scene/keys/tables.h"

typedef struct Field {
    const Key *key;
    Form form;
    const char *meaning; // empty if the manual lacks the key
} Field;

// These live in the arena.
typedef struct Fields {
    const Field *items;
    uint32_t count;
} Fields;

// `heading` is that of the table in the manual.
Fields fields_of(Arena *arena, const char *heading, const Key *table);
Fields fields_join(Arena *arena, Fields first, Fields second);
// Those that a field holds. There are none unless it is a table, or a list of tables.
Fields fields_within(Arena *arena, const Field *field);
// All that an action with this verb takes, but for "do".
Fields fields_of_verb(Arena *arena, Verb verb);
// Those that an order takes besides ORDER_KEYS. A script's are its own affair, so it has none.
Fields fields_of_order(Arena *arena, OrderType type);

const char *verb_meaning(Arena *arena, Verb verb);
bool verb_needs_keys(Verb verb);
// Its default, with the type that it is written as. The key must have one.
Value key_default(const Key *key);
