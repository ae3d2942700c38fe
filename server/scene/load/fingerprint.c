// Each kind of file is hashed at the first stage that has lost its looks: YAML as its tree, Lua as
// its tokens, and a map as the walls and the actors that it gave. Checkpoints hold the structure,
// so a change here makes a scene whose comments were edited across an upgrade count as another.

#include "scene/fingerprint.h"

#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/memory.h"
#include "scene/files.h"
#include "scene/lua_tokens.h"
#include "scene/maps/map.h"
#include "scene/yaml_tree.h"

static uint64_t add_text(uint64_t hash, const char *text, size_t size)
{
    return hash_bytes(hash_combine(hash, size), text, size);
}

// Whether it might be read as a number or a boolean if it had no quotes.
static bool needs_quotes(const char *text)
{
    static const char *const WORDS[] = {"true", "false", "yes",      "no", "on",
                                        "off",  "inf",   "infinity", "nan"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcasecmp(text, WORDS[i]) == 0) {
            return true;
        }
    }
    return strspn(text, "+-.0123456789") > 0;
}

static uint64_t add_node(uint64_t hash, const Node *node)
{
    hash = hash_combine(hash, node->type);
    if (node->type == NODE_SCALAR) {
        hash = hash_combine(hash, node->quoted && needs_quotes(node->text));
        return add_text(hash, node->text, strlen(node->text));
    }
    hash = hash_combine(hash, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        hash = node->type == NODE_MAP ? add_node(hash, node->keys[i]) : hash;
        hash = add_node(hash, node->items[i]);
    }
    return hash;
}

static uint64_t add_script(uint64_t hash, const char *text)
{
    for (LuaToken token = lua_token_first(text); token.size > 0; token = lua_token_next(token)) {
        // Either quote gives the same text.
        hash = lua_token_is_quoted(token) ? add_text(hash_combine(hash, '"'), token.start + 1,
                                                     token.size > 1 ? token.size - 2 : 0)
                                          : add_text(hash, token.start, token.size);
    }
    return hash_combine(hash, 0);
}

const SceneFile **scene_list_scripts(const Scene *scene, Arena *arena, uint32_t *count)
{
    const SceneFile **scripts = ARENA_NEW(arena, const SceneFile *, scene->file_count);
    uint32_t orders = scene->order_script_count;
    NameMap seen = {0};
    *count = 0;
    for (uint32_t i = 0; i < orders + scene->definitions.count; i++) {
        const SceneFile *file = i < orders ? scene->order_scripts[i].file
                                           : scene->definitions.items[i - orders]->script;
        if (file && !file_is_built_in(file) && name_map_add(&seen, file->path, i) == i) {
            scripts[(*count)++] = file;
        }
    }
    name_map_free(&seen);
    return scripts;
}

// A world refers to an order by its place among them.
static uint64_t add_order_types(uint64_t hash, const Scene *scene)
{
    for (uint32_t i = 0; i < scene->order_script_count; i++) {
        const OrderScript *order = &scene->order_scripts[i];
        if (!file_is_built_in(order->file)) {
            hash = add_text(hash, order->type, strlen(order->type));
        }
    }
    return hash;
}

static uint64_t add_map(uint64_t hash, const Scene *scene, bool has_own_actors)
{
    hash = hash_bytes(hash, &scene->size, sizeof scene->size);
    for (uint32_t i = 0; i < scene->wall_count; i++) {
        const WallChunk *chunk = &scene->walls[i];
        for (uint32_t j = 0; j < chunk->solid_count; j++) {
            const Outline *solid = &chunk->solids[j];
            hash = add_text(hash, (const char *)solid->points, solid->count * sizeof(Vec2));
            hash = hash_bytes(hash, &solid->thickness, sizeof solid->thickness);
        }
    }
    for (uint32_t i = 0; i < scene->actors.count; i++) {
        const ActorDef *actor = scene->actors.items[i];
        const char *file = actor->place.file;
        if (!has_own_actors || !file || strcmp(file, scene->files[0]->path) != 0) {
            hash = add_node(hash, actor->source);
        }
    }
    return hash;
}

uint64_t scene_structure(const Scene *scene)
{
    const SceneFile *own = scene->files[0];
    if (file_is_built_in(own)) {
        return hash_text(own->path);
    }
    Arena arena = {0};
    Problems problems = {0};
    // A JSON file may be a scene or a map.
    bool is_map = map_is_path(own->path) && !path_has_extension(own->path, ".json");
    const Node *root = is_map ? NULL : yaml_tree_read(&arena, own, &problems);
    is_map = !root || (map_is_path(own->path) && node_get(root, "tilewidth"));
    uint64_t hash = is_map ? 0 : add_node(0, root);
    for (uint32_t i = 1; i <= scene->include_count; i++) {
        hash = add_node(hash, yaml_tree_read(&arena, scene->files[i], &problems));
    }
    problems_free(&problems);
    arena_free(&arena);
    return add_order_types(add_map(hash, scene, !is_map), scene);
}

uint64_t scene_fingerprint(const Scene *scene)
{
    Arena arena = {0};
    uint32_t count;
    const SceneFile **scripts = scene_list_scripts(scene, &arena, &count);
    uint64_t hash = hash_combine(scene_structure(scene), scene->art_digest);
    for (uint32_t i = 0; i < count; i++) {
        hash = add_script(hash, scripts[i]->bytes);
    }
    arena_free(&arena);
    return hash;
}
