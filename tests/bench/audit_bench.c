// A thousand bots among 20,000 sheep, each in its turn held against the truth.

#include "bench/served.h"

static void run(Bench *bench)
{
    static const char SCENE[] = BENCH_SOURCE "/tests/bench/audit_scene.yaml";
    const char *const server[] = {SCENE, "--audit", "--max-players", "1000", NULL};
    // The audit takes 50 bots at a time, for 4 s, so it comes round to all of them in 80 s.
    const char *const bots[] = {"--bots", "1000", "--behaviour", "wander", "--audit",
                                "--ramp", "10s",  "--duration",  "90s",    NULL};
    json_t *report = served_run(bench, server, bots);
    if (!report) {
        return;
    }
    served_figure(bench, report, "audited", AT_LEAST(1000), "bots checked against the truth");
    served_fault(bench, report, "failed", "bots that did not get in");
    served_fault(bench, report, "dropped", "bots that lost their connection");
    served_fault(bench, report, "missing", "actors absent for over a second");
    served_fault(bench, report, "ghosts", "actors kept for over a second");
    served_fault(bench, report, "stale", "properties wrong for over a second");
    served_figure(bench, report, "error_p99_cm", AT_MOST(12), "position error");
    served_figure(bench, report, "memory_kb_per_bot", AT_MOST(200), "at the peak");
    served_figure(bench, report, "visible_mean", NO_GOAL, "actors in a bot's view");
    served_figure(bench, report, "bytes_per_actor_s", NO_GOAL, "with ENet's headers");
    served_figure(bench, report, "tick_p99_ms", NO_GOAL, "the server's");
    served_figure(bench, report, "late_ticks_percent", NO_GOAL, "of the server's ticks");
    served_figure(bench, report, "bots_late_percent", NO_GOAL, "of the bots' own work");
    json_decref(report);
}

const Benchmark audit_benchmark = {"1,000 audited bots among 20,000 sheep", run};
