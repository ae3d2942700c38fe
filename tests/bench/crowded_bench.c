// The whole server at once: the plains and a thousand real clients, sharing one machine. It is run
// three times, in turns with the last release.

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "bench/served.h"

#define RELEASE_FOLDER BENCH_PROGRAMS "/../release-0.1.0"
#define RELEASE_PROGRAMS RELEASE_FOLDER "/build/bin"

enum {
    RUNS = 3
};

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

static json_t *crowd(Bench *bench, const char *programs)
{
    return served_wander(bench, (Wandering){"plains", .bots = 1000, .ramp_s = 30, .measured_s = 60,
                                            .programs = programs});
}

static bool build_release(Bench *bench)
{
    const char *const command[] = {BENCH_SOURCE "/tests/build_release.sh", RELEASE_FOLDER, NULL};
    FILE *output = tmpfile();
    bool is_built = output && served_await_program(command, output) &&
                    access(RELEASE_PROGRAMS "/drover", X_OK) == 0;
    if (output) {
        fclose(output);
    }
    if (!is_built) {
        bench_skip(bench, "the last release: it cannot be built from git's history");
    }
    return is_built;
}

// Keeps the larger of each figure.
static void keep_worst(json_t *worst, json_t *report)
{
    const char *name;
    json_t *value;
    json_object_foreach(report, name, value)
    {
        if (!(json_number_value(value) <= served_value(worst, name))) {
            json_object_set(worst, name, value);
        }
    }
}

static void report_worst(Bench *bench, const json_t *worst)
{
    served_fault(bench, worst, "failed", "bots that did not get in");
    served_fault(bench, worst, "dropped", "bots that lost their connection");
    served_figure(bench, worst, "late_ticks_percent", AT_MOST(1),
                  "of the server's ticks; this and the next are the worst of the runs");
    served_figure(bench, worst, "input_p99_ms", AT_MOST(100), "from an input to its effect");
    served_figure(bench, worst, "bytes_per_actor_s", AT_MOST(30), "with ENet's headers");
    served_figure(bench, worst, "server_mb", AT_MOST(250), "resident, at the peak");
    served_figure(bench, worst, "visible_mean", NO_GOAL, "actors in a bot's view");
    served_figure(bench, worst, "tick_p50_ms", NO_GOAL, "until the frames are out");
    served_figure(bench, worst, "tick_p99_ms", NO_GOAL, "the same");
    served_figure(bench, worst, "bots_busy_percent", NO_GOAL, "of their threads' time");
    served_figure(bench, worst, "bots_late_percent", NO_GOAL, "of the bots' own work");
    predict_more_cores(bench, worst);
}

static double measure_release_ms(Bench *bench)
{
    json_t *report = crowd(bench, RELEASE_PROGRAMS);
    double ms = served_value(report, "dropped") == 0 ? served_value(report, "server_cpu_ms") : NAN;
    json_decref(report);
    return ms;
}

static void measure_headline(Bench *bench)
{
    const bool has_release = build_release(bench);
    double ours_ms[RUNS], release_ms[RUNS], ratios[RUNS];
    json_t *worst = json_object();
    for (int i = 0; i < RUNS; i++) {
        json_t *report = crowd(bench, NULL);
        keep_worst(worst, report);
        ours_ms[i] = served_value(report, "server_cpu_ms");
        json_decref(report);
        release_ms[i] = has_release ? measure_release_ms(bench) : NAN;
        ratios[i] = release_ms[i] / ours_ms[i];
        if (isnan(has_release ? ratios[i] : ours_ms[i])) {
            bench_fail(bench, "run %d did not go to its end", i + 1);
            json_decref(worst);
            return;
        }
    }
    report_worst(bench, worst);
    json_decref(worst);
    bench_figure(bench, "server_cpu_ms", bench_median(ours_ms, RUNS), NO_GOAL,
                 "a tick, over all of its threads; the median of the runs");
    if (has_release) {
        bench_figure(bench, "release_cpu_ms", bench_median(release_ms, RUNS), NO_GOAL,
                     "the same of release 0.1.0, which does not encrypt");
        bench_ratio(bench, "tick_cpu_vs_release", bench_median(ratios, RUNS), AT_LEAST(1.5),
                    "the server's processor time");
    }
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
