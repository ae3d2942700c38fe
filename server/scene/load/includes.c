// The trees are merged before anything is bound. Every node remembers its file, so a mistake is
// reported where it was written, and a path is relative to the file that has it.

#include "scene/load/includes.h"

#include <string.h>

#include "scene/keys/letter_case.h"
#include "scene/yaml_tree.h"

enum {
    MOST_INCLUDES = 16
};

static const Node *join_lists(Arena *arena, const Node *under, const Node *over)
{
    uint32_t count = under->count + over->count;
    const Node **items = ARENA_NEW(arena, const Node *, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i < under->count ? under->items[i] : over->items[i - under->count];
    }
    return node_list(arena, over->place, items, count);
}

typedef const Node *Merger(Arena *arena, const char *key, const Node *under, const Node *over);

// Unlike merge_keys(), it takes maps of any size, and gives no key a meaning.
static const Node *join_maps(Arena *arena, const Node *under, const Node *over, Merger *merge)
{
    const Node **keys = ARENA_NEW(arena, const Node *, under->count + over->count);
    const Node **values = ARENA_NEW(arena, const Node *, under->count + over->count);
    NameMap places = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < under->count + over->count; i++) {
        const Node *from = i < under->count ? under : over;
        uint32_t index = i < under->count ? i : i - under->count;
        const Node *key = from->keys[index], *value = from->items[index];
        uint32_t at = name_map_add(&places, key->text, count);
        keys[at] = key;
        values[at] = at == count ? value : merge(arena, key->text, values[at], value);
        count += at == count;
    }
    name_map_free(&places);
    return node_map(arena, over->place, keys, values, count);
}

static const Node *merge_entry(Arena *arena, const char *name, const Node *under, const Node *over)
{
    (void)name;
    return merge_keys(arena, under, over);
}

static const Node *merge_part(Arena *arena, const char *key, const Node *under, const Node *over)
{
    if (over->type == NODE_EMPTY) {
        return under;
    }
    if (under->type == NODE_LIST && over->type == NODE_LIST && strcmp(key, "actors") == 0) {
        return join_lists(arena, under, over);
    }
    bool are_maps = under->type == NODE_MAP && over->type == NODE_MAP;
    return are_maps ? join_maps(arena, under, over, merge_entry) : over;
}

static const Node *read_included(Binder *binder, const Node *path)
{
    if (path->type != NODE_SCALAR || !path->text[0]) {
        refuse_value(binder, "include", path, "the path of a YAML file, or a list of them");
        return NULL;
    }
    Arena *arena = binder->arena;
    const SceneFile *file = files_open(
        binder->files, path_beside(arena, path->place.file, path->text), "include", path->place);
    const Node *root = file ? yaml_tree_read(arena, file, binder->problems) : NULL;
    if (!root) {
        return NULL;
    }
    root = keys_in_lower_case(arena, root);
    if (root->type != NODE_MAP) {
        problems_error(binder->problems, root->place,
                       "an included file is a map of a scene's keys");
        return NULL;
    }
    if (node_get(root, "include")) {
        problems_error(binder->problems, node_get(root, "include")->place,
                       "an included file cannot include another; list both in the scene");
        return NULL;
    }
    return root;
}

const Node *includes_merge(Binder *binder, const Node *root)
{
    const Node *paths = node_get(root, "include");
    if (!paths) {
        return root;
    }
    bool is_list = paths->type == NODE_LIST;
    uint32_t count = is_list ? paths->count : 1;
    if (count > MOST_INCLUDES) {
        problems_error(binder->problems, paths->place,
                       "\"include\" has %u files, past the limit of %d", count, MOST_INCLUDES);
        return NULL;
    }
    const Node *merged = node_map(binder->arena, root->place, NULL, NULL, 0);
    for (uint32_t i = 0; i < count; i++) {
        const Node *included = read_included(binder, is_list ? paths->items[i] : paths);
        if (!included) {
            return NULL;
        }
        merged = join_maps(binder->arena, merged, included, merge_part);
    }
    return join_maps(binder->arena, merged, root, merge_part);
}
