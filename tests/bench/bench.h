// What a benchmark is, and how it reports.
//
// The build defines BENCH_PROGRAMS, the folder of the built programs, and BENCH_SOURCE, the root of
// the source tree.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Bench Bench;

typedef struct Benchmark {
    const char *summary; // one line
    void (*run)(Bench *bench);
} Benchmark;

// What a figure is meant to reach. A miss is marked, but is no failure: machines differ.
typedef struct Goal {
    double least, most; // 0 for no such bound
} Goal;

#define NO_GOAL ((Goal){0, 0})
#define AT_LEAST(value) ((Goal){.least = (value)})
#define AT_MOST(value) ((Goal){.most = (value)})

// These print a row of the table, and keep the value for the JSON: a figure under "figures" and its
// benchmark's name, and a ratio under "ratios". Names are snake_case and end in their unit. A
// ratio is above 1 where drover, or its tuned path, is the better.
void bench_figure(Bench *bench, const char *name, double value, Goal goal, const char *meaning);
void bench_ratio(Bench *bench, const char *name, double value, Goal goal, const char *meaning);

// Whether it was asked for by name. One that takes very long runs only then.
bool bench_was_named(const Bench *bench);
// Says what was left out, and why.
__attribute__((format(printf, 2, 3))) void bench_skip(Bench *bench, const char *format, ...);
// Says what went wrong. The other benchmarks still run, and the program ends with status 1.
__attribute__((format(printf, 2, 3))) void bench_fail(Bench *bench, const char *format, ...);

// The processor time that this thread has used, which a busy machine disturbs less than the clock.
double bench_cpu_seconds(void);
// What this process has allocated and not yet freed.
size_t bench_heap_bytes(void);
// Sorts the values, of which there is at least one.
double bench_median(double *values, uint32_t count);
