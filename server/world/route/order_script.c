#include "world/route/order_script.h"

#include <strings.h>

#include "base/text.h"
#include "sandbox/library.h"
#include "scene/bind.h"
#include "world/script/values.h"

typedef struct Field {
    const char *name;
    int type;
} Field;

// Only the first is required.
static const Field FIELDS[] = {
    {"next", LUA_TFUNCTION},
    {"initialize", LUA_TFUNCTION},
    {"check", LUA_TFUNCTION},
    {"name", LUA_TSTRING},
    {"description", LUA_TSTRING},
    {"parameters", LUA_TTABLE},
    {0},
};

int order_script_read_bypass(lua_State *lua, int index)
{
    for (int i = 0; lua_type(lua, index) == LUA_TSTRING && BYPASS_NAMES[i]; i++) {
        if (strcasecmp(lua_tostring(lua, index), BYPASS_NAMES[i]) == 0) {
            return i;
        }
    }
    return -1;
}

// Pushes the table of parameters and the list of its keys, and returns how many there are.
static lua_Integer push_parameters(lua_State *lua, const Module *module)
{
    if (module_push_field(module, "parameters") == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
    }
    return sandbox_push_keys(lua, -1);
}

// With those two on top of the stack, pushes one parameter's name and then its default.
static void push_parameter(lua_State *lua, lua_Integer number)
{
    lua_rawgeti(lua, -1, number);
    lua_pushvalue(lua, -1);
    lua_gettable(lua, -4);
}

// Of the name and the default on top of the stack.
static bool check_default(lua_State *lua, Error *error)
{
    if (lua_type(lua, -2) != LUA_TSTRING) {
        return error_set(error, "\"parameters\" must give each a name and a default, as in "
                                "{ stride = 1 }");
    }
    const char *name = lua_tostring(lua, -2);
    bool is_number = lua_type(lua, -1) == LUA_TNUMBER && isfinite(lua_tonumber(lua, -1));
    if (strcmp(name, "type") == 0) {
        return error_set(error, "a parameter cannot be named \"type\"");
    }
    if (strcmp(name, "bypass") == 0 && order_script_read_bypass(lua, -1) < 0) {
        return error_set(error, "\"bypass\" must be \"none\", \"targeted\", \"occupied\" or "
                                "\"both\"");
    }
    if (strcmp(name, "retry_delay") == 0 && !(is_number && lua_tonumber(lua, -1) >= 0)) {
        return error_set(error, "\"retry_delay\" must be a number of seconds");
    }
    return is_number || lua_isboolean(lua, -1) || lua_type(lua, -1) == LUA_TSTRING ||
           error_set(error, "the default of \"%s\" must be a number, true or false, or text", name);
}

// A value does not know where it was written, so this looks for the first "WORD =" in the file.
static Place find_assignment(const SceneFile *file, const char *word)
{
    Place place = {file->path, 1, 1};
    for (const char *at = file->bytes; *at; at++) {
        const char *after = strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
        if (after && after[strspn(after, " \t")] == '=') {
            return place;
        }
        place.line += *at == '\n';
        place.column = *at == '\n' ? 1 : place.column + 1;
    }
    return (Place){file->path, 1, 1};
}

static bool check_declaration(lua_State *lua, const Declaration *declaration, ScriptFault *fault)
{
    for (const Field *field = FIELDS; field->name; field++) {
        int type = module_push_field(declaration->module, field->name);
        if (type != field->type && (type != LUA_TNIL || field == FIELDS)) {
            fault->place = find_assignment(declaration->file, field->name);
            return error_set(&fault->cause, "an order's \"%s\" must be a %s, not %s%s", field->name,
                             lua_typename(lua, field->type), type == LUA_TNIL ? "" : "a ",
                             lua_typename(lua, type));
        }
        lua_pop(lua, 1);
    }
    for (lua_Integer count = push_parameters(lua, declaration->module), i = 1; i <= count; i++) {
        push_parameter(lua, i);
        if (!check_default(lua, &fault->cause)) {
            fault->place = find_assignment(declaration->file, "parameters");
            return false;
        }
        lua_pop(lua, 2);
    }
    return true;
}

static const char *read_text(lua_State *lua, const Module *module, const char *field,
                             const char *fallback)
{
    return module_push_field(module, field) == LUA_TSTRING ? lua_tostring(lua, -1) : fallback;
}

bool order_script_open(Runtime *runtime, const OrderScript *script, Declaration *declaration,
                       ScriptFault *fault)
{
    lua_State *lua = runtime_lua(runtime);
    *declaration = (Declaration){runtime_load(runtime, script->file, fault), script->file, "", ""};
    int top = lua_gettop(lua);
    bool is_sound = declaration->module && check_declaration(lua, declaration, fault);
    if (is_sound) {
        declaration->name = read_text(lua, declaration->module, "name", script->type);
        declaration->description = read_text(lua, declaration->module, "description", "");
    }
    lua_settop(lua, top);
    return is_sound;
}

