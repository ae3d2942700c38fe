// ENet is serviced once a tick and not whenever a datagram comes: each service walks every peer,
// and an input is of no use before the next step anyway. Only a flood is read between ticks as
// well, since it would fill the socket and push out the players' inputs.
//
// An ENet host has at most 4,095 peers, and belongs to one thread at a time. So several share the
// port, and the kernel deals the clients among their sockets by address (SO_REUSEPORT). The workers
// serve those side by side.

#include "net/enet_server.h"

#include <math.h>

#include "base/array.h"
#include "base/limits.h"
#include "base/memory.h"
#include "net/enet_batch.h"
#include "net/enet_host.h"
#include "net/enet_pool.h"
#include "net/enet_shard.h"
#include "net/udp.h"
#include "os/clock.h"

enum {
    BUFFER_BYTES_PER_PLAYER = 2048, // two small datagrams, as the kernel counts them
    // Those who find the server full need a place for a moment, to be told so.
    SPARE_PEERS = 192,
    FEWEST_LINKS_PER_SHARD = 64,
    MOST_LINKS_PER_SHARD = 2500, // well short of its peers, since the dealing is not even
    LONGEST_GAP_MS = 250,
    READ_AHEAD_MS = 2, // at a time; with less, a single flooding thread could keep a socket full
};

typedef struct EnetServer {
    Listener base;
    EnetServerOptions options;
    ARRAY(EnetShard *) shards;
    uint64_t received_ns; // when it last began to
    ReadingTime time;     // for the jobs that are under way
    uint32_t first;       // the shard of the first of those
} EnetServer;

// Of all shards together.
static ShardStatus sum_up(const EnetServer *server)
{
    ShardStatus sum = enet_shard_status(server->shards.items[0]);
    for (uint32_t i = 1; i < server->shards.count; i++) {
        ShardStatus status = enet_shard_status(server->shards.items[i]);
        sum.connected += status.connected;
        sum.due += status.due;
        sum.is_flooded |= status.is_flooded;
        if (ENET_TIME_LESS(sum.served_enet_ms, status.served_enet_ms)) {
            sum.served_enet_ms = status.served_enet_ms;
        }
    }
    return sum;
}

// ENet looks for time-outs before it reads the answers that are waiting, and its clock is the time
// of day. So it would blame the peers for a suspend, or for a clock that is set. Returns its time.
static uint32_t leave_out_lost_time(uint32_t served_enet_ms)
{
    uint32_t now_ms = enet_time_get();
    if (now_ms - served_enet_ms > LONGEST_GAP_MS) {
        now_ms = served_enet_ms + LONGEST_GAP_MS;
        enet_time_set(now_ms);
    }
    return now_ms;
}

static Workers *choose_workers(const EnetServer *server, size_t links)
{
    return links >= LINKS_WORTH_SHARING ? server->options.workers : NULL;
}

static void read_shard(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    EnetServer *server = context;
    enet_shard_read(server->shards.items[(server->first + job) % server->shards.count],
                    server->time);
}

// A flood from one address falls on one shard, so any may use all the time. One thread may have to
// read them all, so they take turns at being first.
static void read_shards(EnetServer *server, uint64_t most_ns, bool is_tick)
{
    ShardStatus all = sum_up(server);
    server->time =
        (ReadingTime){clock_now_ns() + most_ns, leave_out_lost_time(all.served_enet_ms), is_tick};
    server->first = (server->first + 1) % server->shards.count;
    workers_run(choose_workers(server, all.connected), server->shards.count, read_shard, server);
    for (uint32_t i = 0; i < server->shards.count; i++) {
        enet_shard_attend(server->shards.items[i]);
    }
    for (uint32_t i = 0; i < server->shards.count; i++) {
        enet_shard_admit(server->shards.items[i]);
    }
}

static void read_ahead(Listener *base)
{
    read_shards((EnetServer *)base, READ_AHEAD_MS * NS_PER_MS, false);
}

// It reads for a quarter of the time, which bounds what a flood can take. Clients send at their own
// pace, so a server whose ticks are long has more to read in each.
static void receive(Listener *base)
{
    EnetServer *server = (EnetServer *)base;
    uint64_t now_ns = clock_now_ns();
    double since_ns = fmax((double)(now_ns - server->received_ns), (double)ns_from_ticks(1));
    server->received_ns = now_ns;
    read_shards(server, (uint64_t)(fmin(since_ns, NS_PER_SECOND) / 4), true);
    base->is_flooded = sum_up(server).is_flooded;
}

