// Much of what a script shows comes from players. So a text that is too long, or is not UTF-8, is
// cut and mended and never refused: otherwise a player could make a script fail with a long name.

#include "world/script/api_screen.h"

#include "sandbox/library.h"
#include "scene/bind.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/game/players.h"
#include "world/screen/widgets.h"
#include "world/script/api.h"
#include "world/script/invoke.h"
#include "world/script/values.h"
#include "world/script/widget_keys.h"

enum {
    SHOW_INSTRUCTIONS = 100,
    TEXT_INSTRUCTIONS = 20,
    MOST_KEYS = 16, // more than there are
};

// A widget, with room for its texts.
typedef struct Draft {
    Widget widget;
    uint32_t text_count;
    char texts[WIDGET_TEXTS][LIMIT_NAME_BYTES + 1];
    char long_text[LIMIT_TEXT_BYTES + 1];
} Draft;

// Pops a text or a number. Each control character becomes a space, but perhaps a line break.
static const char *pop_text(lua_State *lua, const char *what, char *text, size_t capacity,
                            bool has_lines)
{
    sandbox_charge(lua, TEXT_INSTRUCTIONS);
    if (lua_type(lua, -1) == LUA_TNUMBER && isfinite(lua_tonumber(lua, -1))) {
        widget_spell_number(lua_tonumber(lua, -1), text);
    } else if (lua_type(lua, -1) == LUA_TSTRING) {
        script_copy_as_utf8(text, capacity, lua_tostring(lua, -1));
    } else {
        luaL_error(lua, "%s must be text or a finite number, not %s", what,
                   sandbox_push_text(lua, -1));
    }
    for (char *at = text; *at; at++) {
        if (((uint8_t)*at < ' ' || *at == 0x7F) && !(has_lines && *at == '\n')) {
            *at = ' ';
        }
    }
    lua_pop(lua, 1);
    return text;
}

static const char *pop_short_text(lua_State *lua, const char *what, Draft *draft)
{
    assert(draft->text_count < WIDGET_TEXTS);
    return pop_text(lua, what, draft->texts[draft->text_count++], sizeof *draft->texts, false);
}

static double pop_number(lua_State *lua, const char *key)
{
    if (lua_type(lua, -1) != LUA_TNUMBER || !isfinite(lua_tonumber(lua, -1))) {
        const char *given = lua_type(lua, -1) == LUA_TSTRING ? "text" : sandbox_push_text(lua, -1);
        luaL_error(lua, "\"%s\" must be a finite number, not %s", key, given);
    }
    double number = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}

// Pushes the field of a table and returns true, or pushes nothing.
static bool push_field(lua_State *lua, int table, const char *key)
{
    bool is_there = lua_getfield(lua, table, key) != LUA_TNIL;
    lua_pop(lua, !is_there);
    return is_there;
}

// The length of the list on top of the stack.
static uint32_t check_list(lua_State *lua, const char *what, int most, const char *items)
{
    int list = lua_gettop(lua);
    if (!lua_istable(lua, list)) {
        luaL_error(lua, "%s must be a list of %s, not %s", what, items,
                   sandbox_push_text(lua, list));
    }
    lua_Integer count = sandbox_push_keys(lua, list);
    if (count > most) {
        luaL_error(lua, "%s can have at most %d %s", what, most, items);
    }
    for (lua_Integer i = 1; i <= count; i++) {
        if (lua_geti(lua, list, i) == LUA_TNIL) {
            luaL_error(lua, "%s must be a list of %s, with no named keys or gaps", what, items);
        }
    }
    lua_settop(lua, list);
    return (uint32_t)count;
}

// Pops a row into so many cells, of which those that it lacks are empty.
static void pop_row(lua_State *lua, Draft *draft)
{
    Widget *widget = &draft->widget;
    for (uint32_t i = 0; i < widget->columns; i++) {
        bool is_there = lua_geti(lua, -1, i + 1) != LUA_TNIL;
        lua_pop(lua, !is_there);
        widget->cells[widget->cell_count++] = is_there ? pop_short_text(lua, "a cell", draft) : "";
    }
    lua_pop(lua, 1);
}

