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

enum {
    // An allocation may add to a counter, to reserve what it is about to use. If that never comes,
    // the true count is set again after so many reports.
    RESERVATION_REPORTS = 5,
};

typedef struct Tally {
    uint32_t count, capacity;
} Tally;

typedef struct Counter {
    const char *name; // null if it is not reported
    Tally tally, reported;
    bool is_reported, has_warned;
    uint32_t reports_astray; // in a row, in which Agones had another count
} Counter;

struct Agones {
    const Lobby *lobby;
    const Gateway *gateway;
    const Log *log;
    ClosingTime closing_time;
    bool is_draining;
    ARRAY(Code) last_rounds; // the rooms that are still in the round that the signal found them in
    double report_at_s;
    atomic_bool is_allocated;

    // The job's, while it runs.
    BackgroundJob job;
    Sidecar sidecar;
    Counter seats, rooms;
    bool is_in_use;
    bool is_ready, has_warned_of_silence;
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

// The sidecar writes its 64-bit numbers as texts.
static void compare_count(Counter *counter, const json_t *status)
{
    if (!counter->name) {
        return;
    }
    const json_t *theirs = json_object_get(json_object_get(status, "counters"), counter->name);
    const char *count = json_string_value(json_object_get(theirs, "count"));
    bool is_astray = count && strtoull(count, NULL, 10) != counter->reported.count;
    counter->reports_astray = is_astray ? counter->reports_astray + 1 : 0;
}

static void report_counter(Agones *agones, Counter *counter)
{
    Tally tally = counter->tally;
    if (!counter->name ||
        (counter->is_reported && counter->reports_astray < RESERVATION_REPORTS &&
         tally.count == counter->reported.count && tally.capacity == counter->reported.capacity)) {
        return;
    }
    char call[64], body[64];
    snprintf(call, sizeof call, "PATCH /v1beta1/counters/%s", counter->name);
    snprintf(body, sizeof body, "{\"count\":\"%u\",\"capacity\":\"%u\"}", tally.count,
             tally.capacity);
    if (sidecar_call(&agones->sidecar, call, body)) {
        counter->reported = tally;
        counter->is_reported = true;
        counter->reports_astray = 0;
    } else if (!counter->has_warned) {
        counter->has_warned = true;
        log_warning(agones->log,
                    "Agones did not take a count; does the Fleet have a counter named %s?",
                    counter->name);
    }
}

// Agones deletes a Ready server whenever it likes, so one that people have found by themselves
// must count as allocated too.
static void follow_state(Agones *agones)
{
    const char *body = sidecar_call(&agones->sidecar, "GET /gameserver", "");
    json_t *server = body ? json_loads(body, 0, NULL) : NULL;
    const json_t *status = json_object_get(server, "status");
    const char *state = json_string_value(json_object_get(status, "state"));
    if (state) {
        agones->is_allocated = strcmp(state, "Allocated") == 0;
        compare_count(&agones->seats, status);
        compare_count(&agones->rooms, status);
    }
    if (state && strcmp(state, "Ready") == 0 && agones->is_in_use) {
        sidecar_call(&agones->sidecar, "POST /allocate", "{}");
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
    report_counter(agones, &agones->seats);
    report_counter(agones, &agones->rooms);
    follow_state(agones);
}

Agones *agones_create(const Lobby *lobby, const Gateway *gateway, const Log *log)
{
    Agones *agones = MEMORY_NEW(Agones);
    agones->lobby = lobby;
    agones->gateway = gateway;
    agones->log = agones->closing_time.log = log;
    agones->sidecar = sidecar_find();
    agones->seats.name = "players";
    agones->rooms.name = lobby_options(lobby)->max_rooms > 1 ? "rooms" : NULL;
    return agones;
}

void agones_destroy(Agones *agones)
{
    if (agones) {
        background_job_wait(&agones->job);
        sidecar_call(&agones->sidecar, "POST /shutdown", "{}");
        sidecar_free(&agones->sidecar);
        ARRAY_FREE(&agones->last_rounds);
        free(agones);
    }
}

static bool has_players(const HostedRoom *hosted)
{
    return gateway_room_status(hosted->gate).players + hosted->summary.awaited > 0;
}

static bool is_in_round(const HostedRoom *hosted)
{
    return hosted && hosted->summary.is_in_round && has_players(hosted);
}

// Among many rooms some round is always on, so only those count that were as the draining began.
static void follow_last_rounds(Agones *agones)
{
    for (uint32_t i = 0; !agones->is_draining && i < lobby_count(agones->lobby); i++) {
        ARRAY_PUSH(&agones->last_rounds, lobby_room(agones->lobby, i)->code);
    }
    agones->is_draining = true;
    for (uint32_t i = agones->last_rounds.count; i-- > 0;) {
        if (!is_in_round(lobby_find(agones->lobby, agones->last_rounds.items[i].text))) {
            ARRAY_SWAP_REMOVE(&agones->last_rounds, i);
        }
    }
}

// A server that is draining has no space, so that nobody more is sent to it.
static Tally tally(const Agones *agones, uint32_t count, uint32_t capacity)
{
    count = count < capacity ? count : capacity;
    return (Tally){count, agones->is_draining ? count : capacity};
}

bool agones_update(Agones *agones, int signal)
{
    const Lobby *lobby = agones->lobby;
    double now_s = clock_now_seconds();
    if (signal != 0) {
        follow_last_rounds(agones);
    }
    // An empty room waits for its players, and closes by itself if they do not come.
    Attendance attendance = {.is_allocated = agones->is_allocated,
                             .is_in_use =
                                 lobby_count(lobby) > 1 || has_players(lobby_room(lobby, 0)),
                             .is_in_round = agones->last_rounds.count > 0,
                             .signal = signal};
    if (now_s >= agones->report_at_s && !background_job_is_running(&agones->job)) {
        background_job_wait(&agones->job);
        agones->report_at_s = now_s + REPORT_SECONDS;
        agones->is_in_use = attendance.is_in_use;
        agones->seats.tally = tally(agones, gateway_seats_taken(agones->gateway),
                                    gateway_rules(agones->gateway)->max_players);
        agones->rooms.tally = tally(agones, lobby_count(lobby), lobby_options(lobby)->max_rooms);
        background_job_start(&agones->job, report, agones);
    }
    return closing_time_has_come(&agones->closing_time, attendance, now_s);
}
