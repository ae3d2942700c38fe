// A treap (Seidel and Aragon, "Randomized search trees"), in which each node knows the highest
// number at or below it. A search for the top skips every subtree that cannot better what it has.

#include "storage/key_tree.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

struct KeyNode {
    KeyNode *children[2];
    const StorageRow *best; // null if there is no number here or below
    uint64_t priority;      // no child's is higher
    StorageRow row;
    char text[]; // the key, and then the value's bytes
};

size_t key_tree_weigh(const char *key, Datum value)
{
    return strlen(key) + (datum_has_bytes(value) ? value.size : sizeof value.integer);
}

// On x86-64 and ARM64 a long double holds any integer or double exactly.
static long double number_of(Datum datum)
{
    return datum.type == DATUM_INTEGER ? (long double)datum.integer : (long double)datum.real;
}

// Null ranks below all.
static bool outranks(const StorageRow *a, const StorageRow *b)
{
    if (!a || !b) {
        return a != NULL;
    }
    long double first = number_of(a->value), second = number_of(b->value);
    return first != second ? first > second : strcmp(a->key, b->key) < 0;
}

static const StorageRow *best_of(const KeyNode *node)
{
    return node ? node->best : NULL;
}

static KeyNode *refresh(KeyNode *node)
{
    node->best = datum_is_number(node->row.value) ? &node->row : NULL;
    for (int side = 0; side < 2; side++) {
        const StorageRow *below = best_of(node->children[side]);
        node->best = outranks(below, node->best) ? below : node->best;
    }
    return node;
}

static KeyNode *insert(KeyNode *root, KeyNode *node)
{
    if (!root) {
        return refresh(node);
    }
    int side = strcmp(node->row.key, root->row.key) > 0;
    KeyNode *child = root->children[side] = insert(root->children[side], node);
    if (child->priority <= root->priority) {
        return refresh(root);
    }
    root->children[side] = child->children[!side];
    child->children[!side] = refresh(root);
    return refresh(child);
}

// All keys of the first are below those of the second.
static KeyNode *join(KeyNode *low, KeyNode *high)
{
    if (!low || !high) {
        return low ? low : high;
    }
    if (low->priority > high->priority) {
        low->children[1] = join(low->children[1], high);
        return refresh(low);
    }
    high->children[0] = join(low, high->children[0]);
    return refresh(high);
}

static KeyNode *remove_below(KeyTree *tree, KeyNode *root, const char *key)
{
    if (!root) {
        return NULL;
    }
    int order = strcmp(key, root->row.key);
    if (order != 0) {
        root->children[order > 0] = remove_below(tree, root->children[order > 0], key);
        return refresh(root);
    }
    KeyNode *rest = join(root->children[0], root->children[1]);
    tree->count--;
    tree->bytes -= key_tree_weigh(key, root->row.value);
    free(root);
    return rest;
}

void key_tree_remove(KeyTree *tree, const char *key)
{
    tree->root = remove_below(tree, tree->root, key);
}

void key_tree_put(KeyTree *tree, const char *key, Datum value)
{
    size_t key_size = strlen(key) + 1;
    KeyNode *node = memory_zeroed(1, sizeof *node + key_size + value.size);
    node->priority = hash_bytes(tree->salt, key, key_size);
    node->row = (StorageRow){memcpy(node->text, key, key_size), value};
    if (datum_has_bytes(value)) {
        node->row.value.bytes = memcpy(node->text + key_size, value.bytes, value.size);
    }
    key_tree_remove(tree, node->row.key);
    tree->root = insert(tree->root, node);
    tree->count++;
    tree->bytes += key_tree_weigh(node->row.key, value);
}

const StorageRow *key_tree_find(const KeyTree *tree, const char *key)
{
    const KeyNode *node = tree->root;
    for (int order; node && (order = strcmp(key, node->row.key)) != 0;) {
        node = node->children[order > 0];
    }
    return node ? &node->row : NULL;
}

typedef struct Ranking {
    const char *prefix;
    size_t prefix_size;
    StorageRow *rows;
    uint32_t count, most;
} Ranking;

static bool would_rank(const Ranking *ranking, const StorageRow *row)
{
    return outranks(row, ranking->count < ranking->most ? NULL : &ranking->rows[ranking->most - 1]);
}

static void rank(Ranking *ranking, const StorageRow *row)
{
    ranking->count += ranking->count < ranking->most;
    uint32_t at = ranking->count - 1;
    for (; at > 0 && outranks(row, &ranking->rows[at - 1]); at--) {
        ranking->rows[at] = ranking->rows[at - 1];
    }
    ranking->rows[at] = *row;
}

static void search(Ranking *ranking, const KeyNode *node)
{
    if (!would_rank(ranking, best_of(node))) {
        return;
    }
    int order = strncmp(ranking->prefix, node->row.key, ranking->prefix_size);
    if (order != 0) {
        search(ranking, node->children[order > 0]);
        return;
    }
    if (datum_is_number(node->row.value) && would_rank(ranking, &node->row)) {
        rank(ranking, &node->row);
    }
    int better = outranks(best_of(node->children[1]), best_of(node->children[0]));
    search(ranking, node->children[better]);
    search(ranking, node->children[!better]);
}

uint32_t key_tree_top(const KeyTree *tree, const char *prefix, uint32_t most, StorageRow *rows)
{
    Ranking ranking = {prefix, strlen(prefix), rows, .most = most};
    search(&ranking, most > 0 ? tree->root : NULL);
    return ranking.count;
}

static bool visit_below(const KeyNode *node, bool (*visit)(void *context, const StorageRow *row),
                        void *context)
{
    return !node || (visit_below(node->children[0], visit, context) && visit(context, &node->row) &&
                     visit_below(node->children[1], visit, context));
}

bool key_tree_visit(const KeyTree *tree, bool (*visit)(void *context, const StorageRow *row),
                    void *context)
{
    return visit_below(tree->root, visit, context);
}

static void free_below(KeyNode *node)
{
    if (node) {
        free_below(node->children[0]);
        free_below(node->children[1]);
        free(node);
    }
}

void key_tree_clear(KeyTree *tree)
{
    free_below(tree->root);
    *tree = (KeyTree){.salt = tree->salt};
}
