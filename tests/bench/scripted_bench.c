// What a script adds to the bots' own cost: a thousand that wander, and then a thousand that find
// their way among rocks, trade with the game and check the result.

#include "bench/served.h"

#define HERE BENCH_SOURCE "/tests/bench/scripted/"

// Null after bench_fail().
static json_t *send_bots(Bench *bench, const char *behaviour)
{
    const char *const server[] = {HERE "scene.yaml", "--max-players=1000", NULL};
    const char *const bots[] = {"--bots=1000", behaviour, "--ramp=5s", "--duration=45s", NULL};
    json_t *report = served_run(bench, server, bots);
    if (report && served_value(report, "connected") - served_value(report, "dropped") != 1000) {
        bench_fail(bench, "with %s, not every bot got in and stayed", behaviour);
        json_decref(report);
        return NULL;
    }
    return report;
}

static void run(Bench *bench)
{
    json_t *wandering = send_bots(bench, "--behaviour=wander");
    json_t *scripted = wandering ? send_bots(bench, "--script=" HERE "bot.lua") : NULL;
    if (scripted) {
        double wandering_s = served_value(wandering, "bots_cpu_s");
        double scripted_s = served_value(scripted, "bots_cpu_s");
        bench_figure(bench, "wandering_cpu_s", wandering_s, NO_GOAL, "the bots' process, in 45 s");
        bench_figure(bench, "scripted_cpu_s", scripted_s, NO_GOAL, "the same with the script");
        bench_figure(bench, "scripted_over_wandering", scripted_s / wandering_s, AT_MOST(1.5),
                     "the one divided by the other");
        served_figure(bench, scripted, "span_errand_count", AT_LEAST(2000), "walks that ended");
        served_figure(bench, scripted, "checks_passed", NO_GOAL, "by the script");
        served_fault(bench, scripted, "checks_failed", "by the script");
        served_figure(bench, scripted, "visible_mean", NO_GOAL, "actors in a bot's view");
        served_figure(bench, scripted, "memory_kb_per_bot", NO_GOAL, "at the peak");
        served_figure(bench, scripted, "late_ticks_percent", NO_GOAL, "of the server's ticks");
        served_figure(bench, scripted, "bots_late_percent", NO_GOAL, "of the bots' own work");
    }
    json_decref(wandering);
    json_decref(scripted);
}

const Benchmark scripted_benchmark = {"1,000 scripted bots, beside 1,000 that wander", run};
