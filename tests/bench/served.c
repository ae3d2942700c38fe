// The programs write to temporary files, so that neither can block on a pipe that nobody reads.

#include "bench/served.h"

#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/array.h"
#include "os/clock.h"
#include "os/peak_memory.h"

enum {
    START_PATIENCE_MS = 60000,
    NAP_MS = 50,
};

static const char *const NO_WORDS[] = {NULL};

// Runs both lists of words as one command, with a stream sent to the file. Returns 0 on failure.
static pid_t start(const char *const *words, const char *const *more, int stream, FILE *file)
{
    ARRAY(char *) command = {0};
    for (; *words; words++) {
        ARRAY_PUSH(&command, (char *)*words);
    }
    for (; *more; more++) {
        ARRAY_PUSH(&command, (char *)*more);
    }
    ARRAY_PUSH(&command, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(file), stream);
    pid_t child;
    int problem = posix_spawnp(&child, command.items[0], &actions, NULL, command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    ARRAY_FREE(&command);
    return problem ? 0 : child;
}

// Null if the server does not say that it is listening.
static json_t *await_listening(FILE *log)
{
    json_t *event = NULL;
    for (int waited_ms = 0; !event && waited_ms < START_PATIENCE_MS; waited_ms += NAP_MS) {
        poll(NULL, 0, NAP_MS);
        char text[8192] = {0};
        const char *line = pread(fileno(log), text, sizeof text - 1, 0) > 0
                               ? strstr(text, "{\"event\":\"listening\"")
                               : NULL;
        event = line ? json_loads(line, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    }
    return event;
}

static bool start_server(Bench *bench, Served *served, const char *const *words,
                         const char *const *arguments)
{
    *served = (Served){.log = tmpfile()};
    served->process = served->log ? start(words, arguments, STDERR_FILENO, served->log) : 0;
    json_t *event = served->process ? await_listening(served->log) : NULL;
    served->port = (uint16_t)json_integer_value(json_object_get(event, "port"));
    served->web_port = (uint16_t)json_integer_value(json_object_get(event, "web_port"));
    served->admin_port = (uint16_t)json_integer_value(json_object_get(event, "admin_port"));
    json_decref(event);
    if (served->port == 0) {
        bench_fail(bench, "the server did not start");
    }
    return served->port != 0;
}

static bool start_drover(Bench *bench, Served *served, const char *programs,
                         const char *const *arguments)
{
    char server[PATH_MAX];
    snprintf(server, sizeof server, "%s/drover", programs);
    const char *const words[] = {server, "serve", "--port", "0", "--log", "json", NULL};
    bool has_started = start_server(bench, served, words, arguments);
    served->programs = programs;
    return has_started;
}

bool served_start(Bench *bench, Served *served, const char *const *arguments)
{
    return start_drover(bench, served, BENCH_PROGRAMS, arguments);
}

bool served_start_program(Bench *bench, Served *served, const char *const *command)
{
    return start_server(bench, served, command, NO_WORDS);
}

bool served_await_program(const char *const *command, FILE *output)
{
    pid_t child = start(command, NO_WORDS, STDOUT_FILENO, output);
    return child && waitpid(child, NULL, 0) == child && fseek(output, 0, SEEK_SET) == 0;
}

static void end_process(Served *served)
{
    if (served->process) {
        kill(served->process, SIGTERM);
        waitpid(served->process, NULL, 0);
        served->process = 0;
    }
}

void served_stop(Served *served)
{
    end_process(served);
    if (served->log) {
        fclose(served->log);
    }
}

double served_cpu_ms(const Served *served)
{
    clockid_t clock;
    return clock_getcpuclockid(served->process, &clock) == 0 ? ms_from_ns(clock_read_ns(clock))
                                                             : NAN;
}

double served_peak_mb(const Served *served)
{
    return peak_memory_kb(served->process) * 1024 / 1e6;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static json_t *send_clients(Bench *bench, const Served *served, const char *const *words,
                            const char *const *arguments, uint32_t warm_up_s)
{
    FILE *output = tmpfile();
    if (!output) {
        bench_fail(bench, "there is no room for the bots' report");
        return NULL;
    }
    pid_t bots = start(words, arguments, STDOUT_FILENO, output);
    sleep(warm_up_s);
    double began_s = clock_now_seconds(), cpu_before_ms = served_cpu_ms(served);
    struct rusage usage = {0};
    bool has_run = bots && wait4(bots, NULL, 0, &usage) == bots && fseek(output, 0, SEEK_SET) == 0;
    double ticks = (clock_now_seconds() - began_s) * TICKS_PER_SECOND;
    json_t *report = has_run ? json_loadf(output, 0, NULL) : NULL;
    json_object_set_new(report, "server_cpu_ms",
                        json_real((served_cpu_ms(served) - cpu_before_ms) / ticks));
    json_object_set_new(report, "bots_cpu_s",
                        json_real(seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)));
    json_object_set_new(report, "server_mb", json_real(served_peak_mb(served)));
    fclose(output);
    if (!report) {
        bench_fail(bench, "the bots gave no report");
    }
    return report;
}

json_t *served_send_bots(Bench *bench, const Served *served, const char *const *arguments,
                         uint32_t warm_up_s)
{
    char bots[PATH_MAX], address[32];
    snprintf(bots, sizeof bots, "%s/drover-bots", served->programs);
    snprintf(address, sizeof address, "127.0.0.1:%d", served->port);
    const char *const words[] = {bots, address, "--json", NULL};
    return send_clients(bench, served, words, arguments, warm_up_s);
}

json_t *served_send_program(Bench *bench, const Served *served, const char *const *command,
                            uint32_t warm_up_s)
{
    return send_clients(bench, served, command, NO_WORDS, warm_up_s);
}

static void add_to_mean(json_t *report, const char *phase, double ms, int count)
{
    char name[64];
    snprintf(name, sizeof name, "%s_ms", phase);
    double mean = json_number_value(json_object_get(report, name));
    json_object_set_new(report, name, json_real(mean + (ms - mean) / count));
}

// From the status lines that speak only of a time when all the bots were there.
static void add_phases(json_t *report, FILE *log)
{
    rewind(log);
    char line[4096];
    int count = -1;
    while (fgets(line, sizeof line, log)) {
        json_t *event = json_loads(line, 0, NULL);
        json_t *phases = json_object_get(event, "phase_ms");
        if (phases &&
            json_equal(json_object_get(event, "players"), json_object_get(report, "connected")) &&
            ++count > 0) {
            add_to_mean(report, "tick", served_value(event, "tick_ms"), count);
            add_to_mean(report, "serial", served_value(event, "serial_ms"), count);
            add_to_mean(report, "cpu", served_value(event, "cpu_ms"), count);
            for (void *at = json_object_iter(phases); at; at = json_object_iter_next(phases, at)) {
                add_to_mean(report, json_object_iter_key(at),
                            json_number_value(json_object_iter_value(at)), count);
            }
        }
        if (json_object_get(event, "late_ticks")) {
            json_object_set(report, "late_ticks", json_object_get(event, "late_ticks"));
        }
        json_decref(event);
    }
}

static json_t *run(Bench *bench, const char *programs, const char *const *server_arguments,
                   const char *const *bots_arguments, uint32_t warm_up_s)
{
    Served served;
    json_t *report = start_drover(bench, &served, programs, server_arguments)
                         ? served_send_bots(bench, &served, bots_arguments, warm_up_s)
                         : NULL;
    end_process(&served);
    if (report) {
        add_phases(report, served.log);
    }
    served_stop(&served);
    return report;
}

json_t *served_run(Bench *bench, const char *const *server_arguments,
                   const char *const *bots_arguments)
{
    return run(bench, BENCH_PROGRAMS, server_arguments, bots_arguments, 0);
}

json_t *served_wander(Bench *bench, Wandering wandering)
{
    Arena arena = {0};
    const char *count = arena_format(&arena, "%u", wandering.bots);
    const char *threads = arena_format(&arena, "--threads=%u", wandering.threads);
    const char *ramp = arena_format(&arena, "--ramp=%u", wandering.ramp_s);
    const char *duration =
        arena_format(&arena, "--duration=%u", wandering.ramp_s + wandering.measured_s);
    const char *const server[] = {wandering.scene, "--max-players", count,
                                  wandering.threads ? threads : NULL, NULL};
    const char *const bots[] = {"--bots", count, "--behaviour=wander", ramp, duration, NULL};
    const char *programs = wandering.programs ? wandering.programs : BENCH_PROGRAMS;
    json_t *report = run(bench, programs, server, bots, wandering.ramp_s);
    arena_free(&arena);
    return report;
}

json_t *served_meadows(Bench *bench, Meadows meadows)
{
    Arena arena = {0};
    const char *const server[] = {"meadow",
                                  arena_format(&arena, "--max-rooms=%u", meadows.rooms + 1),
                                  arena_format(&arena, "--max-players=%u", meadows.bots), NULL};
    const char *const bots[] = {
        arena_format(&arena, "--rooms=%u", meadows.rooms),
        arena_format(&arena, "--bots=%u", meadows.bots),
        arena_format(&arena, "--ramp=%u", meadows.ramp_s),
        arena_format(&arena, "--duration=%u", meadows.warm_up_s + meadows.measured_s),
        arena_format(&arena, "--behaviour=%s", meadows.behaviour),
        meadows.is_over_websocket ? "--transport=ws" : NULL,
        NULL};
    Served served;
    json_t *report = NULL;
    if (served_start(bench, &served, server)) {
        served.port = meadows.is_over_websocket ? served.web_port : served.port;
        report = served_send_bots(bench, &served, bots, meadows.warm_up_s);
    }
    served_stop(&served);
    arena_free(&arena);
    return report;
}

double served_value(const json_t *report, const char *name)
{
    const json_t *value = json_object_get(report, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

void served_figure(Bench *bench, const json_t *report, const char *name, Goal goal,
                   const char *meaning)
{
    if (isnan(served_value(report, name))) {
        bench_fail(bench, "%s was not measured", name);
    } else {
        bench_figure(bench, name, served_value(report, name), goal, meaning);
    }
}

void served_fault(Bench *bench, const json_t *report, const char *name, const char *meaning)
{
    served_figure(bench, report, name, NO_GOAL, meaning);
    if (served_value(report, name) > 0) {
        bench_fail(bench, "%s should be 0", name);
    }
}
