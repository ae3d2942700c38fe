// Stored values in the order of their keys, which can also give the highest numbers under a prefix
// without looking at the rest.

#pragma once

#include "world/storage.h"

typedef struct KeyNode KeyNode;

// Zeroed, it is empty. It keeps copies.
typedef struct KeyTree {
    KeyNode *root;
    uint64_t salt; // set it at random if others choose the keys; it changes no answer
    uint32_t count;
    size_t bytes; // of keys and values
} KeyTree;

// Empties it, and keeps the salt.
void key_tree_clear(KeyTree *tree);

// What these give is good until that key changes. Null if there is no such key.
const StorageRow *key_tree_find(const KeyTree *tree, const char *key);
// Fills in up to `most` rows, and returns how many: the highest first, and ties by their keys.
uint32_t key_tree_top(const KeyTree *tree, const char *prefix, uint32_t most, StorageRow *rows);

// Nil is a value like any other here.
void key_tree_put(KeyTree *tree, const char *key, Datum value);
void key_tree_remove(KeyTree *tree, const char *key);

// In order, until a visit returns false; and returns whether none did.
bool key_tree_visit(const KeyTree *tree, bool (*visit)(void *context, const StorageRow *row),
                    void *context);

// What a row adds to `bytes`.
size_t key_tree_weigh(const char *key, Datum value);
