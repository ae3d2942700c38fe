// What the secure channel costs the server. Two gateways show one world to the same players, sealed
// and plain, tick by tick, so that whatever disturbs the one disturbs the other.

#include "bench/bench.h"
#include "bench/worlds.h"
#include "unit/net/network.h"

enum {
    PLAYERS = 1000,
    SETTLING_TICKS = TICKS_PER_SECOND,
    MEASURED_TICKS = 2 * TICKS_PER_SECOND,
    MOST_JOINING_TICKS = 10 * TICKS_PER_SECOND,
};

static Network *create_crowd(const View *view, bool is_sealed)
{
    Network *network = network_create(&(NetworkOptions){.max_players = PLAYERS}, view, 1);
    for (int i = 0; i < PLAYERS; i++) {
        SimLink *link = network_join(network, (JoinOptions){.identity = is_sealed});
        session_steer(link->session, (Steer){(int8_t)(i % 255 - 127), (int8_t)(i * 7 % 255 - 127)});
    }
    return network;
}

// The milliseconds that the first gateway took longer than the second. Working out the frames is
// the same for both, and is left out.
static double tick(Network *const networks[2], World *world)
{
    double cost_s[2];
    const Input *inputs = NULL;
    uint32_t count = 0;
    for (int i = 2; i-- > 0;) {
        double began_s = bench_cpu_seconds();
        inputs = network_begin_tick(networks[i], &count);
        cost_s[i] = bench_cpu_seconds() - began_s;
    }
    world_step(world, inputs, count);
    const View *view = world_publish(world);
    for (int i = 0; i < 2; i++) {
        players_publish(networks[i]->players, view);
        double began_s = bench_cpu_seconds();
        players_flush(networks[i]->players, view);
        gateway_tick(networks[i]->gateway);
        cost_s[i] += bench_cpu_seconds() - began_s;
        network_deliver(networks[i]);
    }
    return 1000 * (cost_s[0] - cost_s[1]);
}

static double count_opened_bytes(const Network *network)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < network->links.count; i++) {
        bytes += sim_link_status(network->links.items[i])->bytes_received;
    }
    return (double)bytes;
}

static void measure_play(Bench *bench, Network *const networks[2], World *world)
{
    double added_ms[MEASURED_TICKS];
    double opened_before = count_opened_bytes(networks[0]);
    double sealed_bytes = 0, messages = 0;
    for (int i = 0; i < MEASURED_TICKS; i++) {
        added_ms[i] = tick(networks, world);
        for (uint32_t player = 0; player < PLAYERS; player++) {
            const Lane *heard = &networks[0]->links.items[player]->heard;
            for (uint32_t j = 0; j < heard->packets.count; j++, messages++) {
                sealed_bytes += heard->packets.items[j].bytes.count;
            }
        }
    }
    double opened_bytes = count_opened_bytes(networks[0]) - opened_before;
    bench_figure(bench, "added_tick_ms", bench_median(added_ms, MEASURED_TICKS), AT_MOST(1.5),
                 "opening and sealing for 1,000 players on plains");
    bench_figure(bench, "added_frame_bytes", (sealed_bytes - opened_bytes) / messages, AT_MOST(20),
                 "to each message");
    bench_figure(bench, "message_bytes", opened_bytes / messages, NO_GOAL, "before sealing");
}

static void measure(Bench *bench, World *world)
{
    world_step(world, NULL, 0);
    const View *view = world_publish(world);
    Network *const networks[2] = {create_crowd(view, true), create_crowd(view, false)};
    double joining_ms[MOST_JOINING_TICKS];
    uint32_t ticks = 0;
    while (networks[0]->players->connected < PLAYERS && ticks < MOST_JOINING_TICKS) {
        joining_ms[ticks++] = tick(networks, world);
    }
    bench_figure(bench, "all_joined_s", ticks * TICK_SECONDS, AT_MOST(5),
                 "1,000 handshakes that begin at the same moment");
    bench_figure(bench, "joining_tick_ms", bench_median(joining_ms, ticks),
                 AT_MOST(1000 * TICK_SECONDS / 4), "what they add to a tick meanwhile");
    for (int i = 0; i < SETTLING_TICKS; i++) {
        tick(networks, world);
    }
    measure_play(bench, networks, world);
    network_destroy(networks[0]);
    network_destroy(networks[1]);
}

static void run_benchmark(Bench *bench)
{
    Scene *scene = bench_load_scene(bench, "plains");
    if (scene) {
        World *world = bench_create_world(scene, SETTLING_TICKS);
        measure(bench, world);
        world_destroy(world);
        scene_free(scene);
    }
}

const Benchmark channel_benchmark = {"What encryption costs the server", run_benchmark};
