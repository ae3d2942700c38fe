// Building, searching and printing trees of nodes.

#include "scene/node.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/array.h"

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

// The size of a character that YAML takes for a line break or does not allow, or 0.
static size_t awkward_character(const uint8_t *text, uint32_t *code)
{
    *code = text[0];
    if (text[0] < ' ' || text[0] == 0x7F || text[0] == '"' || text[0] == '\\') {
        return 1;
    }
    if (text[0] == 0xC2 && text[1] >= 0x80 && text[1] < 0xA0) {
        *code = text[1];
        return 2;
    }
    if ((text[0] & 0xF0) == 0xE0 && text[1] && text[2]) {
        *code = (text[0] & 0x0FU) << 12 | (text[1] & 0x3FU) << 6 | (text[2] & 0x3FU);
        return *code == 0x2028 || *code == 0x2029 || *code == 0xFEFF || *code >= 0xFFFE ? 3 : 0;
    }
    return 0;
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
    for (const uint8_t *at = (const uint8_t *)node->text; *at;) {
        uint32_t code;
        size_t size = awkward_character(at, &code);
        if (size > 0) {
            char escape[12];
            snprintf(escape, sizeof escape, "\\u%04x", code);
            print_text(out, escape);
            at += size;
        } else {
            ARRAY_PUSH(out, *at++);
        }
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
