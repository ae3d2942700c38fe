// Building, searching and printing trees of nodes.

#include "scene/node.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/array.h"
#include "base/character.h"

static uint32_t find_key(const Node *map, const char *key)
{
    uint32_t index = 0;
    while (index < map->count && strcmp(map->keys[index]->text, key) != 0) {
        index++;
    }
    return index;
}

const Node *node_get(const Node *map, const char *key)
{
    if (!map || map->type != NODE_MAP) {
        return NULL;
    }
    uint32_t index = find_key(map, key);
    return index < map->count ? map->items[index] : NULL;
}

static const Node *keep(Arena *arena, Node node)
{
    return arena_copy(arena, &node, sizeof node);
}

const Node *node_scalar(Arena *arena, Place place, const char *text, bool quoted)
{
    return keep(arena, (Node){.type = NODE_SCALAR,
                              .quoted = quoted,
                              .place = place,
                              .text = arena_copy_text(arena, text)});
}

const Node *node_list(Arena *arena, Place place, const Node *const *items, uint32_t count)
{
    return keep(arena, (Node){.type = NODE_LIST,
                              .place = place,
                              .count = count,
                              .items = arena_copy(arena, items, count * sizeof *items)});
}

const Node *node_map(Arena *arena, Place place, const Node *const *keys, const Node *const *values,
                     uint32_t count)
{
    return keep(arena, (Node){.type = NODE_MAP,
                              .place = place,
                              .count = count,
                              .items = arena_copy(arena, values, count * sizeof *values),
                              .keys = arena_copy(arena, keys, count * sizeof *keys)});
}

const Node *node_with(Arena *arena, const Node *map, const char *key, const Node *value)
{
    Node old =
        map && map->type == NODE_MAP ? *map : (Node){.type = NODE_MAP, .place = value->place};
    const Node **keys = ARENA_NEW(arena, const Node *, old.count + 1);
    const Node **values = ARENA_NEW(arena, const Node *, old.count + 1);
    for (uint32_t i = 0; i < old.count; i++) {
        keys[i] = old.keys[i];
        values[i] = old.items[i];
    }
    uint32_t index = find_key(&old, key);
    keys[index] = node_scalar(arena, value->place, key, false);
    values[index] = value;
    old.count += index == old.count;
    old.keys = keys;
    old.items = values;
    return keep(arena, old);
}

static void print_text(Bytes *out, const char *text)
{
    bytes_append(out, text, strlen(text));
}

// Whether YAML would take it for the end of the text or of a line, or does not allow it.
static bool needs_escape(uint32_t code)
{
    return code < ' ' || code == '"' || code == '\\' || (code >= 0x7F && code < 0xA0) ||
           code == 0x2028 || code == 0x2029 || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

// Text that cannot stand bare cannot be a number or a boolean either, so quotes do not change it.
static bool can_stand_bare(const char *text)
{
    static const char SAFE[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    return text[strspn(text, SAFE)] == '\0' && text[strspn(text, "-.")] != '\0' &&
           strcasecmp(text, "null") != 0;
}

static void print_scalar(Bytes *out, const Node *node)
{
    if (!node->quoted && can_stand_bare(node->text)) {
        print_text(out, node->text);
        return;
    }
    print_text(out, "\"");
    for (const char *at = node->text; *at;) {
        Character character = character_read(at);
        if (needs_escape(character.code)) {
            char escape[12];
            snprintf(escape, sizeof escape, "\\u%04x", character.code);
            print_text(out, escape);
        } else {
            bytes_append(out, at, character.size);
        }
        at += character.size;
    }
    print_text(out, "\"");
}

static void print_node(Bytes *out, const Node *node)
{
    if (node->type == NODE_EMPTY) {
        print_text(out, "null");
        return;
    }
    if (node->type == NODE_SCALAR) {
        print_scalar(out, node);
        return;
    }
    print_text(out, node->type == NODE_MAP ? "{" : "[");
    for (uint32_t i = 0; i < node->count; i++) {
        print_text(out, i > 0 ? ", " : "");
        if (node->type == NODE_MAP) {
            print_scalar(out, node->keys[i]);
            print_text(out, ": ");
        }
        print_node(out, node->items[i]);
    }
    print_text(out, node->type == NODE_MAP ? "}" : "]");
}

const char *node_print(Arena *arena, const Node *node)
{
    Bytes out = {0};
    print_node(&out, node);
    ARRAY_PUSH(&out, 0);
    const char *text = arena_copy(arena, out.items, out.count);
    ARRAY_FREE(&out);
    return text;
}
