// Walks a map beside its tables.

#include "scene/keys/binder.h"

#include <string.h>

#include "base/memory.h"

enum {
    SUGGESTION_ALLOWANCE = 1000000,
    // No map that is merged can rightly have more.
    MOST_MERGED_KEYS = LIMIT_PROPERTIES,
};

void binder_free(Binder *binder)
{
    ARRAY_FREE(&binder->drafts);
    ARRAY_FREE(&binder->variants);
    ARRAY_FREE(&binder->references);
    ARRAY_FREE(&binder->orders);
    int_map_free(&binder->checked);
    int_map_free(&binder->art_numbers);
}

bool binder_first_time(Binder *binder, uintptr_t address)
{
    bool is_first = int_map_get(&binder->checked, address) == INT_MAP_ABSENT;
    int_map_set(&binder->checked, address, 0);
    return is_first;
}

bool binder_offer(Binder *binder, Suggestion *suggestion, const char *candidate)
{
    if (binder->suggestion_work == SUGGESTION_ALLOWANCE) {
        return false;
    }
    binder->suggestion_work++;
    suggestion_offer(suggestion, candidate);
    return true;
}

const char *did_you_mean(Binder *binder, const Suggestion *suggestion)
{
    return suggestion->best ? arena_format(&binder->problems->arena, "; did you mean \"%.80s\"?",
                                           suggestion->best)
                            : "";
}

const char *suggest_name(Binder *binder, const NameMap *known, const char *typed)
{
    Suggestion suggestion = {.typed = typed};
    for (uint32_t i = 0; i < known->entries.count; i++) {
        if (!binder_offer(binder, &suggestion, known->entries.items[i].name)) {
            break;
        }
    }
    return did_you_mean(binder, &suggestion);
}

bool refuse_value(Binder *binder, const char *key, const Node *node, const char *expected)
{
    if (node->type == NODE_EMPTY) {
        problems_error(binder->problems, node->place, "\"%.80s\" has no value; it must be %s", key,
                       expected);
    } else if (node->type == NODE_SCALAR) {
        problems_error(binder->problems, node->place, "\"%.80s\" must be %s, not \"%.80s\"", key,
                       expected, node->text);
    } else {
        problems_error(binder->problems, node->place, "\"%.80s\" must be %s, not a %s", key,
                       expected, node->type == NODE_LIST ? "list" : "map");
    }
    return false;
}

const char *american_spelling(const char *name)
{
    return strcmp(name, "colour") == 0             ? "color"
           : strcmp(name, "neighbour_radius") == 0 ? "neighbor_radius"
                                                   : NULL;
}

static const char *british(const char *name)
{
    return strcmp(name, "color") == 0             ? "colour"
           : strcmp(name, "neighbor_radius") == 0 ? "neighbour_radius"
                                                  : name;
}

