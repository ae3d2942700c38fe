// Runs the benchmarks, printing each figure as it comes, and writes them all as JSON.

#include "bench/bench.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include <uv.h>

#include "base/arena.h"
#include "base/json.h"
#include "base/memory.h"
#include "os/flags.h"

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
    Goal goal;
    bool is_ratio;
} Result;

typedef struct Machine {
    char processor[128];
    unsigned cores;
} Machine;

struct Bench {
    Machine machine;
    const char *running;
    ARRAY(Result) results;
    ARRAY(const char *) skips;
    Arena names;
    bool runs_those_named, failed;
};

static bool misses_goal(const Result *result)
{
    return (result->goal.least != 0 && !(result->value >= result->goal.least)) ||
           (result->goal.most != 0 && !(result->value <= result->goal.most));
}

static void print_result(const Result *result, const char *note)
{
    Goal goal = result->goal;
    char verdict[48] = "";
    if (goal.least != 0 || goal.most != 0) {
        snprintf(verdict, sizeof verdict, "%s %g %s",
                 goal.least != 0 ? ">=" : "<=", goal.least != 0 ? goal.least : goal.most,
                 misses_goal(result) ? "MISSED" : "met");
    }
    printf("  %-48s %10.2f%s %-14s %s\n", result->name, result->value, result->is_ratio ? "x" : " ",
           verdict, note);
}

static void report(Bench *bench, Result result, const char *meaning)
{
    result.benchmark = bench->running;
    result.name = arena_copy_text(&bench->names, result.name);
    ARRAY_PUSH(&bench->results, result);
    print_result(&result, meaning);
}

void bench_figure(Bench *bench, const char *name, double value, Goal goal, const char *meaning)
{
    report(bench, (Result){.name = name, .value = value, .goal = goal}, meaning);
}

void bench_ratio(Bench *bench, const char *name, double value, Goal goal, const char *meaning)
{
    report(bench, (Result){.name = name, .value = value, .goal = goal, .is_ratio = true}, meaning);
}

bool bench_was_named(const Bench *bench)
{
    return bench->runs_those_named;
}

void bench_skip(Bench *bench, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char reason[256];
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    printf("  %s: skipped: %s\n", bench->running, reason);
    ARRAY_PUSH(&bench->skips, arena_format(&bench->names, "%s: %s", bench->running, reason));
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

static Machine describe_machine(void)
{
    Machine machine = {.processor = "an unknown processor", .cores = uv_available_parallelism()};
    uv_cpu_info_t *processors = NULL;
    int count = 0;
    if (uv_cpu_info(&processors, &count) == 0 && count > 0) {
        snprintf(machine.processor, sizeof machine.processor, "%s", processors[0].model);
    }
    uv_free_cpu_info(processors, count);
    return machine;
}

static void print_ratios(const Bench *bench)
{
    const char *heading = "ratios: above 1, drover is the better\n";
    for (uint32_t i = 0; i < bench->results.count; i++) {
        if (bench->results.items[i].is_ratio) {
            fputs(heading, stdout);
            heading = "";
            print_result(&bench->results.items[i], bench->results.items[i].benchmark);
        }
    }
}

static void write_machine(Json *json, const Machine *machine)
{
    json_begin_object(json, "machine");
    json_text(json, "processor", machine->processor);
    json_unsigned(json, "cores", machine->cores);
    json_text(json, "compiler", BENCH_COMPILER);
    json_end_object(json);
}

static void write_bars(Json *json, const Bench *bench)
{
    json_begin_object(json, "bars");
    for (uint32_t i = 0; i < bench->results.count; i++) {
        const Result *result = &bench->results.items[i];
        if (result->is_ratio && result->goal.least != 0) {
            json_exact(json, result->name, result->goal.least);
        }
    }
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
    write_machine(&json, &bench->machine);
    write_values(&json, bench, NULL);
    write_bars(&json, bench);
    json_begin_object(&json, "figures");
    for (size_t i = 0; i < COUNT_OF(LISTINGS); i++) {
        if (chosen[i]) {
            write_values(&json, bench, LISTINGS[i].name);
        }
    }
    json_end_object(&json);
    json_begin_array(&json, "skipped");
    for (uint32_t i = 0; i < bench->skips.count; i++) {
        json_text(&json, NULL, bench->skips.items[i]);
    }
    json_end_array(&json);
    json_begin_array(&json, "missed");
    for (uint32_t i = 0; i < bench->results.count; i++) {
        if (misses_goal(&bench->results.items[i])) {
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
    Bench bench = {.machine = describe_machine(), .runs_those_named = any_chosen};
    printf("machine: %s, %u cores, %s\n\n", bench.machine.processor, bench.machine.cores,
           BENCH_COMPILER);
    for (size_t i = 0; i < COUNT_OF(LISTINGS); i++) {
        chosen[i] |= !any_chosen;
        if (chosen[i]) {
            bench.running = LISTINGS[i].name;
            printf("%s: %s\n", bench.running, LISTINGS[i].benchmark->summary);
            LISTINGS[i].benchmark->run(&bench);
            putchar('\n');
        }
    }
    print_ratios(&bench);
    if (json_path && !write_results(&bench, chosen, json_path)) {
        fprintf(stderr, "bench: cannot write %s: %s\n", json_path, strerror(errno));
        bench.failed = true;
    }
    ARRAY_FREE(&bench.results);
    ARRAY_FREE(&bench.skips);
    arena_free(&bench.names);
    return flags_finish_output("bench", bench.failed ? EXIT_FAILED : EXIT_DONE);
}
