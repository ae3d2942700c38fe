// A cap on a test program's memory, under which it meets and passes a limit.

#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "unit/testing.h"

// From now on the program may take only so much more, the stacks of new threads included. A
// sanitizer reserves terabytes, so with one there is no cap.
static inline void cap_memory(rlim_t mebibytes)
{
#ifdef DROVER_SANITIZED
    (void)mebibytes;
#else
    char sizes[128], *at = sizes;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(sizes, sizeof sizes, file));
    fclose(file);
    rlim_t pages = 0;
    for (int field = 0; field < 6; field++) { // the sixth is the data's
        pages = strtoul(at, &at, 10);
    }
    rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + (mebibytes << 20);
    assert_int_equal(setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes}), 0);
#endif
}
