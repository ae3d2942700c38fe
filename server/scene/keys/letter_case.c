// Where a map's keys are names, such as those of kinds, depends only on the key above it. Branches
// that need no change are shared, so a scene that is all in lower case costs no memory.

#include "scene/keys/letter_case.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "scene/keys/tables.h"

typedef enum KeySort {
    KEYS_ARE_WORDS,
    KEYS_ARE_NAMES,
    KEYS_OF_CUSTOM_ORDER, // words that every order has, and names of parameters
} KeySort;

static KeySort sort_under(const char *key, const Node *value)
{
    if (!strcmp(key, "kinds") || !strcmp(key, "sections") || !strcmp(key, "properties")) {
        return KEYS_ARE_NAMES;
    }
    for (uint32_t i = 0; value->type == NODE_MAP && i < value->count && !strcmp(key, "order");
         i++) {
        const Node *type = value->items[i];
        if (!strcasecmp(value->keys[i]->text, "type") && type->type == NODE_SCALAR &&
            order_type_named(type->text) == ORDER_CUSTOM) {
            return KEYS_OF_CUSTOM_ORDER;
        }
    }
    return KEYS_ARE_WORDS;
}

// A key that would then be there twice stays as it is, to be reported.
static const Node *lower_key(Arena *arena, const Node *map, const Node *key, KeySort sort)
{
    char word[LIMIT_NAME_BYTES + 1] = "";
    size_t size = 0;
    for (const char *at = key->text;
         size < LIMIT_NAME_BYTES && (isalpha((uint8_t)*at) || *at == '_'); at++) {
        word[size++] = (char)tolower((uint8_t)*at);
    }
    if (key->text[size] || !strcmp(word, key->text) || sort == KEYS_ARE_NAMES ||
        map->count > 2 * LIMIT_PROPERTIES ||
        (sort == KEYS_OF_CUSTOM_ORDER && !find_key(ORDER_KEYS, word))) {
        return key;
    }
    for (uint32_t i = 0; i < map->count; i++) {
        if (map->keys[i] != key && strcasecmp(map->keys[i]->text, word) == 0) {
            return key;
        }
    }
    return node_scalar(arena, key->place, word, key->quoted);
}

static const Node *lower(Arena *arena, const Node *node, KeySort sort)
{
    bool is_map = node->type == NODE_MAP;
    const Node *copy = NULL;
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *key = is_map ? lower_key(arena, node, node->keys[i], sort) : NULL;
        KeySort inner =
            key && sort == KEYS_ARE_WORDS ? sort_under(key->text, node->items[i]) : KEYS_ARE_WORDS;
        const Node *item = lower(arena, node->items[i], inner);
        if (item == node->items[i] && (!is_map || key == node->keys[i])) {
            continue;
        }
        if (!copy) {
            copy = is_map ? node_map(arena, node->place, node->keys, node->items, node->count)
                          : node_list(arena, node->place, node->items, node->count);
        }
        // Nothing else has seen the copy yet.
        ((const Node **)copy->items)[i] = item;
        if (is_map) {
            ((const Node **)copy->keys)[i] = key;
        }
    }
    return copy ? copy : node;
}

const Node *keys_in_lower_case(Arena *arena, const Node *root)
{
    return lower(arena, root, KEYS_ARE_WORDS);
}
