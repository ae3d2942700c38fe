#include "guard.h"

#include <string.h>

#include "base/memory.h"
#include "platform/platform.h"

static void note_no_memory(Guarded *guarded)
{
    if (!guarded->fault) {
        guarded->fault = GUARD_NO_MEMORY;
        error_set(&guarded->error, GUARD_NO_MEMORY_TEXT);
    }
}

bool guard_enter(Guard *guard, Guarded *guarded)
{
    guard->guarded = guarded;
    guard->outer = platform_thread_value();
    if (!platform_set_thread_value(guard)) {
        note_no_memory(guarded);
    }
    return !guarded->fault;
}

void guard_leave(const Guard *guard)
{
    platform_set_thread_value(guard->outer);
}

static void escape_if_failed(Guard *guard)
{
    if (guard->guarded->fault) {
        longjmp(guard->escape, 1);
    }
}

Guard *guard_lift(void)
{
    Guard *guard = platform_thread_value();
    escape_if_failed(guard);
    platform_set_thread_value(NULL);
    return guard;
}

void guard_restore(Guard *guard)
{
    platform_set_thread_value(guard);
    escape_if_failed(guard);
}

void guard_note_no_memory(void)
{
    Guard *guard = platform_thread_value();
    if (guard) {
        note_no_memory(guard->guarded);
    }
}

void guard_fail_assertion(const char *function, const char *condition)
{
    Guard *guard = platform_thread_value();
    guard->guarded->fault = "internal_error";
    error_set(&guard->guarded->error, "libdrover %s has a fault: %s() asserts %s", DROVER_VERSION,
              function, condition);
    longjmp(guard->escape, 1);
}

void *memory_resize(void *memory, size_t count, size_t size)
{
    Guard *guard = platform_thread_value();
    void *resized = heap_resize(&guard->guarded->heap, memory, count, size);
    if (!resized) {
        note_no_memory(guard->guarded);
        longjmp(guard->escape, 1);
    }
    return resized;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memset(memory_resize(NULL, count, size), 0, count * size);
}

char *memory_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(memory_resize(NULL, size, 1), text, size);
}
