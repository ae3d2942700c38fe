// What the server says about itself, to a person or as JSON.

#pragma once

#include "host/ports.h"
#include "ops/admin/admin.h"

typedef struct StatusSums {
    uint64_t at_ns;
    uint64_t main_ticks;
    uint64_t ticks, late_ticks, total_ns, bytes_sent;
    StageTimes stages;
    uint64_t processor_ns, parallel_ns; // of all threads; and the part that they could share
} StatusSums;

// How things stood at the last one.
typedef struct StatusLine {
    StatusSums last;
    bool is_slow;
} StatusLine;

// That it is ready, and how to join.
void announce_listening(const Run *run, const Ports *ports, const Admin *admin, const Log *log);
// Call after every tick of the main room. Every few seconds it tells of that room's game, and of
// the whole server's players and health.
void announce_status(StatusLine *line, const Lobby *lobby, const Gateway *gateway, const Log *log);
// `game` is from status_describe_game().
void announce_stopped(const Lobby *lobby, const RunResult *result, const char *game,
                      const Log *log);
