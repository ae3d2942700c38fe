#include "scene/links.h"

#include <string.h>

#include "scene/files.h"
#include "scene/lua_tokens.h"
#include "scene/maps/map.h"
#include "scene/scene.h"

// Takes each "FOLDER/../" out of the path.
static void shorten(char *path)
{
    for (char *up = path; (up = strstr(up, "/../"));) {
        char *folder = up;
        while (folder > path && folder[-1] != '/') {
            folder--;
        }
        if (strspn(folder, ".") >= (size_t)(up - folder)) { // the root, "." or ".."
            up++;
        } else {
            memmove(folder, up + 4, strlen(up + 4) + 1);
            up = path;
        }
    }
}

const char *scene_link_source(const Scene *scene, const char *text, Arena *arena)
{
    if (scene_is_builtin(text)) {
        return text;
    }
    char *path = arena_format(arena, "%s", path_beside(arena, scene->files[0]->path, text));
    shorten(path);
    if (files_have_built_in(path)) {
        const char *name = path_stem(arena, path);
        return strchr(path + strlen(BUILTIN_FOLDER), '/') || !scene_is_builtin(name) ? path : name;
    }
    return scene_is_builtin(path) ? arena_format(arena, "./%s", path) : path;
}

typedef struct Search {
    Arena *arena;
    LinkVisitor *visit;
    void *context;
} Search;

static void search_actions(void *context, ActionList actions)
{
    const Search *search = context;
    for (uint32_t i = 0; i < actions.count; i++) {
        if (actions.items[i].verb == VERB_CHANGE_SCENE) {
            search->visit(search->context, actions.items[i].scene, true);
        }
    }
}

static bool is_the_verb(LuaToken token)
{
    return lua_token_is(token, "\"change_scene\"") || lua_token_is(token, "'change_scene'");
}

static bool changes_scene(const SceneFile *script)
{
    LuaToken token = lua_token_first(script->bytes);
    while (token.size > 0 && !is_the_verb(token)) {
        token = lua_token_next(token);
    }
    return token.size > 0;
}

static bool is_like_a_scene(const char *text)
{
    return !strpbrk(text, "% ") && (path_has_extension(text, ".yaml") ||
                                    path_has_extension(text, ".yml") || map_is_path(text));
}

// Whether the token is a whole text: one in quotes, with no escape, and joined to no other.
static bool is_whole_text(LuaToken before, LuaToken token)
{
    return lua_token_is_quoted(token) && token.size > 2 && token.size <= LIMIT_TEXT_BYTES + 2 &&
           !memchr(token.start, '\\', token.size) && !lua_token_is(before, "..") &&
           !lua_token_is(lua_token_next(token), "..");
}

static void search_script(const Search *search, const SceneFile *script)
{
    LuaToken last = {"", 0}, before_last = last;
    bool is_in_action = false; // from the verb to the next closing bracket
    for (LuaToken token = lua_token_first(script->bytes); token.size > 0;
         token = lua_token_next(token)) {
        is_in_action = is_the_verb(token) || (is_in_action && !strchr(")}", *token.start));
        if (is_whole_text(last, token)) {
            const char *text =
                arena_format(search->arena, "%.*s", (int)token.size - 2, token.start + 1);
            bool is_sure =
                is_in_action && lua_token_is(before_last, "scene") && lua_token_is(last, "=");
            if (is_sure || is_like_a_scene(text)) {
                Place place = file_place_at(script, (size_t)(token.start - script->bytes));
                search->visit(search->context, (SceneLink){text, place}, is_sure);
            }
        }
        before_last = last;
        last = token;
    }
}

void scene_visit_links(const Scene *scene, Arena *arena, LinkVisitor *visit, void *context)
{
    Search search = {arena, visit, context};
    scene_visit_actions(scene, search_actions, &search);
    for (uint32_t i = 0; i < scene->text_file_count; i++) {
        const SceneFile *file = scene->files[i];
        if (path_has_extension(file->path, ".lua") && changes_scene(file)) {
            search_script(&search, file);
        }
    }
}
