// What a bot can ask: about itself, the actors in its view, its screen and the round.

#include "bot_script/internal.h"

#include "base/units.h"

// What work in C is charged as.
enum {
    SEARCH_INSTRUCTIONS = 50, // and one for each actor that is listed
    TABLE_INSTRUCTIONS = 50,
};

typedef struct Search {
    ActorFilter filter;
    const char *name, *tag;
    float within_cm;
} Search;

// The key and its value are on top of the stack. The texts last as long as their table.
static void read_search_key(lua_State *lua, Search *search)
{
    static const char *const KEYS[] = {"kind", "name", "tag", "has", "within", NULL};
    const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
    const char *component = NULL;
    const char **texts[] = {&search->filter.kind, &search->name, &search->tag, &component, NULL};
    size_t row = 0;
    while (KEYS[row] && strcmp(KEYS[row], key) != 0) {
        row++;
    }
    if (!KEYS[row]) {
        bot_api_refuse_word(lua, "key", key, KEYS);
    } else if (lua_type(lua, -1) != (texts[row] ? LUA_TSTRING : LUA_TNUMBER)) {
        luaL_error(lua, "\"%s\" must be %s", key, texts[row] ? "text" : "a number");
    } else if (texts[row]) {
        *texts[row] = lua_tostring(lua, -1);
    } else {
        search->within_cm = (float)lua_tonumber(lua, -1);
    }
    if (component) {
        search->filter.components = bot_api_check_component(lua, component);
    }
}

static Search check_search(lua_State *lua)
{
    Search search = {.within_cm = INFINITY};
    if (lua_isnoneornil(lua, 2)) {
        return search;
    }
    luaL_argexpected(lua, lua_istable(lua, 2), 2, "a table such as { kind = \"sheep\" }");
    for (lua_pushnil(lua); lua_next(lua, 2); lua_pop(lua, 1)) {
        read_search_key(lua, &search);
    }
    if (search.name || search.tag) {
        bot_api_need_labels(lua);
    }
    return search;
}

static bool has_labels(const BotView *view, ActorId id, const Search *search)
{
    char name[SEEN_NAME_CAPACITY];
    if (search->name) {
        view->port->name(view->context, id, name);
    }
    return (!search->name || strcmp(name, search->name) == 0) &&
           (!search->tag || view->port->has_tag(view->context, id, search->tag));
}

// By the method's argument.
static const ListedActors *find_actors(lua_State *lua, BotRuntime *runtime, bool wants_positions)
{
    const BotView *view = runtime->view;
    Search search = check_search(lua);
    bool has_reach = search.within_cm != INFINITY;
    ListedActors *found = &runtime->listed;
    found->count = 0;
    view->port->list(view->context, &search.filter, wants_positions || has_reach, found);
    sandbox_charge(lua, SEARCH_INSTRUCTIONS + found->count);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        ListedActor actor = found->items[i];
        if ((!has_reach ||
             vec2_distance(actor.position, runtime->bot->position) <= search.within_cm) &&
            has_labels(view, actor.id, &search)) {
            found->items[kept++] = actor;
        }
    }
    found->count = kept;
    return found;
}

