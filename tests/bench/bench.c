// Runs the benchmarks, printing each figure as it comes, and writes them all as JSON.

#include "bench/bench.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <string.h>

#include <uv.h>

#include "common/arena.h"
#include "common/clock.h"
#include "common/flags.h"
#include "common/json.h"
#include "common/memory.h"

#define BENCHMARK(name) extern const Benchmark name##_benchmark;
#include "benchmarks.inc"
#undef BENCHMARK

typedef struct Listing {
    const char *name;
    const Benchmark *benchmark;
} Listing;

static const Listing LISTINGS[] = {
#define BENCHMARK(name) {#name, &name##_benchmark},
#include "benchmarks.inc" // NOLINT(readability-duplicate-include)
#undef BENCHMARK
};

typedef struct Result {
    const char *benchmark, *name;
    double value;
    bool is_ratio, missed_goal;
} Result;

struct Bench {
    const char *running;
    ARRAY(Result) results;
    Arena names;
    bool failed;
};

static void report(Bench *bench, Result result, Goal goal, const char *meaning)
{
    result.benchmark = bench->running;
    result.name = arena_copy_text(&bench->names, result.name);
    result.missed_goal = (goal.least != 0 && !(result.value >= goal.least)) ||
                         (goal.most != 0 && !(result.value <= goal.most));
    ARRAY_PUSH(&bench->results, result);

    char verdict[48] = "";
    if (goal.least != 0 || goal.most != 0) {
        snprintf(verdict, sizeof verdict, "%s %g %s",
                 goal.least != 0 ? ">=" : "<=", goal.least != 0 ? goal.least : goal.most,
                 result.missed_goal ? "MISSED" : "met");
    }
    printf("  %-36s %12.2f%s %-14s %s\n", result.name, result.value, result.is_ratio ? "x" : " ",
           verdict, meaning);
}

void bench_figure(Bench *bench, const char *name, double value, Goal goal, const char *meaning)
{
    report(bench, (Result){.name = name, .value = value}, goal, meaning);
}

void bench_ratio(Bench *bench, const char *name, double value, Goal goal, const char *meaning)
{
    report(bench, (Result){.name = name, .value = value, .is_ratio = true}, goal, meaning);
}

void bench_skip(Bench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("  %s: skipped: ", bench->running);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void bench_fail(Bench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "bench: %s failed: ", bench->running);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    bench->failed = true;
}

double bench_cpu_seconds(void)
{
    return (double)clock_read_ns(CLOCK_THREAD_CPUTIME_ID) / NS_PER_SECOND;
}

size_t bench_heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *values, uint32_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void write_machine(Json *json)
{
    uv_cpu_info_t *processors = NULL;
    int count = 0;
    json_begin_object(json, "machine");
    if (uv_cpu_info(&processors, &count) == 0) {
        json_text(json, "processor", count > 0 ? processors[0].model : NULL);
        uv_free_cpu_info(processors, count);
    }
    json_unsigned(json, "cores", uv_available_parallelism());
    json_text(json, "compiler", __VERSION__);
    json_end_object(json);
}

// The figures of one benchmark or, with none, every ratio.
static void write_values(Json *json, const Bench *bench, const char *benchmark)
{
    json_begin_object(json, benchmark ? benchmark : "ratios");
    for (uint32_t i = 0; i < bench->results.count; i++) {
        const Result *result = &bench->results.items[i];
        if (benchmark ? !result->is_ratio && result->benchmark == benchmark : result->is_ratio) {
            json_fixed(json, result->name, result->value, 4);
        }
    }
    json_end_object(json);
}

static bool write_results(const Bench *bench, const bool *chosen, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file) {
        return false;
    }
    Json json = {0};
    json_begin_object(&json, NULL);
    write_machine(&json);
    write_values(&json, bench, NULL);
    json_begin_object(&json, "figures");
    for (size_t i = 0; i < COUNT_OF(LISTINGS); i++) {
        if (chosen[i]) {
            write_values(&json, bench, LISTINGS[i].name);
        }
    }
    json_end_object(&json);
    json_begin_array(&json, "missed");
    for (uint32_t i = 0; i < bench->results.count; i++) {
        if (bench->results.items[i].missed_goal) {
            json_text(&json, NULL, bench->results.items[i].name);
        }
    }
    json_end_array(&json);
    json_end_object(&json);
    json_print_line(&json, file);
    json_free(&json);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static void print_usage(FILE *file)
{
    fputs("Usage: bench [--json FILE] [NAMES]\n\nRuns these benchmarks, or those named:\n", file);
    for (size_t i = 0; i < COUNT_OF(LISTINGS); i++) {
        fprintf(file, "  %-14s %s\n", LISTINGS[i].name, LISTINGS[i].benchmark->summary);
    }
}

static bool choose(const char *name, bool *chosen)
{
    for (size_t i = 0; i < COUNT_OF(LISTINGS); i++) {
        if (strcmp(name, LISTINGS[i].name) == 0) {
            chosen[i] = true;
            return true;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    const char *json_path = NULL;
    bool chosen[COUNT_OF(LISTINGS)] = {0}, any_chosen = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0 && i + 1 < argc) {
            json_path = argv[++i];
        } else if (strcmp(argv[i], "--help") == 0) {
            print_usage(stdout);
            return EXIT_DONE;
        } else if (choose(argv[i], chosen)) {
            any_chosen = true;
        } else {
            fprintf(stderr, "bench: there is no benchmark \"%s\"\n\n", argv[i]);
            print_usage(stderr);
            return EXIT_BAD_INPUT;
        }
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    Bench bench = {0};
    for (size_t i = 0; i < COUNT_OF(LISTINGS); i++) {
        chosen[i] |= !any_chosen;
        if (chosen[i]) {
            bench.running = LISTINGS[i].name;
            printf("%s: %s\n", bench.running, LISTINGS[i].benchmark->summary);
            LISTINGS[i].benchmark->run(&bench);
            putchar('\n');
        }
    }
    if (json_path && !write_results(&bench, chosen, json_path)) {
        fprintf(stderr, "bench: cannot write %s: %s\n", json_path, strerror(errno));
        bench.failed = true;
    }
    ARRAY_FREE(&bench.results);
    arena_free(&bench.names);
    return flags_finish_output("bench", bench.failed ? EXIT_FAILED : EXIT_DONE);
}
