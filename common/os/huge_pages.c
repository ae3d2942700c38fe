#include "os/huge_pages.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/memory.h"

void huge_pages_restart(int argc, char **argv)
{
    static const char VARIABLE[] = "GLIBC_TUNABLES";
    char program[PATH_MAX];
    // A program with added privileges would lose the variable, and start again for ever. For one
    // that was run as `ld.so PROGRAM`, and so has no AT_BASE, /proc/self/exe is the loader.
    if (getenv(VARIABLE) || getauxval(AT_SECURE) || getauxval(AT_BASE) == 0 ||
        !realpath("/proc/self/exe", program)) {
        return;
    }
    char **words = memory_zeroed(argc + 2, sizeof(char *));
    words[0] = program_invocation_name;
    memcpy(words + 1, argv, argc * sizeof(char *));
    if (setenv(VARIABLE, "glibc.malloc.hugetlb=1", 0) == 0) {
        execv(program, words);
    }
    free(words);
}
