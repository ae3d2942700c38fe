// One Lua state in which a call repeats exactly, and can neither hang nor exhaust its process. The
// scripts of a world run in one, and so do those of bots.
//
// Outside sandbox_call() no limit applies, so C code can push values without fear of an error.

#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "base/error.h"
#include "base/ids.h"
#include "base/limits.h"
#include "base/random.h"

// What one call has left.
typedef struct CallBudget {
    double instructions, allocated_bytes;
    double surcharge;  // on each instruction, for the longest string that the call has made
    uint32_t refusals; // allocations that did not fit
    bool lacked_room;  // the last of those was no mere string that is too long
    int line;          // where it was last seen
    Random *random;
} CallBudget;

// It must stay in place.
typedef struct Sandbox {
    // Its owner may set these between calls.
    size_t shared_bytes; // that scripts are told that they have
    size_t most_bytes;   // past which an allocation in a call is refused
    // Pushes the table that `pairs` walks for an actor. Null if actors have none.
    void (*push_actor_data)(lua_State *lua, int index);

    lua_State *lua;
    size_t used_bytes;
    size_t longest_string_bytes; // that it has ever held
    bool is_limited;
    CallBudget budget;
    uint32_t depth;    // of calls within calls
    uint32_t runaways; // that the outermost call has set off
} Sandbox;

typedef struct SandboxFault {
    uint32_t line;
    Error cause;
    bool is_runaway;  // the call passed a limit of time or memory, through its own doing
    bool lacked_room; // memory ran out, whoever had taken it
} SandboxFault;

// With no library in it yet; see library.h.
void sandbox_open(Sandbox *sandbox);
void sandbox_close(Sandbox *sandbox);

static inline Sandbox *sandbox_of(lua_State *lua)
{
    return *(Sandbox **)lua_getextraspace(lua);
}

// As lua_call(), within the limits, and with math.random drawing from `random`, which may be null
// and must not move meanwhile. `source` is the text of the file that is being run. On a fault
// nothing is left on the stack.
bool sandbox_call(Sandbox *sandbox, const char *source, int argument_count, int result_count,
                  Random *random, SandboxFault *fault);

// The line that the script has got to, or 0.
int sandbox_line(lua_State *lua);

// The only userdata that scripts can reach are actors: full ones that hold an id, or light ones
// that are one. NO_ACTOR for any other value.
ActorId sandbox_actor_id(lua_State *lua, int index);

// Lua's strings are bytes. This copies one, with "?" for each byte that is not UTF-8.
void script_copy_as_utf8(char *destination, size_t capacity, const char *text);

// The rest is for C functions that scripts call. Each may raise a Lua error.

// Pushes a file's text as a function. `prologue` is put before its first line.
void sandbox_compile(lua_State *lua, const char *prologue, const char *source);
// Counts work that is done in C against the call's instructions.
void sandbox_charge(lua_State *lua, double instructions);
// The same, for work that has not begun and whose size an argument gives. If it is far too much,
// the argument is refused with an ordinary error, and nothing is counted.
void sandbox_charge_ahead(lua_State *lua, double instructions);
// Raises the error again if the call has passed a limit, so that pcall cannot swallow it.
void sandbox_check_limits(lua_State *lua);
// For one that has run with `is_limited` off: raises an error if it has left too much in use.
void sandbox_check_memory(lua_State *lua);
Random *sandbox_random(lua_State *lua);
