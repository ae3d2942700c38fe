// For benchmarks of the real programs: a server on a free port, and bots sent against it.

#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#include "bench/bench.h"

typedef struct Served {
    pid_t process;
    FILE *log;
    uint16_t port, web_port, admin_port;
} Served;

// The three steps of served_run(), for a benchmark that has more to do. Stop it even if it failed
// to start.
bool served_start(Bench *bench, Served *served, const char *const *arguments);
json_t *served_send_bots(Bench *bench, const Served *served, const char *const *arguments,
                         uint32_t warm_up_s);
void served_stop(Served *served);

// The server's processor time so far, and its peak memory.
double served_cpu_ms(const Served *served);
double served_peak_mb(const Served *served);

// Runs `drover serve` and `drover-bots --json`, each with these further arguments, which end with a
// null. Returns the bots' report, for the caller to json_decref(), or null after bench_fail().
json_t *served_run(Bench *bench, const char *const *server_arguments,
                   const char *const *bots_arguments);

// Bots that wander. The ramp is the warm-up, which the figures leave out.
typedef struct Wandering {
    const char *scene;
    uint32_t bots, ramp_s, measured_s;
    uint32_t threads; // of the server; 0 leaves it to choose
} Wandering;

// As served_run(). The report also has the server's peak memory as `server_mb`, its processor time
// as `server_cpu_ms` a tick, the mean of each of its phases as `NAME_ms`, and its
// `late_ticks` from start to end.
json_t *served_wander(Bench *bench, Wandering wandering);

// NaN if the report does not have it.
double served_value(const json_t *report, const char *name);
// Passes a figure of the report on to the table, under the same name.
void served_figure(Bench *bench, const json_t *report, const char *name, Goal goal,
                   const char *meaning);
// The same for a count that must be zero: anything else is a failure on any machine.
void served_fault(Bench *bench, const json_t *report, const char *name, const char *meaning);
