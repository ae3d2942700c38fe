// A server at its limit of connections. They are real sessions over ENet, but each speaks only
// every 2 s and none encrypts: so many bots would need several machines. The last must get in,
// nobody may be lost, and one more must be told that the server is full.

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "bench/served.h"
#include "net/hub.h"
#include "os/clock.h"
#include "session/session.h"

enum {
    VISITORS = LIMIT_SERVER_CONNECTIONS,
    IN_A_ROOM = 100,
    ON_A_HUB = 50,
    HUBS = VISITORS / ON_A_HUB + 1,
    JOINING_AT_ONCE = 800,
    HELD_S = 12, // longer than either end waits for a silent other
    PATIENCE_S = 600,
};

static const double SPEAKS_EVERY_S = 2;
static const char SCENE[] =
    "world: {size: [900000, 900000]}\nkinds: {herder: {net: {cull_distance: 100}}}\n"
    "actors: [{at: [450000, 450000], player_start: {spread: 400000}}]\n";

typedef struct Visitor {
    Hub *hub;
    Link link;
    const char *room; // null to open one
    Session *session; // once its link is open
    double speaks_s;
    bool is_lost;
    uint32_t refusal; // if the server gave one
} Visitor;

typedef struct Crowd {
    struct sockaddr_in address;
    Hub *hubs[HUBS];
    Visitor visitors[VISITORS + 1];
    uint32_t begun, joined, lost;
    uint32_t refusal; // of one who is lost
} Crowd;

static void send_message(void *context, Channel channel, const uint8_t *data, size_t size)
{
    Visitor *visitor = context;
    if (visitor->link.handle) {
        visitor->hub->type->send(visitor->hub, &visitor->link, channel, data, size);
    }
}

static void on_opened(void *owner, double now_s)
{
    Visitor *visitor = owner;
    SessionOptions options = {.context = visitor,
                              .send = send_message,
                              .room = visitor->room,
                              .opens_room = !visitor->room};
    visitor->session = session_create(&options, now_s);
}

static void on_received(void *owner, const uint8_t *data, size_t size, double now_s)
{
    session_receive(((Visitor *)owner)->session, data, size, now_s);
}

static void on_closed(void *owner, uint32_t code)
{
    Visitor *visitor = owner;
    visitor->is_lost = true;
    visitor->refusal = code;
}

static void prefetch(void *const *owners, uint32_t count)
{
    (void)owners, (void)count;
}

static void set_out(Crowd *crowd, uint32_t index, const char *room)
{
    Visitor *visitor = &crowd->visitors[index];
    *visitor = (Visitor){.hub = crowd->hubs[index / ON_A_HUB], .room = room};
    visitor->link = (Link){on_opened, on_received, on_closed, prefetch, .owner = visitor};
    visitor->hub->type->open(visitor->hub, &visitor->link, "server", &crowd->address);
    crowd->begun++;
}

// Null until the first of its visitors has opened it.
static const char *code_of_room(const Crowd *crowd, uint32_t room)
{
    const Session *opener = crowd->visitors[room].session;
    return opener && session_room(opener)->code[0] ? session_room(opener)->code : NULL;
}

// The first open a room each, and the rest are dealt among those.
static void send_more(Crowd *crowd)
{
    const uint32_t rooms = VISITORS / IN_A_ROOM;
    uint32_t at_once = crowd->begun < rooms ? 30 : JOINING_AT_ONCE;
    while (crowd->begun < VISITORS && crowd->begun - crowd->joined < at_once) {
        const char *room = code_of_room(crowd, crowd->begun % rooms);
        if (crowd->begun >= rooms && !room) {
            return;
        }
        set_out(crowd, crowd->begun, room);
    }
}

static void make_round(Crowd *crowd)
{
    crowd->joined = crowd->lost = 0;
    for (uint32_t first = 0; first < crowd->begun; first += ON_A_HUB) {
        Hub *hub = crowd->hubs[first / ON_A_HUB];
        double now_s = clock_now_seconds();
        hub->type->receive(hub, now_s);
        for (uint32_t i = first; i < first + ON_A_HUB && i < crowd->begun; i++) {
            Visitor *visitor = &crowd->visitors[i];
            if (visitor->session && now_s >= visitor->speaks_s) {
                visitor->speaks_s = now_s + SPEAKS_EVERY_S;
                session_update(visitor->session, now_s);
            }
            if (visitor->is_lost && i < VISITORS) {
                crowd->lost++;
                crowd->refusal = visitor->refusal;
            }
            crowd->joined += visitor->session && session_herder(visitor->session);
        }
        hub->type->flush(hub);
    }
    poll(NULL, 0, 10);
}

