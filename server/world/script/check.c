#include "world/check.h"

#include "base/int_map.h"
#include "base/text.h"
#include "sandbox/library.h"
#include "world/script/check_screen.h"
#include "world/script/script.h"

// Shorter names are too often a script's own function that happens to look like a handler.
enum {
    SHORTEST_SUSPECT = 6
};

typedef struct Check {
    const Scene *scene;
    Runtime *runtime;
    Problems *problems;
    IntMap seen;
    ARRAY(const char *) functions; // of every script
    bool has_broken_script;
} Check;

// Of the field whose value is on top of the stack.
static void check_field(Check *check, const SceneFile *file, const char *name)
{
    lua_State *lua = runtime_lua(check->runtime);
    Suggestion handler = {.typed = name};
    for (uint32_t i = 0; script_handler_name(i); i++) {
        suggestion_offer(&handler, script_handler_name(i));
    }
    bool is_handler = handler.best && strcmp(handler.best, name) == 0;
    int wanted = strcmp(name, "calls") == 0 ? LUA_TTABLE : LUA_TFUNCTION;
    if (is_handler && lua_type(lua, -1) != wanted) {
        problems_error(check->problems, (Place){file->path, 1, 1}, "\"%s\" must be a %s, not a %s",
                       name, lua_typename(lua, wanted), luaL_typename(lua, -1));
    } else if (lua_isfunction(lua, -1)) {
        ARRAY_PUSH(&check->functions, name);
        lua_Debug function;
        lua_pushvalue(lua, -1);
        lua_getinfo(lua, ">S", &function);
        if (handler.best && !is_handler && handler.distance <= 2 &&
            strlen(name) >= SHORTEST_SUSPECT) {
            problems_warn(
                check->problems,
                (Place){file->path, function.linedefined > 0 ? function.linedefined : 1, 1},
                "the world calls no function \"%s\"; did you mean \"%s\"?", name, handler.best);
        }
    }
}

static void check_file(Check *check, const SceneFile *file)
{
    if (!file || int_map_get(&check->seen, (uintptr_t)file) != INT_MAP_ABSENT) {
        return;
    }
    int_map_set(&check->seen, (uintptr_t)file, 0);
    ScriptFault fault;
    const Module *module = runtime_load(check->runtime, file, &fault);
    if (!module) {
        problems_error(check->problems, fault.place, "%s", fault.cause.message);
        check->has_broken_script = true;
        return;
    }
    lua_State *lua = runtime_lua(check->runtime);
    script_check_screen(check->scene, file, module, lua, check->problems);
    module_push(module);
    lua_Integer count = sandbox_push_keys(lua, -1);
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, -1, i) == LUA_TSTRING) {
            const char *name = lua_tostring(lua, -1); // the module keeps it alive
            module_push_field(module, name);
            check_field(check, file, name);
            lua_pop(lua, 1);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}

// Which actor an action reaches is known only when it runs, but some script must have the function.
static void check_calls(void *context, ActionList actions)
{
    Check *check = context;
    for (uint32_t i = 0; i < actions.count; i++) {
        const Action *action = &actions.items[i];
        if (action->verb != VERB_CALL) {
            continue;
        }
        Suggestion meant = {.typed = action->function};
        bool exists = false;
        for (uint32_t j = 0; j < check->functions.count && !exists; j++) {
            exists = strcmp(check->functions.items[j], action->function) == 0;
            suggestion_offer(&meant, check->functions.items[j]);
        }
        if (!exists && meant.best) {
            problems_error(check->problems, action->place,
                           "no script has a function \"%s\"; did you mean \"%s\"?",
                           action->function, meant.best);
        } else if (!exists) {
            problems_error(check->problems, action->place, "no script has a function \"%s\"",
                           action->function);
        }
    }
}

void scripts_check(const Scene *scene, Problems *problems)
{
    Check check = {.scene = scene, .runtime = runtime_create(NULL), .problems = problems};
    for (uint32_t i = 0; i < scene->definitions.count; i++) {
        check_file(&check, scene->definitions.items[i]->script);
    }
    if (!check.has_broken_script) {
        scene_visit_actions(scene, check_calls, &check);
    }
    ARRAY_FREE(&check.functions);
    int_map_free(&check.seen);
    runtime_destroy(check.runtime);
}
