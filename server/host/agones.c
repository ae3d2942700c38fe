// Once a second an errand makes a few plain HTTP calls to the sidecar, which may be slow or not
// there yet, so the tick never waits for it. Whatever fails is tried again the next time.

#include "host/agones.h"

#include <jansson.h>
#include <netinet/in.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/memory.h"
#include "storage/errand.h"

enum {
    DEFAULT_PORT = 9358,
    PATIENCE_SECONDS = 1,
    MOST_REPLY_BYTES = 1 << 20,
};

static const double REPORT_SECONDS = 1;
// A default round and a little more. The Fleet's grace period has to be longer still.
static const double LONGEST_DRAIN_SECONDS = 310;

struct Agones {
    const Log *log;
    uint16_t port;
    uint32_t capacity;
    double empty_seconds;
    double report_at, empty_since, drain_until; // the last is 0 before SIGTERM
    atomic_bool is_allocated;

    // The errand's, while it runs.
    Errand errand;
    uint32_t players;
    int64_t reported_players; // -1 for none
    bool is_ready, has_warned_of_silence, has_warned_of_counter;
    Bytes reply; // terminated
};

static bool read_reply(int socket, Bytes *reply)
{
    char piece[4096];
    ssize_t size = 0;
    reply->count = 0;
    while (reply->count < MOST_REPLY_BYTES && (size = recv(socket, piece, sizeof piece, 0)) > 0) {
        bytes_append(reply, piece, (size_t)size);
    }
    bytes_append(reply, "", 1);
    return size == 0;
}

// The body of a reply that says 200, or null. HTTP/1.0 gets it in one piece, ended by a close.
static const char *call(Agones *agones, const char *method_and_path, const char *body)
{
    char request[512];
    int size = snprintf(request, sizeof request,
                        "%s HTTP/1.0\r\nHost: localhost:%u\r\nContent-Type: application/json\r\n"
                        "Content-Length: %zu\r\n\r\n%s",
                        method_and_path, agones->port, strlen(body), body);
    int link = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (link < 0) {
        return NULL;
    }
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    struct sockaddr_in sidecar = {.sin_family = AF_INET,
                                  .sin_port = htons(agones->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    bool answered = connect(link, (struct sockaddr *)&sidecar, sizeof sidecar) == 0 &&
                    send(link, request, (size_t)size, MSG_NOSIGNAL) == size &&
                    read_reply(link, &agones->reply);
    close(link);
    const char *status = answered ? strchr((const char *)agones->reply.items, ' ') : NULL;
    return status && strncmp(status, " 200", 4) == 0 ? strstr(status, "\r\n\r\n") : NULL;
}

static bool report_ready(Agones *agones)
{
    agones->is_ready = call(agones, "POST /ready", "{}") != NULL;
    if (agones->is_ready) {
        log_event(agones->log, LOG_INFO, "agones_ready", NULL,
                  "Agones knows that the server is ready");
    } else if (!agones->has_warned_of_silence) {
        agones->has_warned_of_silence = true;
        log_event(agones->log, LOG_WARNING, "agones_waiting", NULL,
                  "no Agones sidecar answers on port %u yet; it is tried every second",
                  agones->port);
    }
    return agones->is_ready;
}

static void report_players(Agones *agones)
{
    char body[64];
    snprintf(body, sizeof body, "{\"count\":\"%u\",\"capacity\":\"%u\"}", agones->players,
             agones->capacity);
    if (call(agones, "PATCH /v1beta1/counters/players", body)) {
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
    const char *body = call(agones, "GET /gameserver", "");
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
    if ((!agones->is_ready && !report_ready(agones)) || !call(agones, "POST /health", "{}")) {
        return;
    }
    if (agones->reported_players != agones->players) {
        report_players(agones);
    }
    ask_state(agones);
}

Agones *agones_create(uint32_t capacity, double empty_seconds, const Log *log)
{
    const char *port_text = getenv("AGONES_SDK_HTTP_PORT");
    unsigned long port = port_text ? strtoul(port_text, NULL, 10) : 0;
    Agones *agones = MEMORY_NEW(Agones);
    agones->log = log;
    agones->port = port > 0 && port <= UINT16_MAX ? (uint16_t)port : DEFAULT_PORT;
    agones->capacity = capacity;
    agones->empty_seconds = empty_seconds;
    agones->reported_players = -1;
    return agones;
}

void agones_destroy(Agones *agones)
{
    if (agones) {
        errand_wait(&agones->errand);
        call(agones, "POST /shutdown", "{}");
        ARRAY_FREE(&agones->reply);
        free(agones);
    }
}

// Kubernetes sends SIGTERM when it wants the machine back, and then waits out a grace period.
static bool has_drained(Agones *agones, const View *view, uint32_t players, double now)
{
    if (players == 0 || view->standing.phase != ROUND_PLAYING) {
        return true;
    }
    if (agones->drain_until == 0) {
        agones->drain_until = now + LONGEST_DRAIN_SECONDS;
        log_event(agones->log, LOG_INFO, "draining", NULL, "Stopping once this round is over");
    }
    return now > agones->drain_until;
}

bool agones_update(Agones *agones, const View *view, uint32_t players, int signal)
{
    double now = clock_now_seconds();
    bool is_idle = players == 0 && agones->is_allocated;
    if (!is_idle) {
        agones->empty_since = now;
    } else if (now - agones->empty_since >= agones->empty_seconds) {
        log_event(agones->log, LOG_INFO, "empty", NULL,
                  "Stopping, since the server has stood empty");
        return true;
    }
    if (now >= agones->report_at && !errand_is_running(&agones->errand)) {
        errand_wait(&agones->errand);
        agones->report_at = now + REPORT_SECONDS;
        agones->players = players;
        errand_start(&agones->errand, report, agones);
    }
    return signal == SIGTERM ? has_drained(agones, view, players, now) : signal != 0;
}
