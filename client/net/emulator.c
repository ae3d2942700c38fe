// The emulator works as a home router does: each client socket that it hears from gets a socket of
// its own toward the server, so that answers find their way back. Datagrams wait in a heap, by the
// time at which they are due.

#include "client_net/emulator.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/int_map.h"
#include "base/memory.h"
#include "net/udp.h"
#include "os/clock.h"

enum {
    LARGEST_DATAGRAM = 4096, // ENet's largest MTU
    MOST_HELD_BYTES = 256 << 20,
    MOST_ROUTES = 1024,
    READS_AT_ONCE = 256,
    LONGEST_WAIT_MS = 20, // so that a stop is noticed
};

static const uint32_t FRONT = UINT32_MAX;

typedef struct Route {
    struct sockaddr_in client;
    int socket; // connected to the server
} Route;

typedef struct Datagram {
    uint64_t due_ns;
    uint64_t number; // keeps the order of those that are due together
    uint32_t route, size;
    bool is_for_server;
    void *data;
} Datagram;

struct Emulator {
    Conditions conditions;
    struct sockaddr_in server;
    int front; // the socket that clients send to
    int epoll;
    ARRAY(Route) routes;
    IntMap route_by_client;
    ARRAY(Datagram) heap;
    size_t held_bytes;
    uint64_t next_number;
    Random random;

    pthread_t thread;
    atomic_bool is_stopping;
    _Atomic uint64_t datagrams, mishandled;
};

void conditions_flags(Conditions *conditions, Flag table[CONDITION_FLAGS])
{
    const Flag rows[CONDITION_FLAGS] = {
        {"loss", "PERCENT", "Lose this share of datagrams, each way.",
         .number = &conditions->loss_percent, .max = 100},
        {"duplicate", "PERCENT", "Deliver this share of datagrams twice, each way.",
         .number = &conditions->duplicate_percent, .max = 100},
        {"latency", "D", "Add this to the round trip, such as 150ms.",
         .seconds = &conditions->latency_s, .max = 5},
        {"jitter", "D", "Vary the round trip by up to this, which reorders datagrams.",
         .seconds = &conditions->jitter_s, .max = 5},
    };
    memcpy(table, rows, sizeof rows);
}

bool conditions_are_perfect(const Conditions *conditions)
{
    return conditions->loss_percent == 0 && conditions->duplicate_percent == 0 &&
           conditions->latency_s == 0 && conditions->jitter_s == 0;
}

double conditions_draw_delay_s(const Conditions *conditions, Random *random)
{
    return fmax(conditions->latency_s + conditions->jitter_s * random_between(random, -1, 1), 0) /
           2;
}

static bool goes_before(const Datagram *a, const Datagram *b)
{
    return a->due_ns != b->due_ns ? a->due_ns < b->due_ns : a->number < b->number;
}

