// Where a map's keys are names, such as those of kinds, depends only on the key above it. Branches
// that need no change are shared, so a scene that is all in lower case costs no memory.

#include "scene/keys/letter_case.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "scene/keys/tables.h"

enum {
    MOST_KEYS = 2 * LIMIT_PROPERTIES // no sound map of words has more
};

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
        if (!strcasecmp(value->keys[i]->text, "type") && type->type == NODE_SCALAR) {
            return order_type_named(type->text) == ORDER_CUSTOM ? KEYS_OF_CUSTOM_ORDER
                                                                : KEYS_ARE_WORDS;
        }
    }
    return KEYS_ARE_WORDS;
}

// Whether the key's case does not matter. If so, `word` is the key in lower case.
static bool as_word(const Node *key, KeySort sort, char word[LIMIT_NAME_BYTES + 1])
{
    size_t size = 0;
    for (const char *at = key->text;
         size < LIMIT_NAME_BYTES && (isalpha((uint8_t)*at) || *at == '_'); at++) {
        word[size++] = (char)tolower((uint8_t)*at);
    }
    word[size] = '\0';
    return !key->text[size] && sort != KEYS_ARE_NAMES &&
           (sort != KEYS_OF_CUSTOM_ORDER || find_key(ORDER_KEYS, word));
}

// A merged key gives way to an earlier one, which YAML sees only if their case is the same.
static const Node *without_overridden(Arena *arena, const Node *map, KeySort sort)
{
    if (map->merged_count == 0 || map->count > MOST_KEYS) {
        return map;
    }
    const Node *keys[MOST_KEYS], *values[MOST_KEYS];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        char word[LIMIT_NAME_BYTES + 1];
        bool may_give_way =
            i >= map->count - map->merged_count && as_word(map->keys[i], sort, word);
        bool gives_way = false;
        for (uint32_t j = 0; may_give_way && j < kept; j++) {
            gives_way |= strcasecmp(keys[j]->text, word) == 0;
        }
        keys[kept] = map->keys[i];
        values[kept] = map->items[i];
        kept += !gives_way;
    }
    return kept == map->count ? map : node_map(arena, map->place, keys, values, kept);
}

// A key that would then be there twice stays as it is, to be reported.
static const Node *lower_key(Arena *arena, const Node *map, const Node *key, KeySort sort)
{
    char word[LIMIT_NAME_BYTES + 1];
    if (!as_word(key, sort, word) || !strcmp(word, key->text) || map->count > MOST_KEYS) {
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
    node = without_overridden(arena, node, sort);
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
