// Stands in for the C library's header in all that is compiled into libdrover, so that a failed
// assertion ends one client and not the process. See guard.h.

#pragma once

_Noreturn void guard_fail_assertion(const char *function, const char *condition);

#define assert(condition) ((condition) ? (void)0 : guard_fail_assertion(__func__, #condition))
#define static_assert _Static_assert
