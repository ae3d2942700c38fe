#include "world/script/check_screen.h"

#include "base/text.h"
#include "sandbox/library.h"
#include "scene/bind.h"
#include "scene/files.h"
#include "scene/lua_tokens.h"
#include "world/script/script.h"
#include "world/script/widget_keys.h"

enum {
    MOST_KEYS = 16,
    // No more of a call is read, so that calls within calls cannot cost their number squared.
    MOST_TOKENS_A_CALL = 4000,
    // Nor is a file that is all mistakes searched for each one's line.
    MOST_PROBLEMS = 100,
};

typedef struct Source {
    const Scene *scene;
    const SceneFile *file;
    Problems *problems;
    uint32_t problem_count;
    Arena arena;
} Source;

static Place place_of(Source *source, LuaToken token)
{
    source->problem_count++;
    return file_place_at(source->file, (size_t)(token.start - source->file->bytes));
}

static bool goes_on(const Source *source, LuaToken token)
{
    return token.size > 0 && source->problem_count < MOST_PROBLEMS;
}

// The text of a string that has no escapes and is not part of a longer expression; or null.
static const char *literal(Source *source, LuaToken token)
{
    if (!lua_token_is_quoted(token) || token.size < 2 || memchr(token.start, '\\', token.size) ||
        lua_token_is(lua_token_next(token), "..")) {
        return NULL;
    }
    return arena_format(&source->arena, "%.*s", (int)token.size - 2, token.start + 1);
}

static int nesting_change(LuaToken token)
{
    bool opens = lua_token_is(token, "{") || lua_token_is(token, "(") || lua_token_is(token, "[") ||
                 lua_token_is(token, "function") || lua_token_is(token, "if") ||
                 lua_token_is(token, "do");
    bool closes = lua_token_is(token, "}") || lua_token_is(token, ")") ||
                  lua_token_is(token, "]") || lua_token_is(token, "end");
    return opens - closes;
}

// The separator or the closing bracket after the expression that starts here; or the file's end.
static LuaToken skip_expression(LuaToken token, int *budget)
{
    for (int depth = 0; token.size > 0; token = lua_token_next(token)) {
        if (--*budget < 0) {
            return (LuaToken){"", 0};
        }
        depth += nesting_change(token);
        if (depth < 0 || (depth == 0 && (lua_token_is(token, ",") || lua_token_is(token, ";")))) {
            break;
        }
    }
    return token;
}

static void check_value(Source *source, const char *key, LuaToken value)
{
    const char *text = literal(source, value);
    WidgetPlace place;
    Colour colour;
    Error error;
    if (text && ((strcmp(key, "at") == 0 && !widget_read_place(text, &place, &error)) ||
                 ((strcmp(key, "colour") == 0 || strcmp(key, "color") == 0) &&
                  !scene_read_colour(text, &colour, &error)))) {
        problems_error(source->problems, place_of(source, value), "%s", error.message);
    }
}

// It passes over a table with a key that is worked out, which might be any.
static void check_widget(Source *source, LuaToken brace, int budget)
{
    LuaToken tokens[MOST_KEYS + 1];
    const char *keys[MOST_KEYS];
    uint32_t count = 0;
    for (LuaToken at = lua_token_next(brace); !lua_token_is(at, "}"); count++) {
        if (count == MOST_KEYS || !lua_token_is(lua_token_next(at), "=")) {
            return;
        }
        tokens[count] = at;
        keys[count] = arena_format(&source->arena, "%.*s", (int)at.size, at.start);
        LuaToken value = lua_token_next(lua_token_next(at));
        check_value(source, keys[count], value);
        at = skip_expression(value, &budget);
        at = lua_token_is(at, "}") ? at : lua_token_next(at);
    }
    tokens[count] = brace;
    WidgetType type;
    uint32_t culprit;
    Error error;
    if (!widget_check_keys(keys, count, &type, &culprit, &error)) {
        problems_error(source->problems, place_of(source, tokens[culprit]), "%s", error.message);
    }
}

// Whether `x:show(...)` might call a function of the script's own.
static bool defines_show(const Source *source)
{
    LuaToken third = {"", 0}, second = third, last = third; // before the present one
    for (LuaToken at = lua_token_first(source->file->bytes); at.size > 0; at = lua_token_next(at)) {
        if (lua_token_is(at, "show") &&
            (lua_token_is(lua_token_next(at), "=") || lua_token_is(third, "function"))) {
            return true;
        }
        third = second, second = last, last = at;
    }
    return false;
}