static bool fill(Bench *bench, Crowd *crowd)
{
    double began_s = clock_now_seconds();
    while (crowd->joined < VISITORS && !crowd->lost && clock_now_seconds() < began_s + PATIENCE_S) {
        send_more(crowd);
        make_round(crowd);
    }
    bench_figure(bench, "connected", crowd->joined, AT_LEAST(VISITORS), "each with its herder");
    bench_figure(bench, "filled_s", clock_now_seconds() - began_s, NO_GOAL,
                 "until the last was in");
    return crowd->joined == VISITORS;
}

static bool hold(Bench *bench, Crowd *crowd, const Served *served)
{
    const SessionStatus *first = session_status(crowd->visitors[0].session);
    double before_ms = served_cpu_ms(served), until_s = clock_now_seconds() + HELD_S;
    uint64_t before_frames = first->frames_applied + first->frames_missed;
    set_out(crowd, VISITORS, code_of_room(crowd, 0));
    while (clock_now_seconds() < until_s) {
        make_round(crowd);
    }
    double ticks = (double)(first->frames_applied + first->frames_missed - before_frames);
    bench_figure(bench, "ticks_per_s", ticks / HELD_S, NO_GOAL, "as a client saw them, of 30");
    bench_figure(bench, "connection_cpu_us",
                 1000 * (served_cpu_ms(served) - before_ms) / ticks / VISITORS, NO_GOAL,
                 "the server's processor time for each, in a tick");
    bench_figure(bench, "connection_kb", 1000 * served_peak_mb(served) / VISITORS, NO_GOAL,
                 "all of the server's memory, for each");
    const Session *surplus = crowd->visitors[VISITORS].session;
    return crowd->lost == 0 && surplus && session_status(surplus)->refusal == REFUSAL_FULL;
}

static void disperse(Crowd *crowd)
{
    for (Visitor *visitor = crowd->visitors; visitor < crowd->visitors + crowd->begun; visitor++) {
        if (visitor->link.handle) {
            visitor->hub->type->close(visitor->hub, &visitor->link, false);
        }
        if (visitor->session) {
            session_destroy(visitor->session);
        }
    }
    for (int i = 0; i < HUBS && crowd->hubs[i]; i++) {
        crowd->hubs[i]->type->destroy(crowd->hubs[i]);
    }
    free(crowd);
}

static void visit(Bench *bench, const Served *served)
{
    Crowd *crowd = MEMORY_NEW(Crowd);
    crowd->address =
        (struct sockaddr_in){AF_INET, htons(served->port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    Error error;
    bool has_hubs = true;
    for (int i = 0; has_hubs && i < HUBS; i++) {
        has_hubs = (crowd->hubs[i] = hub_create_enet(ON_A_HUB, &error)) != NULL;
    }
    if (!has_hubs) {
        bench_fail(bench, "%s", error.message);
    } else if (!fill(bench, crowd) || !hold(bench, crowd, served)) {
        bench_fail(bench, "%u got in and %u were lost (refusal %u), or one more was not refused",
                   crowd->joined, crowd->lost, crowd->refusal);
    }
    disperse(crowd);
}

static void run(Bench *bench)
{
    char path[] = "/tmp/drover-connections-XXXXXX.yaml";
    int file = mkstemps(path, sizeof ".yaml" - 1);
    if (file < 0) {
        bench_fail(bench, "cannot make %s", path);
        return;
    }
    dprintf(file, "%s", SCENE);
    close(file);
    char seats[32];
    snprintf(seats, sizeof seats, "--max-players=%d", VISITORS);
    Served served;
    if (served_start(bench, &served,
                     (const char *const[]){path, seats, "--max-rooms=1000", NULL})) {
        visit(bench, &served);
    }
    served_stop(&served);
    unlink(path);
}

const Benchmark connections_benchmark = {"20,000 connections to one server", run};
