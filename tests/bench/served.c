// The programs write to temporary files, so that neither can block on a pipe that nobody reads.

#include "bench/served.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/array.h"

enum {
    START_PATIENCE_MS = 60000,
    NAP_MS = 50,
};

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
    int problem = posix_spawn(&child, command.items[0], &actions, NULL, command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    ARRAY_FREE(&command);
    return problem ? 0 : child;
}

// 0 if the server does not say that it is listening.
static int await_port(FILE *log)
{
    int port = 0;
    for (int waited_ms = 0; port == 0 && waited_ms < START_PATIENCE_MS; waited_ms += NAP_MS) {
        poll(NULL, 0, NAP_MS);
        char text[8192] = {0};
        const char *line = pread(fileno(log), text, sizeof text - 1, 0) > 0
                               ? strstr(text, "{\"event\":\"listening\"")
                               : NULL;
        json_t *event = line ? json_loads(line, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
        port = (int)json_integer_value(json_object_get(event, "port"));
        json_decref(event);
    }
    return port;
}

static json_t *send_bots(int port, const char *const *arguments)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", port);
    const char *const words[] = {BENCH_PROGRAMS "/drover-bots", address, "--json", NULL};
    FILE *output = tmpfile();
    if (!output) {
        return NULL;
    }
    pid_t bots = start(words, arguments, STDOUT_FILENO, output);
    bool has_run = bots && waitpid(bots, NULL, 0) == bots && fseek(output, 0, SEEK_SET) == 0;
    json_t *report = has_run ? json_loadf(output, 0, NULL) : NULL;
    fclose(output);
    return report;
}

json_t *served_run(Bench *bench, const char *const *server_arguments,
                   const char *const *bots_arguments)
{
    static const char SERVER[] = BENCH_PROGRAMS "/drover";
    const char *const words[] = {SERVER, "serve", "--port", "0", "--log", "json", NULL};
    FILE *log = tmpfile();
    pid_t server = log ? start(words, server_arguments, STDERR_FILENO, log) : 0;
    int port = server ? await_port(log) : 0;
    json_t *report = port ? send_bots(port, bots_arguments) : NULL;
    if (server) {
        kill(server, SIGTERM);
        waitpid(server, NULL, 0);
    }
    if (log) {
        fclose(log);
    }
    if (!report) {
        bench_fail(bench, "%s", port ? "the bots gave no report" : "the server did not start");
    }
    return report;
}

static double figure_of(const json_t *report, const char *name)
{
    const json_t *value = json_object_get(report, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

void served_figure(Bench *bench, const json_t *report, const char *name, Goal goal,
                   const char *meaning)
{
    if (isnan(figure_of(report, name))) {
        bench_fail(bench, "%s was not measured", name);
    } else {
        bench_figure(bench, name, figure_of(report, name), goal, meaning);
    }
}

void served_fault(Bench *bench, const json_t *report, const char *name, const char *meaning)
{
    served_figure(bench, report, name, NO_GOAL, meaning);
    if (figure_of(report, name) > 0) {
        bench_fail(bench, "%s should be 0", name);
    }
}
