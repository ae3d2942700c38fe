// For benchmarks of the real programs: a server on a free port, and bots sent against it.

#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#include "bench/bench.h"

typedef struct Served {
    pid_t process;
    FILE *log;
    const char *programs; // the folder that the server came from, and its bots come from
    uint16_t port, web_port, admin_port;
} Served;

// The three steps of served_run(), for a benchmark that has more to do. Stop it even if it failed
// to start.
bool served_start(Bench *bench, Served *served, const char *const *arguments);
json_t *served_send_bots(Bench *bench, const Served *served, const char *const *arguments,
                         uint32_t warm_up_s);
void served_stop(Served *served);

// The same for a peer. Its server says which port it has as drover does, and its clients print a
// report in JSON. A command ends with a null.
bool served_start_program(Bench *bench, Served *served, const char *const *command);
json_t *served_send_program(Bench *bench, const Served *served, const char *const *command,
                            uint32_t warm_up_s);
// Runs a command to its end, and rewinds the file that has its output. False if it did not start.
bool served_await_program(const char *const *command, FILE *output);

// The server's processor time so far, and its peak memory.
double served_cpu_ms(const Served *served);
double served_peak_mb(const Served *served);

// Runs `drover serve` and `drover-bots --json`, each with these further arguments, which end with a
// null. Returns the bots' report, for the caller to json_decref(), or null after bench_fail().
// The report also has the processor time of the bots' whole process, as `bots_cpu_s`.
json_t *served_run(Bench *bench, const char *const *server_arguments,
                   const char *const *bots_arguments);

// Bots that wander. The ramp is the warm-up, which the figures leave out.
typedef struct Wandering {
    const char *scene;
    uint32_t bots, ramp_s, measured_s;
    uint32_t threads;     // of the server; 0 leaves it to choose
    const char *programs; // the folder of another release's server and bots; or null
} Wandering;

// As served_run(). The report also has the server's peak memory as `server_mb`, its processor time
// as `server_cpu_ms` a tick, the mean of each of its phases as `NAME_ms`, and its
// `late_ticks` from start to end.
json_t *served_wander(Bench *bench, Wandering wandering);

// Bots that open rooms, as visitors would, and share themselves among those.
typedef struct Meadows {
    uint32_t rooms, bots;
    uint32_t ramp_s, warm_up_s, measured_s; // the ramp is part of the warm-up
    const char *behaviour;
    bool is_over_websocket;
} Meadows;

// As served_run(), with `server_mb` and `server_cpu_ms`.
json_t *served_meadows(Bench *bench, Meadows meadows);

// NaN if the report does not have it.
double served_value(const json_t *report, const char *name);
// Passes a figure of the report on to the table, under the same name.
void served_figure(Bench *bench, const json_t *report, const char *name, Goal goal,
                   const char *meaning);
// The same for a count that must be zero: anything else is a failure on any machine.
void served_fault(Bench *bench, const json_t *report, const char *name, const char *meaning);