static void read_table(lua_State *lua, int keys, Draft *draft)
{
    Widget *widget = &draft->widget;
    int rows = lua_gettop(lua);
    uint32_t row_count = check_list(lua, "a table", LIMIT_TABLE_ROWS, "rows");
    for (uint32_t i = 0; i < row_count; i++) {
        lua_geti(lua, rows, i + 1);
        uint32_t cells = check_list(lua, "a row", LIMIT_TABLE_COLUMNS, "cells");
        widget->columns = cells > widget->columns ? cells : widget->columns;
        lua_pop(lua, 1);
    }
    if (push_field(lua, keys, "columns")) {
        uint32_t headings = check_list(lua, "\"columns\"", LIMIT_TABLE_COLUMNS, "headings");
        widget->columns = headings > widget->columns ? headings : widget->columns;
        widget->is_headed = headings > 0;
        if (widget->is_headed) {
            pop_row(lua, draft);
        }
    }
    for (uint32_t i = 0; i < row_count; i++) {
        lua_geti(lua, rows, i + 1);
        pop_row(lua, draft);
    }
}

// The keys stay alive on the stack.
static uint32_t push_keys(lua_State *lua, int table, const char *what, const char *keys[MOST_KEYS])
{
    lua_Integer count = sandbox_push_keys(lua, table);
    count = count < MOST_KEYS ? count : MOST_KEYS;
    for (lua_Integer i = 0; i < count; i++) {
        if (lua_rawgeti(lua, -1, i + 1) != LUA_TSTRING) {
            luaL_error(lua, "%s is a text, or a table of named keys", what);
        }
        keys[i] = lua_tostring(lua, -1);
        lua_pop(lua, 1);
    }
    return (uint32_t)count;
}

// Of the value on top of the stack. A name goes back to the script, so it is never mended.
static MenuOption read_option(lua_State *lua, Draft *draft)
{
    int option = lua_gettop(lua);
    int label = option;
    bool is_disabled = false;
    if (lua_istable(lua, option)) {
        const char *keys[MOST_KEYS];
        Error error;
        for (uint32_t i = push_keys(lua, option, "an option", keys); i-- > 0;) {
            api_done(lua, widget_check_option_key(keys[i], &error), &error);
        }
        is_disabled = push_field(lua, option, "disabled") && lua_toboolean(lua, -1);
        label = lua_gettop(lua) + 1;
        push_field(lua, option, "label");
        lua_getfield(lua, option, "name");
    }
    if (lua_type(lua, -1) != LUA_TSTRING || lua_rawlen(lua, -1) == 0) {
        luaL_error(lua, "an option needs a name, which is text");
    }
    // The menu's table keeps the name alive.
    const char *name = value_check_name(lua, lua_gettop(lua));
    lua_settop(lua, label);
    return (MenuOption){name, pop_short_text(lua, "\"label\"", draft), is_disabled};
}

static void read_menu(lua_State *lua, Draft *draft)
{
    Widget *widget = &draft->widget;
    int list = lua_gettop(lua);
    widget->option_count = check_list(lua, "a menu", LIMIT_MENU_OPTIONS, "options");
    for (uint32_t i = 0; i < widget->option_count; i++) {
        lua_geti(lua, list, i + 1);
        widget->options[i] = read_option(lua, draft);
        lua_settop(lua, list);
    }
}

// From the value of the key that names the type, which is on top of the stack.
static void read_content(lua_State *lua, int keys, Draft *draft)
{
    Widget *widget = &draft->widget;
    if (widget->type == WIDGET_TEXT) {
        widget->text = pop_text(lua, "\"text\"", draft->long_text, sizeof draft->long_text, true);
    } else if (widget->type == WIDGET_TABLE) {
        read_table(lua, keys, draft);
    } else if (widget->type == WIDGET_MENU) {
        read_menu(lua, draft);
    } else {
        widget->value = pop_number(lua, WIDGET_TYPE_NAMES[widget->type]);
    }
    if (widget->type == WIDGET_BAR) {
        widget->max = push_field(lua, keys, "max") ? pop_number(lua, "max") : 1;
        if (widget->max <= 0) {
            luaL_error(lua, "\"max\" must be above 0");
        }
    }
}

