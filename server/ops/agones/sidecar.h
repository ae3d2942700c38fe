// Plain HTTP calls to the Agones sidecar on this machine. Each blocks, for a second or so at most.

#pragma once

#include "base/array.h"

typedef struct Sidecar {
    uint16_t port;
    Bytes reply; // terminated
} Sidecar;

// At the port that Agones names in the environment.
Sidecar sidecar_find(void);
void sidecar_free(Sidecar *sidecar);

// The body of a reply that says 200, good until the next call; otherwise null.
const char *sidecar_call(Sidecar *sidecar, const char *method_and_path, const char *body);
