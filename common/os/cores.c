// A container sees all of its machine's cores, whatever its quota. Threads beyond the quota use it
// up early in each period, and then the whole process stands still, in the middle of a tick.

#include "os/cores.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

// Reads up to two numbers. One that is missing, or is the word "max", comes back as 0.
static void read_numbers(const char *folder, const char *name, double *first, double *second)
{
    char text[PATH_MAX + 32];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file || !fgets(text, sizeof text, file)) {
        text[0] = '\0';
    }
    char *rest;
    *first = strtod(text, &rest);
    if (second) {
        *second = strtod(rest, NULL);
    }
    if (file) {
        fclose(file);
    }
}

static double quota_in(const char *folder)
{
    double quota_us;
    double period_us;
    read_numbers(folder, "cpu.max", &quota_us, &period_us);
    if (quota_us <= 0) {
        read_numbers(folder, "cpu.cfs_quota_us", &quota_us, NULL);
        read_numbers(folder, "cpu.cfs_period_us", &period_us, NULL);
    }
    return quota_us > 0 && period_us > 0 ? quota_us / period_us : INFINITY;
}

// A group is bound by every group above it.
static double quota_along(const char *root, const char *controllers, const char *group)
{
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, controllers);
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group);
    double quota = quota_in(folder);
    for (char *slash; (slash = strrchr(folder, '/')) && slash - folder >= top;) {
        *slash = '\0';
        quota = fmin(quota, quota_in(folder));
    }
    return quota;
}

double cores_quota(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups) {
        return INFINITY;
    }
    double quota = INFINITY;
    while (fgets(line, sizeof line, groups)) {
        // "ID:CONTROLLERS:GROUP", where version 2 names no controllers.
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && (controllers[0] == '\0' || strstr(controllers, "cpu"))) {
            quota = fmin(quota, quota_along(root, controllers, group));
        }
    }
    fclose(groups);
    return quota;
}

uint32_t cores_available(void)
{
    return (uint32_t)fmax(1, floor(fmin(uv_available_parallelism(), cores_quota(""))));
}
