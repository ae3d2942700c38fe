// The most memory that a process has had resident.
//
// getrusage() and wait4() will not do: their figure starts from that of the process's parent.

#pragma once

#include <sys/types.h>

// In KiB, or NAN if the process is gone.
double peak_memory_kb(pid_t process);