const Key *find_key(const Key *table, const char *name)
{
    for (const Key *key = table; key->name; key++) {
        if (key->name[0] == name[0] && strcmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

// The key, among those that hold keys, that a misplaced one belongs under.
static const char *find_home(const Part *parts, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        for (const Key *key = parts[i].table; key->name; key++) {
            if (key->table && find_key(key->table, name)) {
                return key->name;
            }
        }
    }
    return NULL;
}

static void report_unknown(Binder *binder, const char *what, const Node *name, const Part *parts,
                           size_t count)
{
    if (!binder_first_time(binder, (uintptr_t)name)) {
        return;
    }
    Suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < count; i++) {
        for (const Key *key = parts[i].table; key->name; key++) {
            binder_offer(binder, &suggestion, key->name);
        }
    }
    Arena *arena = &binder->problems->arena;
    const char *home = find_home(parts, count, british(name->text));
    const char *advice = home ? arena_format(arena, "; it belongs under \"%s\"", home)
                         : strchr(name->text, ':') ? "; put a space after the colon"
                         : suggestion.best         ? did_you_mean(binder, &suggestion)
                                                   : arena_format(arena, " in \"%s\"", what);
    problems_error(binder->problems, name->place, "unknown key \"%.80s\"%s", name->text, advice);
}

static bool bind_pair(Binder *binder, const char *what, const Node *map, uint32_t index,
                      const Part *parts, size_t count)
{
    const Node *written = map->keys[index];
    const char *name = british(written->text);
    if (name != written->text && node_get(map, name)) {
        problems_error(binder->problems, written->place, "\"%s\" and \"%s\" are one key; keep one",
                       written->text, name);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const Key *key = find_key(parts[i].table, name);
        if (key) {
            char *target = parts[i].target;
            if (key->given) {
                *(bool *)(target + key->given - 1) = true;
            }
            return !key->read || key->read(binder, key, map->items[index], target + key->offset);
        }
    }
    report_unknown(binder, what, written, parts, count);
    return false;
}

bool bind_parts(Binder *binder, const char *what, const Node *node, const Part *parts, size_t count)
{
    if (node->type != NODE_MAP && node->type != NODE_EMPTY) {
        return refuse_value(binder, what, node, "a map of keys, as in {key: value}");
    }
    bool fine = true;
    for (uint32_t i = 0; i < node->count; i++) {
        fine &= bind_pair(binder, what, node, i, parts, count);
    }
    return fine;
}

bool bind_table(Binder *binder, const char *what, const Node *node, const Key *table, void *target)
{
    return bind_parts(binder, what, node, &(Part){table, target}, 1);
}

void bind_defaults(Binder *binder, const Key *table, void *target)
{
    for (const Key *key = table; key->name; key++) {
        void *field = (char *)target + key->offset;
        if (key->fallback) {
            key->read(binder, key, &(Node){.type = NODE_SCALAR, .text = key->fallback}, field);
        } else if (key->table && key->read) {
            bind_defaults(binder, key->table, field);
        }
    }
}

// A key that is misspelt has been reported, with the right spelling, and is not missing as well.
static bool has_misspelling(const Binder *binder, const Node *map, const char *name)
{
    for (uint32_t i = 0; i < map->count && i < MOST_MERGED_KEYS; i++) {
        Suggestion suggestion = {.typed = map->keys[i]->text};
        if (int_map_get(&binder->checked, (uintptr_t)map->keys[i]) != INT_MAP_ABSENT) {
            suggestion_offer(&suggestion, name);
        }
        if (suggestion.best) {
            return true;
        }
    }
    return false;
}

bool check_required(Binder *binder, const char *what, const Node *node, const Key *table)
{
    if (node->type != NODE_MAP && node->type != NODE_EMPTY) {
        return false;
    }
    bool fine = true;
    for (const Key *key = table; key->name; key++) {
        if (!key->required || node_get(node, key->name)) {
            continue;
        }
        fine = false;
        if (what && !has_misspelling(binder, node, key->name)) {
            problems_error(binder->problems, node->place, "\"%s\" needs the key \"%s\"", what,
                           key->name);
        }
    }
    return fine;
}

static const Node *merge(Arena *arena, const Node *base, const Node *over, bool are_names)
{
    if (!base || !over) {
        return base ? base : over;
    }
    if (base->type == NODE_MAP && over->type == NODE_EMPTY) {
        return base;
    }
    if (base->type != NODE_MAP || over->type != NODE_MAP || base->count > MOST_MERGED_KEYS ||
        over->count > MOST_MERGED_KEYS) {
        return over;
    }
    const Node *keys[2 * MOST_MERGED_KEYS], *values[2 * MOST_MERGED_KEYS];
    uint32_t count = base->count;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = base->keys[i];
        values[i] = base->items[i];
    }
    for (uint32_t i = 0; i < over->count; i++) {
        const char *name = over->keys[i]->text;
        uint32_t at = 0;
        while (at < base->count &&
               (are_names ? strcmp(keys[at]->text, name)
                          : strcmp(british(keys[at]->text), british(name))) != 0) {
            at++;
        }
        bool is_new = at == base->count;
        at = is_new ? count++ : at;
        keys[at] = over->keys[i];
        values[at] = is_new || strcmp(name, "order") == 0
                         ? over->items[i]
                         : merge(arena, values[at], over->items[i], !strcmp(name, "properties"));
    }
    return node_map(arena, over->place, keys, values, count);
}

const Node *merge_keys(Arena *arena, const Node *base, const Node *over)
{
    return merge(arena, base, over, false);
}
