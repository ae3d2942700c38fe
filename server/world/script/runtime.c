// The limits. A count hook stops loops, and the allocator stops what grows or copies too much.

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/character.h"
#include "base/memory.h"
#include "base/text.h"
#include "world/script/internal.h"
#include "world/state/symbols.h"

enum {
    HOOK_INSTRUCTIONS = 200,
    // One instruction can copy a whole string or table, so allocation is rationed too.
    MOST_ALLOCATED_BYTES = 4 * LIMIT_SCRIPT_BYTES,
    // So a call finds room for LIMIT_SCRIPT_BYTES of its own, whatever others keep.
    MOST_BYTES_IN_A_CALL = SCRIPT_BYTES_BETWEEN_CALLS + LIMIT_SCRIPT_BYTES,
    // A call does not pay for the runaways that it sets off, so it ends after this many.
    MOST_RUNAWAYS = 4,
    FAULT_INSTRUCTIONS = 1000,
    // Lua answers each refusal with a full collection.
    MOST_REFUSALS = 8,
    // A string's buffer is the one allocation that Lua does not retry after collecting, so it must
    // not be the first to find the room taken up by garbage.
    BUFFER_SLACK_BYTES = 1 << 20,
    STRING_HEADER_BYTES = 64,
    STACK_ROOM = 64,
    LONG_STRING_BYTES = 512, // no shorter one has a surcharge
    COMPARED_AN_INSTRUCTION = 8192,
    // Lua compares the stretches between zero bytes one by one, and reads digits one by one.
    STEPS_AN_INSTRUCTION = 32,
};

lua_State *runtime_lua(const Runtime *runtime)
{
    return runtime->lua;
}

Runtime *runtime_of(lua_State *lua)
{
    return *(Runtime **)lua_getextraspace(lua);
}

static int innermost_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "l", &frame);
        if (frame.currentline > 0) {
            return frame.currentline;
        }
    }
    return 0;
}

// One instruction can compare two strings or read one as a number, and Lua has no hook for either.
// So while a long string is at hand, every instruction is charged this many more, as if it did.
static double long_string_surcharge(size_t size)
{
    return floor((double)size / COMPARED_AN_INSTRUCTION);
}

// How far Lua would get in reading it as a number.
static size_t numeral_size(const char *text)
{
    static const char SPACES[] = " \t\n\v\f\r";
    const char *at = text + strspn(text, SPACES);
    at += *at == '-' || *at == '+';
    bool is_hexadecimal = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    at += strspn(at, is_hexadecimal ? "0123456789.xXabcdefABCDEF" : "0123456789.");
    return (size_t)(at - text) + strspn(at, SPACES);
}

static double pop_surcharge(lua_State *lua)
{
    size_t size = lua_type(lua, -1) == LUA_TSTRING ? lua_rawlen(lua, -1) : 0, steps = 0;
    if (size > LONG_STRING_BYTES) {
        const char *text = lua_tostring(lua, -1);
        steps = numeral_size(text);
        steps = steps > size / 2 ? steps : 0;
        for (size_t i = strlen(text); i < size; i++) {
            steps += text[i] == '\0';
        }
    }
    lua_pop(lua, 1);
    return long_string_surcharge(size) + floor((double)steps / STEPS_AN_INSTRUCTION);
}

// Only named variables are looked at. A function's other registers hold leftovers that depend on
// when garbage was last collected, and a charge must be the same in every run.
static double long_strings_surcharge_in(lua_State *lua, lua_Debug *frame)
{
    double worst = 0;
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, frame, i)); i++) {
        if (strcmp(name, "(temporary)") == 0) {
            lua_pop(lua, 1);
            break;
        }
        worst = fmax(worst, pop_surcharge(lua));
    }
    lua_getinfo(lua, "f", frame);
    for (int i = 1; lua_getupvalue(lua, -1, i); i++) {
        worst = fmax(worst, pop_surcharge(lua));
    }
    lua_pop(lua, 1);
    return worst;
}

