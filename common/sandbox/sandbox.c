// The limits. A count hook stops loops, and the allocator stops what grows or copies too much.

#include "sandbox/sandbox.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/character.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    HOOK_INSTRUCTIONS = 200,
    // One instruction can copy a whole string or table, so allocation is rationed too.
    MOST_ALLOCATED_BYTES = 4 * LIMIT_SCRIPT_BYTES,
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

int sandbox_line(lua_State *lua)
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

static void *allocate(void *context, void *memory, size_t old_size, size_t size)
{
    Sandbox *sandbox = context;
    bool is_string = !memory && old_size == LUA_TSTRING;
    size_t most = sandbox->most_bytes + (!memory && old_size != 0 ? 0 : BUFFER_SLACK_BYTES);
    old_size = memory ? old_size : 0;
    assert(old_size <= sandbox->used_bytes);
    if (size == 0) {
        sandbox->used_bytes -= old_size;
        free(memory);
        return NULL;
    }
    CallBudget *budget = &sandbox->budget;
    if (sandbox->is_limited && size > old_size) {
        budget->allocated_bytes -= (double)size;
        bool is_too_long = is_string && size > LIMIT_SCRIPT_STRING_BYTES + STRING_HEADER_BYTES;
        if (is_too_long || size - old_size > most ||
            sandbox->used_bytes + (size - old_size) > most || budget->allocated_bytes < 0 ||
            budget->refusals > MOST_REFUSALS) {
            budget->refusals++;
            budget->lacked_room = !is_too_long;
            // Lua calls no handler for want of memory. Its stack is whole while it makes a string.
            budget->line = is_string ? sandbox_line(sandbox->lua) : budget->line;
            return NULL;
        }
    }
    if (is_string && size > sandbox->longest_string_bytes) {
        sandbox->longest_string_bytes = size;
    }
    if (is_string && size > LONG_STRING_BYTES) {
        budget->surcharge = fmax(budget->surcharge, long_string_surcharge(size));
    }
    sandbox->used_bytes += size - old_size;
    return memory_resize(memory, 1, size);
}

static void raise_out_of_memory(lua_State *lua)
{
    lua_pushliteral(lua, "not enough memory"); // Lua always holds this text, so it needs no room
    lua_error(lua);
}

void sandbox_check_limits(lua_State *lua)
{
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->budget.instructions < 0) {
        sandbox->is_limited = false;
        luaL_error(lua, "it ran more than %d instructions in one call; is a loop endless?",
                   LIMIT_SCRIPT_INSTRUCTIONS);
    }
    if (sandbox->budget.refusals > MOST_REFUSALS) {
        raise_out_of_memory(lua);
    }
    if (sandbox->runaways > MOST_RUNAWAYS) {
        sandbox->is_limited = false;
        luaL_error(lua, "more than %d of the scripts that this call set off ran away",
                   MOST_RUNAWAYS);
    }
    // An error out of a world function leaves them lifted.
    sandbox->is_limited = true;
}

void sandbox_charge(lua_State *lua, double instructions)
{
    Sandbox *sandbox = sandbox_of(lua);
    sandbox->budget.instructions -= instructions;
    if (sandbox->budget.instructions < 0) {
        sandbox_check_limits(lua);
    }
}

void sandbox_charge_ahead(lua_State *lua, double instructions)
{
    if (instructions >
        fmax(sandbox_of(lua)->budget.instructions, LIMIT_SCRIPT_INSTRUCTIONS / 2.0)) {
        luaL_error(lua, "this would take more than a call's %d instructions",
                   LIMIT_SCRIPT_INSTRUCTIONS);
    }
    sandbox_charge(lua, instructions);
}

static void count_instructions(lua_State *lua, lua_Debug *frame)
{
    lua_getinfo(lua, "l", frame);
    Sandbox *sandbox = sandbox_of(lua);
    sandbox->budget.line = frame->currentline;
    bool has_long_strings = sandbox->longest_string_bytes > LONG_STRING_BYTES;
    double surcharge = has_long_strings ? long_strings_surcharge_in(lua, frame) : 0;
    sandbox_charge(lua, HOOK_INSTRUCTIONS * (1 + fmax(surcharge, sandbox->budget.surcharge)));
}

