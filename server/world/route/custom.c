// Custom orders: the OrderKind that passes each query on to a Lua file.
//
// An order's `self` is a kept table, so it is saved with the world. Its `route` is made afresh for
// each call, of plain data, so nothing that a script does to it can outlast the call unsaved.
// An order that has no `self` has been switched off.

#include "sandbox/lazy_list.h"
#include "sandbox/library.h"
#include "world/actor/actor.h"
#include "world/route/legs.h"
#include "world/route/order_script.h"
#include "world/script/faults.h"
#include "world/script/handles.h"
#include "world/script/kept.h"
#include "world/script/script.h"
#include "world/script/values.h"
#include "world/state/symbols.h"

static const char *const STATE_SPELLINGS[POINT_STATE_COUNT] = {"free", "targeted", "occupied",
                                                               "mixed", "absent"};
static const char *const VERDICT_SPELLINGS[] = {
    [VERDICT_GO] = "go", [VERDICT_WAIT] = "wait", [VERDICT_SKIP] = "skip"};

static void release(World *world, Slot actor)
{
    kept_drop(script_lua(world), KEPT_ORDER, actor);
}

static void switch_off(World *world, Slot actor, const ScriptFault *fault)
{
    fault_report_switch_off(world, actor, fault, "order");
    release(world, actor);
}

static bool is_on(const OrderQuery *query)
{
    lua_State *lua = script_lua(query->world);
    bool has_self = kept_push_existing(lua, KEPT_ORDER, query->actor);
    lua_pop(lua, has_self);
    return has_self;
}

// NO_STOP if the value is not the index of one of the route's points.
static uint32_t read_stop(lua_State *lua, int index, const OrderQuery *query)
{
    lua_Integer number = lua_type(lua, index) == LUA_TNUMBER ? lua_tointeger(lua, index) : 0;
    bool is_in_range = number >= 1 && number <= circuit_count(query->world, query->circuit);
    return is_in_range ? (uint32_t)number - 1 : NO_STOP;
}

// route:judge(index)
static int judge(lua_State *lua)
{
    const Routes *routes = runtime_world(lua)->states[COMPONENT_ROUTE];
    const OrderQuery *query = routes->script_query;
    if (!query || !lua_istable(lua, 1)) {
        return luaL_error(lua, "write route:judge(index), within a function of the order");
    }
    uint32_t stop = read_stop(lua, 2, query);
    luaL_argcheck(lua, stop != NO_STOP, 2, "the route has no such point");
    lua_pushstring(lua, VERDICT_SPELLINGS[order_judge(query, stop, query->order.bypass)]);
    return 1;
}

// One of route.points, as it was when the call began.
typedef struct PointSnapshot {
    Symbol name;
    Vec2 position;
    int32_t priority;
    PointState state;
} PointSnapshot;

static PointSnapshot snapshot_point(const OrderQuery *query, const Stop *stop)
{
    World *world = query->world;
    Slot point = point_find(world, stop->key);
    if (point == NO_SLOT) {
        return (PointSnapshot){.name = stop->name, .state = POINT_ABSENT};
    }
    return (PointSnapshot){stop->name, actor_position(world, point),
                           actor_def(world, point)->control_point.priority,
                           order_point_state(query, point)};
}

static void push_point(lua_State *lua, const void *item)
{
    const PointSnapshot *point = item;
    lua_createtable(lua, 0, 5);
    lua_pushstring(lua, symbol_text(runtime_world(lua), point->name));
    lua_setfield(lua, -2, "name");
    value_push(lua, value_number(point->position.x));
    lua_setfield(lua, -2, "x");
    value_push(lua, value_number(point->position.y));
    lua_setfield(lua, -2, "y");
    lua_pushinteger(lua, point->priority);
    lua_setfield(lua, -2, "priority");
    lua_pushstring(lua, STATE_SPELLINGS[point->state]);
    lua_setfield(lua, -2, "state");
}

static void push_route(lua_State *lua, const OrderQuery *query)
{
    uint32_t count = circuit_count(query->world, query->circuit);
    lua_createtable(lua, 0, 4);
    handle_push(lua, actor_id(query->world, query->actor));
    lua_setfield(lua, -2, "actor");
    if (query->current != NO_STOP) {
        lua_pushinteger(lua, query->current + 1);
        lua_setfield(lua, -2, "current");
    }
    lua_pushcfunction(lua, judge);
    lua_setfield(lua, -2, "judge");
    PointSnapshot *points = lazy_list_push(lua, count, sizeof *points, push_point);
    const Stop *stops = circuit_stops(query->world, query->circuit);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = snapshot_point(query, &stops[i]);
    }
    lua_setfield(lua, -2, "points");
    query->world->effort += count;
}

