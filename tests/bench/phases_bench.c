// The phases of a crowded tick that face the network, each beside the least that it could take. The
// world's own phases are in the flock benchmark.
//
// The server has one thread here, and so a core to itself: its phases are timed by the clock.

#include <arpa/inet.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "bench/served.h"
#include "bench/worlds.h"

enum {
    PLAYERS = 1000,
    BOT_SOCKETS = 20,
    INPUT_BYTES = 30,
    LARGEST_BYTES = 1400,
    ROUNDS = 60,
};

typedef struct Port {
    int socket;
    struct sockaddr_in address;
} Port;

// A tick's datagrams.
typedef struct Post {
    struct mmsghdr messages[PLAYERS];
    struct iovec parts[PLAYERS];
    struct sockaddr_in addresses[PLAYERS];
    uint8_t bytes[LARGEST_BYTES];
} Post;

static Port open_port(void)
{
    Port port = {socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0),
                 {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}};
    struct sockaddr *address = (struct sockaddr *)&port.address;
    setsockopt(port.socket, SOL_SOCKET, SO_RCVBUF, &(int){4 << 20}, sizeof(int));
    if (bind(port.socket, address, sizeof port.address) == 0) {
        getsockname(port.socket, address, &(socklen_t){sizeof port.address});
    }
    return port;
}

static void address_post(Post *post, const Port *to, uint32_t port_count, size_t size)
{
    for (uint32_t i = 0; i < PLAYERS; i++) {
        post->addresses[i] = to[i * port_count / PLAYERS].address;
        post->parts[i] = (struct iovec){post->bytes, size};
        post->messages[i].msg_hdr = (struct msghdr){.msg_name = &post->addresses[i],
                                                    .msg_namelen = sizeof post->addresses[i],
                                                    .msg_iov = &post->parts[i],
                                                    .msg_iovlen = 1};
    }
}

typedef struct Floors {
    double receive_ms, send_ms;
} Floors;

// One system call for all of a tick's inputs, and one for all of its frames. NaN if any was lost.
static Floors measure_datagram_floors(size_t frame_bytes)
{
    Port server = open_port(), bots[BOT_SOCKETS];
    for (int i = 0; i < BOT_SOCKETS; i++) {
        bots[i] = open_port();
    }
    Post *post = MEMORY_NEW(Post);
    double receive_ms[ROUNDS], send_ms[ROUNDS];
    int arrived = 0;
    for (int round = 0; round < ROUNDS; round++) {
        address_post(post, &server, 1, INPUT_BYTES);
        sendmmsg(bots[0].socket, post->messages, PLAYERS, 0);
        double started_s = bench_cpu_seconds();
        arrived += recvmmsg(server.socket, post->messages, PLAYERS, 0, NULL);
        receive_ms[round] = 1000 * (bench_cpu_seconds() - started_s);

        address_post(post, bots, BOT_SOCKETS, frame_bytes);
        started_s = bench_cpu_seconds();
        sendmmsg(server.socket, post->messages, PLAYERS, 0);
        send_ms[round] = 1000 * (bench_cpu_seconds() - started_s);
        for (int i = 0; i < BOT_SOCKETS; i++) {
            arrived += recvmmsg(bots[i].socket, post->messages, PLAYERS, 0, NULL);
        }
    }
    for (int i = 0; i < BOT_SOCKETS; i++) {
        close(bots[i].socket);
    }
    close(server.socket);
    free(post);
    return arrived == 2 * PLAYERS * ROUNDS
               ? (Floors){bench_median(receive_ms, ROUNDS), bench_median(send_ms, ROUNDS)}
               : (Floors){NAN, NAN};
}

// Replication must at least read every actor's motion and write every frame's bytes.
static double measure_copy_floor_ms(size_t frame_bytes)
{
    size_t size = PLAINS_SHEEP * sizeof(Motion) + PLAYERS * frame_bytes;
    uint8_t *halves = memory_zeroed(2, size);
    double times_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double started_s = bench_cpu_seconds();
        memcpy(halves + round % 2 * size, halves + (round + 1) % 2 * size, size);
        __asm__ volatile("" : : "r"(halves) : "memory");
        times_ms[round] = 1000 * (bench_cpu_seconds() - started_s);
    }
    free(halves);
    return bench_median(times_ms, ROUNDS);
}

static void report_phases(Bench *bench, const json_t *report)
{
    double frame_bytes = served_value(report, "bytes_per_client_s") / TICKS_PER_SECOND;
    size_t size = (size_t)fmin(frame_bytes, LARGEST_BYTES);
    Floors floors = measure_datagram_floors(size);
    if (isnan(floors.send_ms)) {
        bench_skip(bench, "the floors: net.core.rmem_max is too small for a tick's datagrams");
    }
    bench_figure(bench, "phase_receive_ms", served_value(report, "receive_ms"), NO_GOAL,
                 "1,000 inputs, through ENet and protobuf");
    bench_figure(bench, "phase_receive_floor_ms", floors.receive_ms, NO_GOAL, "one recvmmsg()");
    bench_figure(bench, "phase_replicate_ms", served_value(report, "replicate_ms"), NO_GOAL,
                 "courses, relevancy and frames");
    bench_figure(bench, "phase_replicate_floor_ms", measure_copy_floor_ms(size), NO_GOAL,
                 "a copy of the motions and the frames");
    bench_figure(bench, "phase_send_ms", served_value(report, "send_ms"), NO_GOAL,
                 "1,000 frames, through ENet");
    bench_figure(bench, "phase_send_floor_ms", floors.send_ms, NO_GOAL,
                 "one sendmmsg(); on loopback that delivers them too");
    bench_figure(bench, "frame_bytes", frame_bytes, NO_GOAL, "with ENet's headers");
    served_figure(bench, report, "tick_ms", NO_GOAL, "the whole tick on one thread");
    served_figure(bench, report, "late_ticks_percent", NO_GOAL, "on one thread");
}

static void run(Bench *bench)
{
    json_t *report = served_wander(bench, (Wandering){"plains", .bots = PLAYERS, .ramp_s = 30,
                                                      .measured_s = 20, .threads = 1});
    if (report) {
        report_phases(bench, report);
    }
    json_decref(report);
}

const Benchmark phases_benchmark = {"receiving, replicating and sending beside their floors", run};