static int bot_actors(lua_State *lua)
{
    const ListedActors *found = find_actors(lua, bot_api_check_bot(lua), false);
    lua_createtable(lua, (int)found->count, 0);
    for (uint32_t i = 0; i < found->count; i++) {
        bot_api_push_actor(lua, found->items[i].id);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int bot_nearest(lua_State *lua)
{
    BotRuntime *runtime = bot_api_check_bot(lua);
    const ListedActors *found = find_actors(lua, runtime, true);
    ActorId nearest = NO_ACTOR;
    float least = INFINITY;
    for (uint32_t i = 0; i < found->count; i++) {
        ListedActor actor = found->items[i];
        float squared = vec2_distance_squared(actor.position, runtime->bot->position);
        if (actor.id != runtime->view->self.id &&
            (squared < least || (squared == least && actor.id < nearest))) {
            nearest = actor.id;
            least = squared;
        }
    }
    bot_api_push_actor(lua, nearest);
    return 1;
}

static int bot_distance(lua_State *lua)
{
    const ScriptedBot *bot = bot_api_check_bot(lua)->bot;
    Vec2 place;
    bool is_seen = bot_api_check_place(lua, 2, &place);
    lua_pushnumber(lua, is_seen ? vec2_distance(place, bot->position) : INFINITY);
    return 1;
}

static int bot_position(lua_State *lua)
{
    return bot_api_push_point(lua, bot_api_check_bot(lua)->bot->position);
}

static int bot_herder(lua_State *lua)
{
    bot_api_push_actor(lua, bot_api_check_bot(lua)->view->self.id);
    return 1;
}

static int bot_number(lua_State *lua)
{
    lua_pushinteger(lua, bot_api_check_bot(lua)->bot->number);
    return 1;
}

static int bot_time(lua_State *lua)
{
    const BotRuntime *runtime = bot_api_check_bot(lua);
    lua_pushnumber(lua, runtime->view->now_s - runtime->bot->started_s);
    return 1;
}

static int bot_world_size(lua_State *lua)
{
    return bot_api_push_point(lua, bot_api_check_bot(lua)->view->world_size);
}

static void set_number(lua_State *lua, const char *key, double number)
{
    bot_api_push_number(lua, number);
    lua_setfield(lua, -2, key);
}

// An empty text is left out.
static void set_text(lua_State *lua, const char *key, const char *text)
{
    if (text && text[0]) {
        lua_pushstring(lua, text);
        lua_setfield(lua, -2, key);
    }
}

static void set_team(lua_State *lua, const BotView *view)
{
    const Standing *standing = view->standing;
    const Value *number = view->port->property(view->context, view->self.id, "herder.team");
    bool is_known = number && number->type == VALUE_NUMBER && number->number >= 0 &&
                    number->number < standing->team_count;
    const TeamStanding *team = &standing->teams[is_known ? (uint32_t)number->number : 0];
    set_text(lua, "team", team->name);
    set_number(lua, "score", team->score);
    lua_newtable(lua);
    for (uint32_t i = 0; i < standing->team_count; i++) {
        if (standing->teams[i].name[0]) {
            set_number(lua, standing->teams[i].name, standing->teams[i].score);
        }
    }
    lua_setfield(lua, -2, "scores");
}

static int bot_standing(lua_State *lua)
{
    static const char *const OUTCOMES[] = {[OUTCOME_WON] = "won",
                                           [OUTCOME_LOST] = "lost",
                                           [OUTCOME_TEAM_WON] = "team_won",
                                           [OUTCOME_PLAYER_WON] = "player_won"};
    const BotView *view = bot_api_check_bot(lua)->view;
    const Standing *standing = view->standing;
    sandbox_charge(lua, TABLE_INSTRUCTIONS);
    lua_createtable(lua, 0, 12);
    set_text(lua, "scene", view->scene_name);
    set_number(lua, "round", standing->round);
    set_text(lua, "phase", ROUND_PHASE_NAMES[standing->phase]);
    if (standing->ends > 0) {
        Tick left = standing->ends > view->tick ? standing->ends - view->tick : 0;
        set_number(lua, "clock", (double)left / TICKS_PER_SECOND);
    }
    set_number(lua, "goal", standing->goal);
    set_number(lua, "penned", standing->penned);
    set_number(lua, "flock", standing->flock);
    set_text(lua, "outcome", OUTCOMES[standing->result.outcome]);
    set_text(lua, "text", standing->result.text);
    set_team(lua, view);
    return 1;
}

static void push_texts(lua_State *lua, const char *const *texts, uint32_t count)
{
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_pushstring(lua, texts[i]);
        lua_rawseti(lua, -2, i + 1);
    }
}

static void push_rows(lua_State *lua, const Widget *widget)
{
    lua_newtable(lua);
    lua_Integer row = 0;
    for (uint32_t cell = widget->is_headed ? widget->columns : 0; cell < widget->cell_count;
         cell += widget->columns) {
        push_texts(lua, widget->cells + cell, widget->columns);
        lua_rawseti(lua, -2, ++row);
    }
}

static void push_options(lua_State *lua, const Widget *widget)
{
    lua_createtable(lua, (int)widget->option_count, 0);
    for (uint32_t i = 0; i < widget->option_count; i++) {
        lua_createtable(lua, 0, 3);
        set_text(lua, "name", widget->options[i].name);
        set_text(lua, "label", widget->options[i].label);
        lua_pushboolean(lua, widget->options[i].is_disabled);
        lua_setfield(lua, -2, "disabled");
        lua_rawseti(lua, -2, i + 1);
    }
}

// In the form that a world's script gives to show it.
static void push_widget(lua_State *lua, const Widget *widget)
{
    sandbox_charge(lua, TABLE_INSTRUCTIONS + widget->cell_count);
    lua_createtable(lua, 0, 2);
    set_text(lua, "label", widget->label);
    if (widget->type == WIDGET_BAR) {
        set_number(lua, "max", widget->max);
    }
    if (widget->type == WIDGET_TABLE && widget->is_headed) {
        push_texts(lua, widget->cells, widget->columns);
        lua_setfield(lua, -2, "columns");
    }
    if (widget->type == WIDGET_TEXT) {
        lua_pushstring(lua, widget->text);
    } else if (widget->type == WIDGET_TABLE) {
        push_rows(lua, widget);
    } else if (widget->type == WIDGET_MENU) {
        push_options(lua, widget);
    } else {
        bot_api_push_number(lua, widget->value);
    }
    lua_setfield(lua, -2, WIDGET_TYPE_NAMES[widget->type]);
}

const Widget *bot_api_find_widget(const BotView *view, const char *id)
{
    const Widget *widgets[SCREEN_WIDGETS];
    for (uint32_t i = 0, count = view->port->widgets(view->context, widgets); i < count; i++) {
        if (strcmp(widgets[i]->id, id) == 0) {
            return widgets[i];
        }
    }
    return NULL;
}

static int bot_widget(lua_State *lua)
{
    const BotView *view = bot_api_check_bot(lua)->view;
    const Widget *widget = bot_api_find_widget(view, luaL_checkstring(lua, 2));
    if (widget) {
        push_widget(lua, widget);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int bot_widgets(lua_State *lua)
{
    const BotView *view = bot_api_check_bot(lua)->view;
    const Widget *widgets[SCREEN_WIDGETS];
    lua_newtable(lua);
    for (uint32_t i = 0, count = view->port->widgets(view->context, widgets); i < count; i++) {
        push_widget(lua, widgets[i]);
        lua_setfield(lua, -2, widgets[i]->id);
    }
    return 1;
}

void bot_api_add_seeing(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {{"actors", bot_actors},         {"distance", bot_distance},
                                       {"herder", bot_herder},         {"nearest", bot_nearest},
                                       {"number", bot_number},         {"position", bot_position},
                                       {"standing", bot_standing},     {"time", bot_time},
                                       {"widget", bot_widget},         {"widgets", bot_widgets},
                                       {"world_size", bot_world_size}, {NULL, NULL}};
    luaL_setfuncs(lua, METHODS, 0);
}
