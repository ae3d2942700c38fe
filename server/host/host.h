// The server: a loop that ticks the rooms in real time, and joins them to the gateway and the
// operators.

#pragma once

#include "host/ports.h"
#include "ops/admin/admin.h"

typedef struct HostOptions {
    FlagTexts scenes; // built-in names or paths; with none, the next and the built-in games
    const char *default_scene;
    uint32_t max_rooms;
    RoomOptions room; // the main one's
    GatewayRules rules;
    PortsOptions ports;
    AdminOptions admin;
    bool watch, agones;
} HostOptions;

// Serves until the duration is up or a signal comes. Logs whatever goes wrong.
ExitStatus host_serve(const HostOptions *options, const Log *log);