static size_t most_bytes(const Runtime *runtime)
{
    return runtime->is_loading ? LIMIT_SCRIPT_BYTES : MOST_BYTES_IN_A_CALL;
}

static void *allocate(void *context, void *memory, size_t old_size, size_t size)
{
    Runtime *runtime = context;
    bool is_string = !memory && old_size == LUA_TSTRING;
    size_t most = most_bytes(runtime) + (!memory && old_size != 0 ? 0 : BUFFER_SLACK_BYTES);
    old_size = memory ? old_size : 0;
    assert(old_size <= runtime->used_bytes);
    if (size == 0) {
        runtime->used_bytes -= old_size;
        free(memory);
        return NULL;
    }
    Budget *budget = &runtime->budget;
    if (runtime->is_limited && size > old_size) {
        budget->allocated_bytes -= (double)size;
        bool is_too_long = is_string && size > LIMIT_SCRIPT_STRING_BYTES + STRING_HEADER_BYTES;
        if (is_too_long || size - old_size > most ||
            runtime->used_bytes + (size - old_size) > most || budget->allocated_bytes < 0 ||
            budget->refusals > MOST_REFUSALS) {
            budget->refusals++;
            budget->lacked_room = !is_too_long;
            // Lua calls no handler for want of memory. Its stack is whole while it makes a string.
            budget->line = is_string ? innermost_line(runtime->lua) : budget->line;
            return NULL;
        }
    }
    if (is_string && size > runtime->longest_string_bytes) {
        runtime->longest_string_bytes = size;
    }
    if (is_string && size > LONG_STRING_BYTES) {
        budget->surcharge = fmax(budget->surcharge, long_string_surcharge(size));
    }
    runtime->used_bytes += size - old_size;
    return memory_resize(memory, 1, size);
}

static void raise_out_of_memory(lua_State *lua)
{
    lua_pushliteral(lua, "not enough memory"); // Lua always holds this text, so it needs no room
    lua_error(lua);
}

void runtime_check_limits(lua_State *lua)
{
    Runtime *runtime = runtime_of(lua);
    if (runtime->budget.instructions < 0) {
        runtime->is_limited = false;
        luaL_error(lua, "it ran more than %d instructions in one call; is a loop endless?",
                   LIMIT_SCRIPT_INSTRUCTIONS);
    }
    if (runtime->budget.refusals > MOST_REFUSALS) {
        raise_out_of_memory(lua);
    }
    if (runtime->runaways > MOST_RUNAWAYS) {
        runtime->is_limited = false;
        luaL_error(lua, "more than %d of the scripts that this call set off ran away",
                   MOST_RUNAWAYS);
    }
    // An error out of a world function leaves them lifted.
    runtime->is_limited = true;
}

void runtime_charge(lua_State *lua, double instructions)
{
    Runtime *runtime = runtime_of(lua);
    runtime->budget.instructions -= instructions;
    if (runtime->budget.instructions < 0) {
        runtime_check_limits(lua);
    }
}

void runtime_charge_ahead(lua_State *lua, double instructions)
{
    if (instructions >
        fmax(runtime_of(lua)->budget.instructions, LIMIT_SCRIPT_INSTRUCTIONS / 2.0)) {
        luaL_error(lua, "this would take more than a call's %d instructions",
                   LIMIT_SCRIPT_INSTRUCTIONS);
    }
    runtime_charge(lua, instructions);
}

size_t runtime_bytes_held(Runtime *runtime, size_t enough)
{
    if (runtime->depth > 0) {
        return 0;
    }
    if (runtime->used_bytes > enough) {
        lua_gc(runtime->lua, LUA_GCCOLLECT);
    }
    return runtime->used_bytes;
}

