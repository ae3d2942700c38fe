// Once a second a background job makes a few plain HTTP calls to the sidecar, which may be slow or
// not there yet, so the tick never waits for it. Whatever fails is tried again the next time.

#include "ops/agones/agones.h"

#include <jansson.h>

#include "base/memory.h"
#include "ops/agones/closing_time.h"
#include "ops/agones/sidecar.h"
#include "os/background_job.h"
#include "os/clock.h"

static const double REPORT_SECONDS = 1;

struct Agones {
    const Log *log;
    uint32_t capacity;
    ClosingTime closing_time;
    double report_at_s;
    atomic_bool is_allocated;

    // The job's, while it runs.
    BackgroundJob job;
    Sidecar sidecar;
    uint32_t players;
    int64_t reported_players; // -1 for none
    bool is_ready, has_warned_of_silence, has_warned_of_counter;
};

static bool report_ready(Agones *agones)
{
    agones->is_ready = sidecar_call(&agones->sidecar, "POST /ready", "{}") != NULL;
    if (agones->is_ready) {
        log_info(agones->log, "Agones knows that the server is ready");
    } else if (!agones->has_warned_of_silence) {
        agones->has_warned_of_silence = true;
        log_warning(agones->log,
                    "no Agones sidecar answers on port %u yet; it is tried every second",
                    agones->sidecar.port);
    }
    return agones->is_ready;
}

static void report_players(Agones *agones)
{
    char body[64];
    snprintf(body, sizeof body, "{\"count\":\"%u\",\"capacity\":\"%u\"}", agones->players,
             agones->capacity);
    if (sidecar_call(&agones->sidecar, "PATCH /v1beta1/counters/players", body)) {
        agones->reported_players = agones->players;
    } else if (!agones->has_warned_of_counter) {
        agones->has_warned_of_counter = true;
        log_warning(agones->log,
                    "Agones did not take the player count; does the Fleet have a counter "
                    "named players?");
    }
}

static void ask_state(Agones *agones)
{
    const char *body = sidecar_call(&agones->sidecar, "GET /gameserver", "");
    json_t *server = body ? json_loads(body, 0, NULL) : NULL;
    const char *state =
        json_string_value(json_object_get(json_object_get(server, "status"), "state"));
    if (state) {
        agones->is_allocated = strcmp(state, "Allocated") == 0;
    }
    json_decref(server);
}

static void report(void *context)
{
    Agones *agones = context;
    if ((!agones->is_ready && !report_ready(agones)) ||
        !sidecar_call(&agones->sidecar, "POST /health", "{}")) {
        return;
    }
    if (agones->reported_players != agones->players) {
        report_players(agones);
    }
    ask_state(agones);
}

Agones *agones_create(uint32_t capacity, const Log *log)
{
    Agones *agones = MEMORY_NEW(Agones);
    agones->log = agones->closing_time.log = log;
    agones->sidecar = sidecar_find();
    agones->capacity = capacity;
    agones->reported_players = -1;
    return agones;
}

void agones_destroy(Agones *agones)
{
    if (agones) {
        background_job_wait(&agones->job);
        sidecar_call(&agones->sidecar, "POST /shutdown", "{}");
        sidecar_free(&agones->sidecar);
        free(agones);
    }
}

bool agones_update(Agones *agones, const View *view, uint32_t players, int signal)
{
    double now_s = clock_now_seconds();
    Attendance attendance = {agones->is_allocated, players, view->standing.phase == ROUND_PLAYING,
                             signal};
    if (now_s >= agones->report_at_s && !background_job_is_running(&agones->job)) {
        background_job_wait(&agones->job);
        agones->report_at_s = now_s + REPORT_SECONDS;
        agones->players = players;
        background_job_start(&agones->job, report, agones);
    }
    return closing_time_has_come(&agones->closing_time, attendance, now_s);
}
