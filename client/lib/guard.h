// Keeps a client's failure from ending its host's process.
//
// The code that libdrover shares with the programs stops dead when memory runs out or an assertion
// fails. In the library it is compiled with guard.c in place of base/memory.c, and with the headers
// in libc/. Either failure then jumps back to the function of drover.h that was called, as an error
// in Lua does to lua_pcall(). The client's state may be half changed, so it is never read again;
// its heap is freed whole.
//
// A jump never crosses the host's frames: the guard is lifted during a callback, and a function
// that the host calls from there has a guard of its own.

#pragma once

#include <setjmp.h>

#include "base/error.h"
#include "heap.h"

// What a guard protects.
typedef struct Guarded {
    Heap heap;
    const char *fault; // null, or the reason for ending
    Error error;
} Guarded;

#define GUARD_NO_MEMORY "out_of_memory"
#define GUARD_NO_MEMORY_TEXT "the client ran out of memory"

typedef struct Guard {
    Guarded *guarded;
    struct Guard *outer;
    jmp_buf escape;
} Guard;

// Guards the rest of the function, which returns `result` if the client has failed or then fails.
#define GUARD_OR_RETURN(client, result)                                                            \
    __attribute__((cleanup(guard_leave))) Guard guard;                                             \
    if (!guard_enter(&guard, (Guarded *)&(client)->guarded)) {                                     \
        return result;                                                                             \
    }                                                                                              \
    if (setjmp(guard.escape)) {                                                                    \
        return result;                                                                             \
    }

bool guard_enter(Guard *guard, Guarded *guarded);
void guard_leave(const Guard *guard);

// These go round a callback. Neither returns if the client has failed.
Guard *guard_lift(void);
void guard_restore(Guard *guard);

// For code that survives a failed allocation, but has lost a message by it.
void guard_note_no_memory(void);
