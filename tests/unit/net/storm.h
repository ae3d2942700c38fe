// One seeded run of a server and its clients. For a while anything may happen to the actors and to
// the links, which are sealed and tampered with; then both calm down, and every replica has to
// equal its twin.
//
// All along, no client may learn of an actor or a secret that it should not, see a value go back or
// half of a change, see an orphan, or get a reliable call twice or out of order.

#pragma once

#include "base/error.h"
#include "os/workers.h"

typedef struct StormOptions {
    uint64_t seed;
    bool perfect_links; // and then every replica has to be right in every tick
    bool no_resend;
    uint32_t client_count; // 0 for the usual few
    Workers *workers;
} StormOptions;

// How much really happened, added to by each run.
typedef struct StormTotals {
    uint64_t spawns, despawns, changes, calls, frames_lost, bytes, tampered;
} StormTotals;

// The error names the seed, the tick and the client.
bool storm_run(StormOptions options, StormTotals *totals, Error *error);