static void count_instructions(lua_State *lua, lua_Debug *frame)
{
    lua_getinfo(lua, "l", frame);
    Runtime *runtime = runtime_of(lua);
    runtime->budget.line = frame->currentline;
    bool has_long_strings = runtime->longest_string_bytes > LONG_STRING_BYTES;
    double surcharge = has_long_strings ? long_strings_surcharge_in(lua, frame) : 0;
    runtime_charge(lua, HOOK_INSTRUCTIONS * (1 + fmax(surcharge, runtime->budget.surcharge)));
}

static int note_error_line(lua_State *lua)
{
    runtime_of(lua)->budget.line = innermost_line(lua);
    return 1;
}

void script_copy_as_utf8(char *destination, size_t capacity, const char *text)
{
    text_copy(destination, capacity, text);
    for (char *at = destination; *at; at += character_read(at).size) {
        if ((uint8_t)*at >= 0x80 && character_read(at).size == 1) {
            *at = '?';
        }
    }
}

static long count_lines(const SceneFile *file)
{
    long count = 1;
    for (const char *at = file->bytes; (at = strchr(at, '\n')); at++) {
        count++;
    }
    return count;
}

// Takes the line out of an error message that Lua made. A script can pass on a player's text as
// its message, so that alone never shows that a limit was passed.
static void read_error(const char *message, const Budget *left, const SceneFile *file,
                       ScriptFault *fault)
{
    static const char PREFIX[] = "script:";
    int line = left->line;
    if (strncmp(message, PREFIX, sizeof PREFIX - 1) == 0) {
        char *end;
        long given = strtol(message + sizeof PREFIX - 1, &end, 10);
        if (given > 0 && given <= count_lines(file) && end[0] == ':' && end[1] == ' ') {
            line = (int)given;
            message = end + 2;
        }
    }
    fault->place = (Place){file->path, line > 0 ? (uint32_t)line : 1, 1};
    fault->is_runaway =
        left->instructions < 0 || left->allocated_bytes < 0 || left->refusals > MOST_REFUSALS;
    if (left->refusals > 0 && strcmp(message, "not enough memory") == 0) {
        // With less, it is a call further out that has taken the room.
        fault->is_runaway |= left->lacked_room && MOST_ALLOCATED_BYTES - left->allocated_bytes >
                                                      LIMIT_SCRIPT_BYTES / 2.0;
        error_set(&fault->cause,
                  "it needs too much memory: all scripts share %d MiB, and a string can "
                  "have %d KiB",
                  LIMIT_SCRIPT_BYTES >> 20, LIMIT_SCRIPT_STRING_BYTES >> 10);
    } else {
        script_copy_as_utf8(fault->cause.message, sizeof fault->cause.message, message);
    }
}

static void end_storage_turn(Runtime *runtime)
{
    if (runtime->has_storage_turn && runtime->depth == 0) {
        const StoragePort *port = &runtime->world->options.storage;
        runtime->has_storage_turn = false;
        port->end_turn(port->context);
    }
}

bool runtime_protected_call(Runtime *runtime, const SceneFile *file, int argument_count,
                            int result_count, Random *random, ScriptFault *fault)
{
    lua_State *lua = runtime->lua;
    int base = lua_gettop(lua) - argument_count;
    lua_Debug function;
    lua_pushvalue(lua, base);
    lua_getinfo(lua, ">S", &function);
    lua_pushcfunction(lua, note_error_line);
    lua_insert(lua, base);

    Budget outer = runtime->budget;
    bool was_limited = runtime->is_limited;
    runtime->budget = (Budget){LIMIT_SCRIPT_INSTRUCTIONS, MOST_ALLOCATED_BYTES,
                               .line = function.linedefined, .random = random};
    runtime->is_limited = true;
    // Setting the hook again restarts its count, so no call depends on those before it.
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    runtime->depth++;
    int status = lua_pcall(lua, argument_count, result_count, base);
    runtime->depth--;
    end_storage_turn(runtime);
    runtime->is_limited = false;
    lua_remove(lua, base);
    if (status != LUA_OK) {
        const char *message =
            lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "it raised an error with no message";
        read_error(message, &runtime->budget, file, fault);
        lua_pop(lua, 1);
    }

    // A script that set this call off pays for it, or scripts that call each other would never end.
    // But it is not to blame for a runaway.
    bool ran_away = status != LUA_OK && fault->is_runaway;
    outer.instructions -= status == LUA_OK ? HOOK_INSTRUCTIONS : FAULT_INSTRUCTIONS;
    outer.instructions -= ran_away ? 0 : LIMIT_SCRIPT_INSTRUCTIONS - runtime->budget.instructions;
    runtime->runaways = runtime->depth > 0 ? runtime->runaways + ran_away : 0;
    runtime->budget = outer;
    runtime->is_limited = was_limited;
    return status == LUA_OK;
}