static void check_widgets(Source *source)
{
    bool has_own_show = defines_show(source);
    LuaToken second = {"", 0}, last = second;
    for (LuaToken at = lua_token_first(source->file->bytes); goes_on(source, at);
         at = lua_token_next(at)) {
        if (lua_token_is(at, "show") && lua_token_is(lua_token_next(at), "(") &&
            (lua_token_is(last, ":") ? !has_own_show : lua_token_is(second, "world"))) {
            int budget = MOST_TOKENS_A_CALL;
            LuaToken comma = skip_expression(lua_token_next(lua_token_next(at)), &budget);
            if (lua_token_is(comma, ",") && lua_token_is(lua_token_next(comma), "{")) {
                check_widget(source, lua_token_next(comma), budget);
            }
        }
        second = last, last = at;
    }
}

// A script may serve several scenes, so only what looks like a slip is an error.
static void check_button(Source *source, LuaToken token)
{
    const GameControls *controls = &source->scene->controls;
    Suggestion meant = {.typed = literal(source, token)};
    if (!meant.typed || controls_find_button(controls, meant.typed)) {
        return;
    }
    for (uint32_t i = 0; i < controls->button_count; i++) {
        suggestion_offer(&meant, controls->buttons[i].name);
    }
    if (meant.best) {
        problems_error(source->problems, place_of(source, token),
                       "unknown button \"%.80s\"; did you mean \"%s\"?", meant.typed, meant.best);
    } else {
        problems_warn(source->problems, place_of(source, token),
                      "unknown button \"%.80s\"; the scene's \"controls\" do not declare it",
                      meant.typed);
    }
}

// Finds the texts that on.press, which is on top of the stack, compares its button with.
static void check_press(Source *source, lua_State *lua, const lua_Debug *function)
{
    const char *button = lua_getlocal(lua, NULL, 3);
    LuaToken last = {"", 0};
    const char *counted = source->file->bytes;
    int line = 1;
    for (LuaToken at = lua_token_first(counted); button && goes_on(source, at);
         at = lua_token_next(at)) {
        for (; counted < at.start; counted++) {
            line += *counted == '\n';
        }
        if (line >= function->linedefined && line <= function->lastlinedefined &&
            lua_token_is(at, button) && !lua_token_is(last, ".") && !lua_token_is(last, "..") &&
            (lua_token_is(lua_token_next(at), "==") || lua_token_is(lua_token_next(at), "~="))) {
            check_button(source, lua_token_next(lua_token_next(at)));
        }
        last = at;
    }
}

// Of the field of `on` whose function is on top of the stack.
static void check_handler(Source *source, lua_State *lua, const char *name)
{
    lua_Debug function;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    Place place = {source->file->path, function.linedefined > 0 ? function.linedefined : 1, 1};
    Suggestion meant = {.typed = name};
    for (Deed deed = 0; deed < DEED_COUNT; deed++) {
        suggestion_offer(&meant, DEED_NAMES[deed]);
    }
    const GameControls *controls = &source->scene->controls;
    if (!meant.best) {
        problems_warn(source->problems, place,
                      "the world calls no \"on.%.80s\"; it calls bark, press, choose and chat",
                      name);
    } else if (strcmp(meant.best, name) != 0) {
        problems_warn(source->problems, place,
                      "the world calls no \"on.%.80s\"; did you mean \"%s\"?", name, meant.best);
    } else if (meant.best == DEED_NAMES[DEED_PRESS] && controls->button_count == 0) {
        problems_warn(
            source->problems, place,
            "\"on.press\" is never called, since the scene's \"controls\" have no buttons");
    } else if (meant.best == DEED_NAMES[DEED_PRESS]) {
        check_press(source, lua, &function);
    }
}

void script_check_screen(const Scene *scene, const SceneFile *file, const Module *module,
                         lua_State *lua, Problems *problems)
{
    Source source = {scene, file, .problems = problems};
    check_widgets(&source);
    int top = lua_gettop(lua);
    lua_Integer count =
        module_push_field(module, "on") == LUA_TTABLE ? sandbox_push_keys(lua, -1) : 0;
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_rawgeti(lua, top + 2, i) == LUA_TSTRING &&
            lua_getfield(lua, top + 1, lua_tostring(lua, -1)) == LUA_TFUNCTION) {
            check_handler(&source, lua, lua_tostring(lua, -2));
        }
        lua_settop(lua, top + 2);
    }
    lua_settop(lua, top);
    arena_free(&source.arena);
}