static int note_error_line(lua_State *lua)
{
    sandbox_of(lua)->budget.line = sandbox_line(lua);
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

static long count_lines(const char *source)
{
    long count = 1;
    for (const char *at = source; (at = strchr(at, '\n')); at++) {
        count++;
    }
    return count;
}

// Takes the line out of an error message that Lua made. A script can pass on a player's text as
// its message, so that alone never shows that a limit was passed.
static void read_error(const Sandbox *sandbox, const char *message, const char *source,
                       SandboxFault *fault)
{
    static const char PREFIX[] = "script:";
    const CallBudget *left = &sandbox->budget;
    int line = left->line;
    if (strncmp(message, PREFIX, sizeof PREFIX - 1) == 0) {
        char *end;
        long given = strtol(message + sizeof PREFIX - 1, &end, 10);
        if (given > 0 && given <= count_lines(source) && end[0] == ':' && end[1] == ' ') {
            line = (int)given;
            message = end + 2;
        }
    }
    fault->line = line > 0 ? (uint32_t)line : 1;
    fault->is_runaway =
        left->instructions < 0 || left->allocated_bytes < 0 || left->refusals > MOST_REFUSALS;
    fault->lacked_room = false;
    if (left->refusals > 0 && strcmp(message, "not enough memory") == 0) {
        fault->lacked_room = left->lacked_room;
        // With less, it is a call further out that has taken the room.
        fault->is_runaway |= left->lacked_room && MOST_ALLOCATED_BYTES - left->allocated_bytes >
                                                      LIMIT_SCRIPT_BYTES / 2.0;
        error_set(&fault->cause,
                  "it needs too much memory: all scripts share %zu MiB, and a string can "
                  "have %d KiB",
                  sandbox->shared_bytes >> 20, LIMIT_SCRIPT_STRING_BYTES >> 10);
    } else {
        script_copy_as_utf8(fault->cause.message, sizeof fault->cause.message, message);
    }
}

bool sandbox_call(Sandbox *sandbox, const char *source, int argument_count, int result_count,
                  Random *random, SandboxFault *fault)
{
    lua_State *lua = sandbox->lua;
    int base = lua_gettop(lua) - argument_count;
    lua_Debug function;
    lua_pushvalue(lua, base);
    lua_getinfo(lua, ">S", &function);
    lua_pushcfunction(lua, note_error_line);
    lua_insert(lua, base);

    CallBudget outer = sandbox->budget;
    bool was_limited = sandbox->is_limited;
    sandbox->budget = (CallBudget){LIMIT_SCRIPT_INSTRUCTIONS, MOST_ALLOCATED_BYTES,
                                   .line = function.linedefined, .random = random};
    sandbox->is_limited = true;
    // Setting the hook again restarts its count, so no call depends on those before it.
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    sandbox->depth++;
    int status = lua_pcall(lua, argument_count, result_count, base);
    sandbox->depth--;
    sandbox->is_limited = false;
    lua_remove(lua, base);
    if (status != LUA_OK) {
        const char *message =
            lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "it raised an error with no message";
        read_error(sandbox, message, source, fault);
        lua_pop(lua, 1);
    }

    // A script that set this call off pays for it, or scripts that call each other would never end.
    // But it is not to blame for a runaway.
    bool ran_away = status != LUA_OK && fault->is_runaway;
    outer.instructions -= status == LUA_OK ? HOOK_INSTRUCTIONS : FAULT_INSTRUCTIONS;
    outer.instructions -= ran_away ? 0 : LIMIT_SCRIPT_INSTRUCTIONS - sandbox->budget.instructions;
    sandbox->runaways = sandbox->depth > 0 ? sandbox->runaways + ran_away : 0;
    sandbox->budget = outer;
    sandbox->is_limited = was_limited;
    return status == LUA_OK;
}

Random *sandbox_random(lua_State *lua)
{
    Random *random = sandbox_of(lua)->budget.random;
    if (!random) {
        luaL_error(lua,
                   "math.random works only inside a script's functions, not as its file loads");
    }
    return random;
}

void sandbox_check_memory(lua_State *lua)
{
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->used_bytes > sandbox->most_bytes) {
        lua_gc(lua, LUA_GCCOLLECT);
        if (++sandbox->budget.refusals > MOST_REFUSALS ||
            sandbox->used_bytes > sandbox->most_bytes) {
            sandbox->budget.lacked_room = true;
            sandbox->budget.line = sandbox_line(lua);
            raise_out_of_memory(lua);
        }
    }
}

ActorId sandbox_actor_id(lua_State *lua, int index)
{
    const ActorId *held = lua_touserdata(lua, index);
    return !held ? NO_ACTOR : lua_islightuserdata(lua, index) ? (uintptr_t)held : *held;
}

// Its context is a list of texts that ends with a null.
static const char *read_piece(lua_State *lua, void *context, size_t *size)
{
    (void)lua;
    const char *const **next = context;
    const char *piece = **next;
    *next += piece != NULL;
    *size = piece ? strlen(piece) : 0;
    return piece;
}

void sandbox_compile(lua_State *lua, const char *prologue, const char *source)
{
    source += source[0] == '#' ? strcspn(source, "\n") : 0; // as in #!/usr/bin/env lua
    const char *const pieces[] = {prologue, source, NULL};
    const char *const *next = prologue[0] ? pieces : pieces + 1; // an empty piece would end it
    // Every file has the same name within Lua, so no result depends on how its path was spelled.
    if (lua_load(lua, read_piece, &next, "=script", "t") != LUA_OK) {
        lua_error(lua);
    }
}

void sandbox_open(Sandbox *sandbox)
{
    *sandbox = (Sandbox){.shared_bytes = LIMIT_SCRIPT_BYTES,
                         .most_bytes = LIMIT_SCRIPT_BYTES,
                         .budget.instructions = LIMIT_SCRIPT_INSTRUCTIONS};
    sandbox->lua = lua_newstate(allocate, sandbox);
    *(Sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    lua_checkstack(sandbox->lua, STACK_ROOM);
}

void sandbox_close(Sandbox *sandbox)
{
    lua_close(sandbox->lua);
}
