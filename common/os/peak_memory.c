#include "os/peak_memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double peak_memory_kb(pid_t process)
{
    static const char FIELD[] = "VmHWM:";
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", (int)process);
    FILE *status = fopen(line, "r");
    if (!status) {
        return NAN;
    }
    double peak_kb = NAN;
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, FIELD, strlen(FIELD)) == 0) {
            peak_kb = strtod(line + strlen(FIELD), NULL);
        }
    }
    fclose(status);
    return peak_kb;
}
