// How many threads this process can really keep busy.

#pragma once

#include <stdint.h>

// The cores that it may run on, or fewer if a container's CPU quota would throttle that many.
uint32_t cores_available(void);

// The tightest quota on this process's control groups, in cores, or infinity. `root` is "" but for
// tests, which lay out a /proc and a /sys of their own.
double cores_quota(const char *root);
