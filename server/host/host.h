// The server: a loop that ticks a room in real time, and joins it to the gateway and the operators.

#pragma once

#include "host/ports.h"
#include "ops/admin/admin.h"

typedef struct HostOptions {
    const char *scene_name; // a built-in name or a path
    RoomOptions room;
    GatewayRules rules;
    PortsOptions ports;
    AdminOptions admin;
    bool watch, agones;
} HostOptions;

// Serves until the duration is up or a signal comes. Logs whatever goes wrong.
ExitStatus host_serve(const HostOptions *options, const Log *log);
