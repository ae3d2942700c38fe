// What a spectator of the plains receives, counted datagram by datagram over real ENet.

#include "bench/served.h"

static void run(Bench *bench)
{
    // One bot joins as its ramp starts, so the ramp is a warm-up in which flocks form.
    const char *const server[] = {"plains", NULL};
    const char *const bots[] = {"--behaviour", "watch", "--ramp", "20s", "--duration", "35s", NULL};
    json_t *report = served_run(bench, server, bots);
    if (!report) {
        return;
    }
    served_figure(bench, report, "bytes_per_actor_s", AT_MOST(25), "with ENet's headers");
    served_figure(bench, report, "bytes_per_client_s", NO_GOAL, "all that it receives");
    served_figure(bench, report, "visible_mean", NO_GOAL, "actors in its view");
    // A server that falls behind sends fewer frames a second, which would flatter the first figure.
    served_figure(bench, report, "late_ticks_percent", AT_MOST(1), "of the server's ticks");
    json_decref(report);
}

const Benchmark spectator_benchmark = {"the traffic to one spectator of the plains", run};