PropertyList order_script_parameters(Runtime *runtime, const Declaration *declaration, Arena *arena)
{
    lua_State *lua = runtime_lua(runtime);
    uint32_t count = (uint32_t)push_parameters(lua, declaration->module);
    PropertyDef *parameters = ARENA_NEW(arena, PropertyDef, count);
    for (uint32_t i = 0; i < count; i++) {
        push_parameter(lua, i + 1);
        parameters[i].name = arena_copy_text(arena, lua_tostring(lua, -2));
        parameters[i].value = lua_isboolean(lua, -1) ? value_boolean(lua_toboolean(lua, -1))
                              : lua_type(lua, -1) == LUA_TNUMBER
                                  ? value_number(lua_tonumber(lua, -1))
                                  : value_text(arena_copy_text(arena, lua_tostring(lua, -1)));
        lua_pop(lua, 2);
    }
    lua_pop(lua, 2);
    return (PropertyList){parameters, count};
}

// The two settings that every order has are the scene's if it wrote them, or else the script's.
static void fill_common(lua_State *lua, const char *name, Value value, bool is_written)
{
    if (lua_getfield(lua, -1, name) == LUA_TNIL || is_written) {
        value_push(lua, value);
        lua_setfield(lua, -3, name);
    }
    lua_pop(lua, 1);
}

void order_script_fill_self(Runtime *runtime, const Declaration *declaration, const OrderDef *def)
{
    lua_State *lua = runtime_lua(runtime);
    int self = lua_gettop(lua);
    for (lua_Integer count = push_parameters(lua, declaration->module), i = 1; i <= count; i++) {
        push_parameter(lua, i);
        lua_rawset(lua, self);
    }
    lua_settop(lua, self);
    for (uint32_t i = 0; i < def->parameters.count; i++) {
        value_push(lua, def->parameters.items[i].value);
        lua_setfield(lua, self, def->parameters.items[i].name);
    }
    fill_common(lua, "bypass", value_text(BYPASS_NAMES[def->bypass]), def->has_bypass);
    fill_common(lua, "retry_delay", value_number(def->retry_delay), def->has_retry_delay);
}

Place order_script_place(Runtime *runtime, const Declaration *declaration, const char *function)
{
    lua_Debug found;
    module_push_field(declaration->module, function);
    lua_getinfo(runtime_lua(runtime), ">S", &found);
    return (Place){declaration->file->path, found.linedefined > 0 ? found.linedefined : 1, 1};
}

static bool check_setting(const PropertyDef *given, PropertyList declared, const char *type,
                          Problems *problems)
{
    Suggestion meant = {.typed = given->name};
    suggestion_offer(&meant, "bypass");
    suggestion_offer(&meant, "retry_delay");
    for (uint32_t i = 0; i < declared.count; i++) {
        const PropertyDef *parameter = &declared.items[i];
        if (strcmp(parameter->name, given->name) != 0) {
            suggestion_offer(&meant, parameter->name);
        } else if (parameter->value.type == given->value.type) {
            return true;
        } else {
            problems_error(problems, given->place, "\"%s\" must be %s", given->name,
                           value_type_name(parameter->value.type));
            return false;
        }
    }
    if (meant.best) {
        problems_error(problems, given->place,
                       "the order \"%s\" has no parameter \"%s\"; did you mean \"%s\"?", type,
                       given->name, meant.best);
    } else {
        problems_error(problems, given->place,
                       "the order \"%s\" has no parameter \"%s\"; \"drover orders\" lists them",
                       type, given->name);
    }
    return false;
}

// The script's own `check` returns nothing, or a parameter's name and what is wrong with it.
static void run_own_check(Runtime *runtime, const Declaration *declaration, const OrderDef *def,
                          Problems *problems)
{
    lua_State *lua = runtime_lua(runtime);
    if (module_push_field(declaration->module, "check") == LUA_TNIL) {
        return;
    }
    lua_newtable(lua);
    order_script_fill_self(runtime, declaration, def);
    ScriptFault fault;
    if (!runtime_call(declaration->module, 1, 2, &(Random){0}, &fault)) {
        problems_error(problems, fault.place, "%s", fault.cause.message);
    } else if (lua_type(lua, -2) == LUA_TSTRING) {
        const char *name = lua_tostring(lua, -2);
        Place place = def->place;
        for (uint32_t i = 0; i < def->parameters.count; i++) {
            const PropertyDef *given = &def->parameters.items[i];
            place = strcmp(given->name, name) == 0 ? given->place : place;
        }
        problems_error(problems, place, "\"%s\" %s", name,
                       lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "is not allowed");
    }
}

void order_script_check(Runtime *runtime, const Declaration *declaration, const OrderDef *def,
                        Problems *problems)
{
    Arena arena = {0};
    PropertyList declared = order_script_parameters(runtime, declaration, &arena);
    bool are_known = true;
    for (uint32_t i = 0; i < def->parameters.count; i++) {
        are_known &=
            check_setting(&def->parameters.items[i], declared, def->script->type, problems);
    }
    arena_free(&arena);
    if (are_known) {
        int top = lua_gettop(runtime_lua(runtime));
        run_own_check(runtime, declaration, def, problems);
        lua_settop(runtime_lua(runtime), top);
    }
}