static void read_widget(lua_State *lua, int table, Draft *draft)
{
    static const WidgetPlace PLACES[WIDGET_TYPE_COUNT] = {
        [WIDGET_TEXT] = PLACE_TOP,    [WIDGET_COUNTER] = PLACE_LEFT, [WIDGET_BAR] = PLACE_LEFT,
        [WIDGET_TABLE] = PLACE_RIGHT, [WIDGET_MENU] = PLACE_CENTRE,
    };
    Widget *widget = &draft->widget;
    widget->place = PLACES[WIDGET_TEXT];
    if (!lua_istable(lua, table)) {
        widget->text = pop_text(lua, "a widget that is no table", draft->long_text,
                                sizeof draft->long_text, true);
        return;
    }
    const char *keys[MOST_KEYS];
    uint32_t count = push_keys(lua, table, "a widget", keys);
    uint32_t culprit;
    Error error;
    api_done(lua, widget_check_keys(keys, count, &widget->type, &culprit, &error), &error);
    widget->place = PLACES[widget->type];
    if (push_field(lua, table, "at")) {
        const char *place = pop_short_text(lua, "\"at\"", draft);
        api_done(lua, widget_read_place(place, &widget->place, &error), &error);
    }
    if (push_field(lua, table, "colour") || push_field(lua, table, "color")) {
        const char *colour = pop_short_text(lua, "\"colour\"", draft);
        api_done(lua, scene_read_colour(colour, &widget->colour, &error), &error);
    }
    if (push_field(lua, table, "label")) {
        widget->label = pop_short_text(lua, "\"label\"", draft);
    }
    lua_getfield(lua, table, WIDGET_TYPE_NAMES[widget->type]);
    read_content(lua, table, draft);
}

// The id is at that argument, and the widget at the next.
static int show(lua_State *lua, PlayerId player, int id_argument)
{
    World *world = runtime_world(lua);
    const char *id = value_check_name(lua, id_argument);
    sandbox_charge(lua, SHOW_INSTRUCTIONS);
    lua_settop(lua, id_argument + 1);
    if (lua_isnil(lua, -1)) {
        widgets_remove(world, player, id);
        return 0;
    }
    luaL_checkstack(lua, LUA_MINSTACK + LIMIT_TABLE_ROWS, NULL);
    Draft draft;
    draft.widget = (Widget){.id = id, .label = "", .text = ""};
    draft.text_count = 0;
    read_widget(lua, id_argument + 1, &draft);
    if (!widgets_show(world, player, &draft.widget, scripts_of(world)->running)) {
        luaL_error(lua, "%s has %d widgets, which is the limit; take one away with nil",
                   player == EVERYONE ? "the world" : "this player", LIMIT_WIDGETS);
    }
    return 0;
}

int world_show(lua_State *lua)
{
    return show(lua, EVERYONE, 1);
}

// Null once they have left.
static const Player *check_player(lua_State *lua, World *world, Slot slot, const char *method)
{
    if (!actor_has(world, slot, COMPONENT_HERDER)) {
        luaL_error(lua, "\"%s\" is for herders; owner() gives the herder of an actor's player",
                   method);
    }
    return player_find(world, actor_owner(world, slot));
}

int api_show(lua_State *lua, World *world, Slot slot)
{
    const Player *player = check_player(lua, world, slot, "show");
    return player ? show(lua, player->id, 2) : 0;
}

int api_set_label(lua_State *lua, World *world, Slot slot)
{
    char text[LIMIT_NAME_BYTES + 1] = "";
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) {
        pop_text(lua, "a label", text, sizeof text, false);
    }
    Value old = value_text("");
    property_get(world, slot, LABEL_PROPERTY, &old);
    if (!value_equal(old, value_text(text))) {
        property_show(world, slot, LABEL_PROPERTY, value_text(text));
        actor_note_change(world, slot, CHANGE_FORCED);
    }
    return 0;
}

int api_steer(lua_State *lua, World *world, Slot slot)
{
    const Player *player = check_player(lua, world, slot, "steer");
    Vec2 steer = player ? (Vec2){player->steer.x, player->steer.y} : (Vec2){0, 0};
    double length = fmax(vec2_length(steer), STEER_FULL);
    lua_pushnumber(lua, steer.x / length);
    lua_pushnumber(lua, steer.y / length);
    return 2;
}