const char *script_fault_describe(const ScriptFault *fault, Error *error)
{
    error_set(error, "%s:%u: %s", fault->place.file, fault->place.line, fault->cause.message);
    return error->message;
}

Random *runtime_random(lua_State *lua)
{
    Random *random = runtime_of(lua)->budget.random;
    if (!random) {
        luaL_error(lua,
                   "math.random works only inside a script's functions, not as its file loads");
    }
    return random;
}

World *runtime_world(lua_State *lua)
{
    return runtime_of(lua)->world;
}

static void check_names(lua_State *lua, const World *world, uint32_t count_before)
{
    if (symbol_count(world) > count_before && symbols_are_too_many(world)) {
        luaL_error(lua, "a world can have at most %d different names and tags in use at once",
                   MOST_SYMBOLS);
    }
}

static int call_world_function(lua_State *lua)
{
    Runtime *runtime = runtime_of(lua);
    if (runtime->is_loading || !runtime->world) {
        return luaL_error(
            lua, "the world can be used only inside a script's functions, not as its file loads");
    }
    luaL_checkstack(lua, STACK_ROOM, "scripts set each other off too deeply");
    uint64_t effort = runtime->world->effort;
    uint32_t name_count = symbol_count(runtime->world);
    runtime->is_limited = false;
    int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    runtime->budget.instructions -= (double)(runtime->world->effort - effort);
    runtime->world->effort = effort;
    runtime_check_limits(lua);
    check_names(lua, runtime->world, name_count);

    if (runtime->used_bytes > MOST_BYTES_IN_A_CALL) {
        lua_gc(lua, LUA_GCCOLLECT);
        if (++runtime->budget.refusals > MOST_REFUSALS ||
            runtime->used_bytes > MOST_BYTES_IN_A_CALL) {
            runtime->budget.lacked_room = true;
            runtime->budget.line = innermost_line(lua);
            raise_out_of_memory(lua);
        }
    }
    return result_count;
}

void runtime_add_world_function(lua_State *lua, const char *name, lua_CFunction function,
                                int number)
{
    lua_pushcfunction(lua, function);
    lua_pushinteger(lua, number);
    lua_pushcclosure(lua, call_world_function, 2);
    lua_setfield(lua, -2, name);
}

int runtime_function_number(lua_State *lua)
{
    return (int)lua_tointeger(lua, lua_upvalueindex(2));
}

void runtime_add_world_functions(lua_State *lua, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        runtime_add_world_function(lua, functions->name, functions->func, 0);
    }
}

Runtime *runtime_create_bare(World *world)
{
    Runtime *runtime = MEMORY_NEW(Runtime);
    runtime->world = world;
    runtime->budget.instructions = LIMIT_SCRIPT_INSTRUCTIONS;
    lua_State *lua = runtime->lua = lua_newstate(allocate, runtime);
    *(Runtime **)lua_getextraspace(lua) = runtime;
    lua_checkstack(lua, STACK_ROOM);

    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, CONSTANTS_KEY);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, KEPT_KEY);
    return runtime;
}
