// The server: a run, ticked in real time, with listeners for players to reach it by.

#pragma once

#include "gateway/gateway.h"
#include "gateway/web/web_listener.h"
#include "os/flags.h"
#include "room/run/run.h"

typedef struct HostOptions {
    const char *scene_name; // a built-in name or a path
    RunOptions run;
    GatewayRules rules;
    bool audit; // let load tests ask for the true state
    const char *bind;
    uint32_t port;
    WebOptions web;
    const char *admin_bind;
    uint32_t admin_port;
    const char *admin_token; // null for a random one
    bool watch;
    const char *state_path; // null for no checkpoints
    double save_seconds;
    bool agones;
} HostOptions;

// Serves until the duration is up or a signal comes. Logs whatever goes wrong.
ExitStatus host_serve(const HostOptions *options, const Log *log);