static void hold(Emulator *emulator, Datagram datagram)
{
    ARRAY_PUSH(&emulator->heap, datagram);
    Datagram *heap = emulator->heap.items;
    uint32_t at = emulator->heap.count - 1;
    for (; at > 0 && goes_before(&datagram, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = datagram;
    emulator->held_bytes += datagram.size;
}

static Datagram take_first(Emulator *emulator)
{
    Datagram *heap = emulator->heap.items;
    uint32_t count = --emulator->heap.count, at = 0;
    Datagram first = heap[0], last = heap[count];
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && goes_before(&heap[child + 1], &heap[child]);
        if (!goes_before(&heap[child], &last)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    heap[count] = (Datagram){0};
    emulator->held_bytes -= first.size;
    return first;
}

static bool happens(Emulator *emulator, double percent)
{
    return random_unit(&emulator->random) * 100.0 < percent;
}

// Decides the fate of a datagram that has just come in.
static void admit(Emulator *emulator, uint32_t route, bool is_for_server, const void *data,
                  size_t size)
{
    const Conditions *conditions = &emulator->conditions;
    emulator->datagrams++;
    if (route == INT_MAP_ABSENT || emulator->held_bytes > MOST_HELD_BYTES) {
        emulator->mishandled++;
        return;
    }
    if (happens(emulator, conditions->loss_percent)) {
        return;
    }
    for (int copies = happens(emulator, conditions->duplicate_percent) ? 2 : 1; copies > 0;
         copies--) {
        double delay_s = conditions_draw_delay_s(conditions, &emulator->random);
        hold(emulator, (Datagram){
                           .due_ns = clock_now_ns() + (uint64_t)(delay_s * NS_PER_SECOND),
                           .number = emulator->next_number++,
                           .route = route,
                           .size = (uint32_t)size,
                           .is_for_server = is_for_server,
                           .data = memcpy(memory_resize(NULL, size + 1, 1), data, size),
                       });
    }
}

// Returns -1 on failure.
static int open_socket(Emulator *emulator, uint32_t route)
{
    int opened = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (opened < 0) {
        return -1;
    }
    udp_widen_buffer(opened);
    struct sockaddr_in loopback = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {0}};
    int problem = route == FRONT ? bind(opened, (struct sockaddr *)&loopback, sizeof loopback)
                                 : connect(opened, (struct sockaddr *)&emulator->server,
                                           sizeof emulator->server);
    struct epoll_event readable = {.events = EPOLLIN, .data.u32 = route};
    if (problem != 0 || epoll_ctl(emulator->epoll, EPOLL_CTL_ADD, opened, &readable) != 0) {
        close(opened);
        return -1;
    }
    return opened;
}

// INT_MAP_ABSENT if there is no room for another.
static uint32_t find_route(Emulator *emulator, struct sockaddr_in client)
{
    uint64_t key = (uint64_t)client.sin_addr.s_addr << 16 | client.sin_port;
    uint32_t route = int_map_get(&emulator->route_by_client, key);
    if (route == INT_MAP_ABSENT && emulator->routes.count < MOST_ROUTES) {
        int opened = open_socket(emulator, emulator->routes.count);
        if (opened >= 0) {
            route = emulator->routes.count;
            ARRAY_PUSH(&emulator->routes, (Route){client, opened});
            int_map_set(&emulator->route_by_client, key, route);
        }
    }
    return route;
}

static void read_socket(Emulator *emulator, uint32_t route)
{
    bool is_front = route == FRONT;
    int socket = is_front ? emulator->front : emulator->routes.items[route].socket;
    for (int read = 0; read < READS_AT_ONCE; read++) {
        uint8_t data[LARGEST_DATAGRAM];
        struct sockaddr_in sender = {0};
        socklen_t sender_size = sizeof sender;
        ssize_t size =
            recvfrom(socket, data, sizeof data, 0, (struct sockaddr *)&sender, &sender_size);
        if (size < 0) {
            return;
        }
        admit(emulator, is_front ? find_route(emulator, sender) : route, is_front, data,
              (size_t)size);
    }
}

// A send that fails is one more lost datagram, and an absent server makes many.
static void deliver(Emulator *emulator, Datagram datagram)
{
    const Route *route = &emulator->routes.items[datagram.route];
    if (datagram.is_for_server) {
        send(route->socket, datagram.data, datagram.size, 0);
    } else {
        sendto(emulator->front, datagram.data, datagram.size, 0,
               (const struct sockaddr *)&route->client, sizeof route->client);
    }
    free(datagram.data);
}

// Returns the milliseconds until more is due.
static int deliver_due(Emulator *emulator)
{
    uint64_t now_ns = clock_now_ns();
    while (emulator->heap.count > 0) {
        uint64_t due_ns = emulator->heap.items[0].due_ns;
        if (due_ns > now_ns) {
            return (int)fmin(ceil(ms_from_ns(due_ns - now_ns)), LONGEST_WAIT_MS);
        }
        emulator->mishandled += now_ns - due_ns > ns_from_ticks(1);
        deliver(emulator, take_first(emulator));
    }
    return LONGEST_WAIT_MS;
}

static void *run(void *context)
{
    Emulator *emulator = context;
    uint32_t overflows = 0;
    while (!emulator->is_stopping) {
        struct epoll_event ready[64];
        int count = epoll_wait(emulator->epoll, ready, COUNT_OF(ready), deliver_due(emulator));
        for (int i = 0; i < count; i++) {
            read_socket(emulator, ready[i].data.u32);
        }
        // The front socket takes every client's datagrams, so it is the first to overflow.
        uint32_t lost = udp_overflows(emulator->front) - overflows;
        overflows += lost;
        emulator->datagrams += lost;
        emulator->mishandled += lost;
    }
    read_socket(emulator, FRONT);
    while (emulator->heap.count > 0) {
        deliver(emulator, take_first(emulator));
    }
    return NULL;
}

static void release(Emulator *emulator)
{
    for (uint32_t route = 0; route < emulator->routes.count; route++) {
        close(emulator->routes.items[route].socket);
    }
    if (emulator->front >= 0) {
        close(emulator->front);
    }
    if (emulator->epoll >= 0) {
        close(emulator->epoll);
    }
    ARRAY_FREE(&emulator->routes);
    ARRAY_FREE(&emulator->heap);
    int_map_free(&emulator->route_by_client);
    free(emulator);
}

Emulator *emulator_start(const Conditions *conditions, Address *address, Error *error)
{
    Emulator *emulator = MEMORY_NEW(Emulator);
    emulator->conditions = *conditions;
    emulator->server = address->socket;
    emulator->random = random_stream(clock_now_ns(), 0);
    emulator->epoll = epoll_create1(EPOLL_CLOEXEC);
    emulator->front = emulator->epoll < 0 ? -1 : open_socket(emulator, FRONT);

    struct sockaddr_in front;
    socklen_t size = sizeof front;
    if (emulator->front < 0 ||
        getsockname(emulator->front, (struct sockaddr *)&front, &size) != 0 ||
        (errno = pthread_create(&emulator->thread, NULL, run, emulator)) != 0) {
        error_set(error, "cannot start the emulated network: %s", strerror(errno));
        release(emulator);
        return NULL;
    }
    address->socket = front;
    return emulator;
}

void emulator_stop(Emulator *emulator)
{
    if (emulator) {
        emulator->is_stopping = true;
        pthread_join(emulator->thread, NULL);
        release(emulator);
    }
}

EmulatorHealth emulator_health(const Emulator *emulator)
{
    return (EmulatorHealth){emulator->datagrams, emulator->mishandled};
}
