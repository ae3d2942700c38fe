// How long a checkpoint holds up the tick, and what is left to the background.

#include <unistd.h>

#include "bench/bench.h"
#include "os/clock.h"
#include "room/run/run.h"
#include "room/run/scene_open.h"

enum {
    SAVES = 7,
    TICKS_BETWEEN = 3, // so that each save finds the caches as a server's would
};

static void measure(Bench *bench, Run *run, FILE *file)
{
    Checkpoint checkpoint = {0};
    double copy_ms[SAVES];
    for (int save = 0; save < SAVES; save++) {
        for (int tick = 0; tick < TICKS_BETWEEN; tick++) {
            run_step(run);
            run_publish(run);
        }
        checkpoint.world.count = 0;
        double began = bench_cpu_seconds();
        run_save(run, &checkpoint);
        copy_ms[save] = 1000 * (bench_cpu_seconds() - began);
    }
    bench_figure(bench, "tick_held_ms", bench_median(copy_ms, SAVES),
                 AT_MOST(1000 * TICK_SECONDS / 4), "copying the state, on the tick's thread");

    double began = bench_cpu_seconds();
    if (checkpoint_write(fileno(file), &checkpoint) != 0) {
        bench_fail(bench, "cannot write a temporary file");
    }
    bench_figure(bench, "background_ms", 1000 * (bench_cpu_seconds() - began), NO_GOAL,
                 "compressing, checksumming and writing, on another thread");
    bench_figure(bench, "file_mb", (double)lseek(fileno(file), 0, SEEK_CUR) / 1e6, NO_GOAL,
                 "one checkpoint");
    checkpoint_free(&checkpoint);
}

static void run_benchmark(Bench *bench)
{
    Log log = {0};
    Error error;
    FILE *file = tmpfile();
    if (!file) {
        bench_fail(bench, "cannot make a temporary file");
        return;
    }
    Run *run = run_create(scene_open("plains", &log), &(RunOptions){0}, NULL, &log, &error);
    measure(bench, run, file);
    run_finish(run, &(RunResult){0}, &error);
    fclose(file);
}

const Benchmark save_benchmark = {"Saving the 100,000 actors of plains", run_benchmark};
