// The whole server at once: the plains and a thousand real clients, sharing one machine.

#include "bench/served.h"

static void run(Bench *bench)
{
    const char *const server[] = {"plains", "--max-players", "1000", NULL};
    // The ramp is the warm-up: the report's figures leave it out.
    const char *const bots[] = {"--bots", "1000",       "--behaviour", "wander", "--ramp",
                                "30s",    "--duration", "90s",         NULL};
    json_t *report = served_run(bench, server, bots);
    if (!report) {
        return;
    }
    served_fault(bench, report, "failed", "bots that did not get in");
    served_fault(bench, report, "dropped", "bots that lost their connection");
    served_figure(bench, report, "visible_mean", NO_GOAL, "actors in a bot's view");
    served_figure(bench, report, "bytes_per_actor_s", AT_MOST(30), "with ENet's headers");
    served_figure(bench, report, "tick_p99_ms", NO_GOAL, "the server's");
    served_figure(bench, report, "late_ticks_percent", AT_MOST(1), "of the server's ticks");
    served_figure(bench, report, "bots_late_percent", NO_GOAL, "of the bots' own work");
    json_decref(report);
}

const Benchmark crowded_benchmark = {"1,000 wandering bots among 100,000 sheep", run};
