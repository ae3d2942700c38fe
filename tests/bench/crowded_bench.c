// The whole server at once: the plains and a thousand real clients, sharing one machine.

#include "bench/served.h"

// Amdahl's law: the serial part takes as long on any number of cores, and they share the rest.
static void predict_more_cores(Bench *bench, const json_t *report)
{
    double all_ms = served_value(report, "cpu_ms"), serial_ms = served_value(report, "serial_ms");
    bench_figure(bench, "serial_percent", 100 * serial_ms / all_ms, AT_MOST(10),
                 "of the server's processor time, outside the workers' jobs");
    bench_figure(bench, "predicted_tick_8_cores_ms", serial_ms + (all_ms - serial_ms) / 8, NO_GOAL,
                 "by Amdahl's law; not measured");
    bench_figure(bench, "predicted_tick_32_cores_ms", serial_ms + (all_ms - serial_ms) / 32,
                 NO_GOAL, "the same");
}

static void measure_headline(Bench *bench)
{
    json_t *report =
        served_wander(bench, (Wandering){"plains", .bots = 1000, .ramp_s = 30, .measured_s = 60});
    if (!report) {
        return;
    }
    served_fault(bench, report, "failed", "bots that did not get in");
    served_fault(bench, report, "dropped", "bots that lost their connection");
    served_figure(bench, report, "late_ticks_percent", AT_MOST(1), "of the server's ticks");
    served_figure(bench, report, "bytes_per_actor_s", AT_MOST(30), "with ENet's headers");
    served_figure(bench, report, "server_mb", AT_MOST(250), "resident, at the peak");
    served_figure(bench, report, "visible_mean", NO_GOAL, "actors in a bot's view");
    served_figure(bench, report, "tick_p50_ms", NO_GOAL, "until the frames are out");
    served_figure(bench, report, "tick_p99_ms", NO_GOAL, "the same");
    bench_figure(bench, "step_ms",
                 served_value(report, "steer_ms") + served_value(report, "move_ms"), NO_GOAL,
                 "the world's steering and motion, by the clock");
    served_figure(bench, report, "server_cpu_ms", NO_GOAL, "a tick, over all of its threads");
    predict_more_cores(bench, report);
    served_figure(bench, report, "input_p99_ms", AT_MOST(100), "from an input to its effect");
    served_figure(bench, report, "bots_busy_percent", NO_GOAL, "of their threads' time");
    served_figure(bench, report, "bots_late_percent", NO_GOAL, "of the bots' own work");
    json_decref(report);
}

static void measure_rush(Bench *bench)
{
    json_t *report = served_wander(bench, (Wandering){"plains", .bots = 1000, .measured_s = 10});
    if (!report) {
        return;
    }
    bench_figure(bench, "rush_connected", served_value(report, "connected"), AT_LEAST(1000),
                 "of 1,000 bots that set out at the same moment");
    bench_figure(bench, "rush_join_max_ms", served_value(report, "join_max_ms"), NO_GOAL,
                 "until the last has its first frame");
    bench_figure(bench, "rush_late_ticks", served_value(report, "late_ticks"), AT_MOST(5),
                 "of 300, by the server's own count");
    json_decref(report);
}

static void run(Bench *bench)
{
    measure_headline(bench);
    measure_rush(bench);
}

const Benchmark crowded_benchmark = {"1,000 wandering bots among 100,000 sheep", run};
