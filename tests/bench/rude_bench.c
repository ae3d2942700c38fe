// What eight honest players on the meadow get while others behave badly.

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/rude_loads.h"
#include "os/clock.h"

enum {
    JOINING_MS = 500,
    LOAD_SECONDS = 4,
};

typedef struct Trial {
    const RudeLoad *load;
    Served served;
    double ticks_per_s;
} Trial;

// Not a number if the server does not say.
static double count_ticks(const Served *served)
{
    static const char NAME[] = "\ndrover_tick_seconds_count ";
    char reply[16384] = {0};
    int opened = rude_connect(served->admin_port, "GET /metrics HTTP/1.1\r\n\r\n");
    if (opened >= 0) {
        recv(opened, reply, sizeof reply - 1, MSG_WAITALL);
        close(opened);
    }
    const char *line = strstr(reply, NAME);
    return line ? strtod(line + strlen(NAME), NULL) : NAN;
}

static void *misbehave(void *context)
{
    Trial *trial = context;
    poll(NULL, 0, JOINING_MS);
    double first = count_ticks(&trial->served);
    double began_s = clock_now_seconds();
    trial->load->run(&trial->served, began_s + LOAD_SECONDS);
    double ticks = count_ticks(&trial->served) - first;
    trial->ticks_per_s = ticks / (clock_now_seconds() - began_s);
    return NULL;
}

static void report_trial(Bench *bench, const Trial *trial, const json_t *report)
{
    const json_t *input_ms = json_object_get(report, "input_p99_ms");
    if (isnan(trial->ticks_per_s) || !json_is_number(input_ms) ||
        json_array_size(json_object_get(report, "failures")) > 0) {
        bench_fail(bench, "%s: the server or its honest players were lost", trial->load->name);
        return;
    }
    char name[64];
    snprintf(name, sizeof name, "%s_ticks_per_s", trial->load->name);
    bench_figure(bench, name, trial->ticks_per_s, AT_LEAST(29.5), trial->load->meaning);
    snprintf(name, sizeof name, "%s_input_p99_ms", trial->load->name);
    bench_figure(bench, name, json_number_value(input_ms), AT_MOST(100),
                 "from an honest input to its frame");
}

static void run(Bench *bench)
{
    const char *const server[] = {"meadow", "--threads", "1", NULL};
    const char *const bots[] = {"--bots", "8", "--behaviour", "wander", "--duration", "4.5", NULL};
    for (const RudeLoad *load = RUDE_LOADS; load->name; load++) {
        Trial trial = {.load = load};
        pthread_t thread;
        if (served_start(bench, &trial.served, server) &&
            pthread_create(&thread, NULL, misbehave, &trial) == 0) {
            json_t *report = served_send_bots(bench, &trial.served, bots, 0);
            pthread_join(thread, NULL);
            if (report) {
                report_trial(bench, &trial, report);
            }
            json_decref(report);
        }
        served_stop(&trial.served);
    }
}

const Benchmark rude_benchmark = {"honest players beside floods, junk, silence and churn", run};