static void flush_shard(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    EnetServer *server = context;
    enet_shard_flush(server->shards.items[job], server->time.began_enet_ms);
}

static void flush(Listener *base)
{
    EnetServer *server = (EnetServer *)base;
    ShardStatus all = sum_up(server);
    server->time.began_enet_ms = leave_out_lost_time(all.served_enet_ms);
    workers_run(choose_workers(server, all.due), server->shards.count, flush_shard, server);
}

static bool is_idle(const Listener *base)
{
    const EnetServer *server = (const EnetServer *)base;
    bool are_idle = true;
    for (uint32_t i = 0; i < server->shards.count; i++) {
        are_idle = are_idle && enet_shard_is_idle(server->shards.items[i]);
    }
    return are_idle;
}

static void destroy(Listener *base)
{
    EnetServer *server = (EnetServer *)base;
    for (uint32_t i = 0; i < server->shards.count; i++) {
        enet_shard_destroy(server->shards.items[i]);
    }
    ARRAY_FREE(&server->shards);
    free(server);
}

// With a null log, it does not warn.
static void enlarge_buffers(int socket, uint32_t max_players, const Log *log)
{
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, UDP_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, UDP_BUFFER_BYTES);
    int granted = 0;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &granted, &(socklen_t){sizeof granted});
    if (log && granted < UDP_BUFFER_BYTES && granted / BUFFER_BYTES_PER_PLAYER < (int)max_players) {
        log_warning(log,
                    "the system caps the receive buffer at %d KiB, so inputs will be lost "
                    "beyond about %d players; raise it with: sysctl -w net.core.rmem_max=%d",
                    granted >> 10, granted / BUFFER_BYTES_PER_PLAYER, UDP_BUFFER_BYTES);
    }
}

static void share_port(int socket)
{
    setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int));
}

// The first binds as a socket that does not share, and only then lets the others in. So a port that
// another server has is still found to be taken.
static bool add_shard(EnetServer *server, ENetAddress *address, Error *error)
{
    size_t peer_count = server->options.max_links + SPARE_PEERS;
    if (peer_count > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        peer_count = ENET_PROTOCOL_MAXIMUM_PEER_ID;
    }
    EnetShard *shard = enet_shard_create(&server->options, peer_count, error);
    if (!shard) {
        errno = 0;
        return false;
    }
    int socket = enet_shard_socket(shard);
    if (server->shards.count > 0) {
        share_port(enet_shard_socket(server->shards.items[0]));
        share_port(socket);
    }
    ARRAY_PUSH(&server->shards, shard);
    return enet_socket_bind(socket, address) == 0 && enet_socket_get_address(socket, address) == 0;
}

// One for each thread, as far as there can be work for them, and at least enough for all links.
static uint32_t count_shards(const EnetServerOptions *options)
{
    uint32_t links = options->max_links, threads = workers_count(options->workers);
    uint32_t useful = links / FEWEST_LINKS_PER_SHARD;
    uint32_t needed = links <= LIMIT_CONNECTIONS ? 1 : 1 + (links - 1) / MOST_LINKS_PER_SHARD;
    useful = useful < threads ? useful : threads;
    return useful > needed ? useful : needed;
}

Listener *enet_server_open(const EnetServerOptions *options, uint32_t address, uint16_t *port,
                           const Log *log, Error *error)
{
    enet_pool_install();
    EnetServer *server = MEMORY_NEW(EnetServer);
    *server = (EnetServer){.base = {receive, flush, is_idle, destroy, read_ahead, false},
                           .options = *options,
                           .received_ns = clock_now_ns()};
    uint32_t count = count_shards(options);
    ENetAddress bound = {address, *port};
    for (uint32_t i = 0; i < count; i++) {
        if (!add_shard(server, &bound, error)) {
            int problem = errno;
            destroy(&server->base);
            errno = problem;
            return NULL;
        }
        enlarge_buffers(enet_shard_socket(server->shards.items[i]), options->max_links / count,
                        i == 0 ? log : NULL);
    }
    *port = bound.port;
    enet_batch_check(log);
    return &server->base;
}