// Leaves the function's one result on the stack, or nil if the script has no such function. On a
// fault it leaves nothing.
static bool call(OrderQuery *query, const Declaration *declaration, const char *function)
{
    World *world = query->world;
    lua_State *lua = script_lua(world);
    if (!is_on(query)) {
        return false;
    }
    if (module_push_field(declaration->module, function) == LUA_TNIL) {
        return true;
    }
    kept_push(lua, KEPT_ORDER, query->actor);
    push_route(lua, query);

    // The script may send another actor on, whose order is then asked within this call.
    Routes *routes = routes_of(world);
    const OrderQuery *outer = routes->script_query;
    routes->script_query = query;
    ScriptFault fault;
    bool succeeded = runtime_call(declaration->module, 2, 1, &query->random, &fault);
    routes->script_query = outer;

    uint32_t line = 0;
    if (!script_audit_kept(world, KEPT_ORDER, query->actor, &line) && succeeded) {
        lua_pop(lua, 1);
        fault = (ScriptFault){.place =
                                  order_script_place(script_runtime(world), declaration, function)};
        fault.place.line = line ? line : fault.place.line;
        succeeded = error_set(&fault.cause, "an order's self can keep only plain data: no "
                                            "functions, and not the route itself");
    }
    if (!succeeded) {
        (fault.is_runaway ? switch_off : fault_report)(world, query->actor, &fault);
    }
    scripts_check_memory(world);
    return succeeded;
}

static bool open_script(const OrderQuery *query, Declaration *declaration)
{
    const OrderScript *script = &query->world->scene->order_scripts[query->order.script];
    ScriptFault fault;
    bool is_open = order_script_open(script_runtime(query->world), script, declaration, &fault);
    if (!is_open) {
        switch_off(query->world, query->actor, &fault);
    }
    return is_open;
}

static bool check(World *world, const OrderDef *def, Error *error)
{
    Declaration declaration;
    ScriptFault fault;
    if (!order_script_open(script_runtime(world), def->script, &declaration, &fault)) {
        script_fault_describe(&fault, error);
        return false;
    }
    Problems problems = {0};
    order_script_check(script_runtime(world), &declaration, def, &problems);
    return problems_conclude(&problems, error);
}

static void take_settings(OrderQuery *query, const Declaration *declaration, const OrderDef *def)
{
    lua_State *lua = script_lua(query->world);
    kept_push(lua, KEPT_ORDER, query->actor);
    order_script_fill_self(script_runtime(query->world), declaration, def);
    lua_getfield(lua, -1, "bypass");
    query->order.bypass = (uint8_t)order_script_read_bypass(lua, -1);
    lua_getfield(lua, -2, "retry_delay");
    query->order.retry_ticks = order_retry_ticks(lua_tonumber(lua, -1));
    lua_pop(lua, 3);
}

static bool initialize(OrderQuery *query, const OrderDef *def)
{
    Declaration declaration;
    if (!open_script(query, &declaration)) {
        return false;
    }
    // The scene's own orders were checked with the scene.
    ScriptFault fault = {.place = {declaration.file->path, 1, 1}};
    if (def && def->id == NO_ORDER_ID && !check(query->world, def, &fault.cause)) {
        switch_off(query->world, query->actor, &fault);
        return false;
    }
    if (def) {
        take_settings(query, &declaration, def);
    }
    bool succeeded = call(query, &declaration, "initialize");
    lua_pop(script_lua(query->world), succeeded);
    return is_on(query);
}

// Of the value on top of the stack.
static Answer read_answer(lua_State *lua, const OrderQuery *query)
{
    const char *word = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    if (strcmp(word, "wait") == 0) {
        return (Answer){.verdict = VERDICT_WAIT};
    }
    if (strcmp(word, "finished") == 0) {
        return (Answer){.verdict = VERDICT_FINISH};
    }
    uint32_t stop = read_stop(lua, -1, query);
    return (Answer){stop == NO_STOP ? VERDICT_FAILED : VERDICT_GO, stop};
}

// After an ordinary error the order is asked again, as if it had said to wait.
static Answer answer_after_fault(const OrderQuery *query)
{
    return (Answer){.verdict = is_on(query) ? VERDICT_WAIT : VERDICT_FAILED};
}

static Answer next_by_script(OrderQuery *query)
{
    Declaration declaration;
    if (!open_script(query, &declaration) || !call(query, &declaration, "next")) {
        return answer_after_fault(query);
    }
    lua_State *lua = script_lua(query->world);
    int result = lua_gettop(lua);
    Answer answer = read_answer(lua, query);
    if (answer.verdict == VERDICT_FAILED) {
        const char *quote = lua_type(lua, result) == LUA_TSTRING ? "\"" : "";
        char given[LIMIT_NAME_BYTES];
        script_copy_as_utf8(given, sizeof given, sandbox_push_text(lua, result));
        ScriptFault fault = {
            .place = order_script_place(script_runtime(query->world), &declaration, "next")};
        error_set(&fault.cause,
                  "next returned %s%s%s, but must return an index from 1 to %u, \"wait\" or "
                  "\"finished\"",
                  quote, given, quote, circuit_count(query->world, query->circuit));
        fault_report(query->world, query->actor, &fault);
        answer = answer_after_fault(query);
    }
    lua_settop(lua, result - 1);
    return answer;
}

const OrderKind CUSTOM_ORDER = {
    .check = check,
    .initialize = initialize,
    .next = next_by_script,
    .release = release,
};
