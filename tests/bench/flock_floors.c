// A pair of neighbours needs a root and a division, and the processor has one unit for both: so the
// kernel's floor is a bare loop of them. Sorting, motion and publishing only move data, and theirs
// is a plain copy of as many bytes as they write. Each part takes turns with its floor.

#include "bench/flock_floors.h"

#include <stdio.h>

#include "base/memory.h"
#include "os/clock.h"
#include "world/flock/body_state.h"

enum {
    TURNS = 15,
    LANES = 8, // of the bare loop, which is written for AVX2
};

// The steps of a bare loop, of LANES pairs each.
typedef struct PairCounts {
    uint64_t issued; // by the kernel's main loop, whose lanes share their candidates
    uint64_t needed; // if every lane always held a true neighbour
} PairCounts;

typedef enum Part {
    PART_SORT,
    PART_KERNEL,
    PART_MOTION,
    PART_PUBLISH,
    PART_COUNT,
} Part;

typedef struct Stopwatch {
    double last_s;
    double phase_ms[PHASE_COUNT];
} Stopwatch;

static double lap_ms(Stopwatch *watch)
{
    double start_s = watch->last_s;
    watch->last_s = bench_cpu_seconds();
    return (watch->last_s - start_s) * 1000;
}

static void time_phase(void *context, Phase phase)
{
    Stopwatch *watch = context;
    watch->phase_ms[phase] = lap_ms(watch);
}

static void count_block(const Crowd *crowd, Span block, PairCounts *counts)
{
    const Grid *grid = &crowd->grid;
    const Vec2 first = grid_entry(grid, block.first).motion.position;
    Box box = {first, first};
    for (uint32_t i = block.first; i < block.end; i++) {
        box = box_include(box, grid_entry(grid, i).motion.position);
    }
    const Box outer = box_grow(box, MEETING_RANGE_CM);
    const Span rows = grid_rows_between(grid, outer.min.y, outer.max.y);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        const Span span = grid_span_between(grid, row, outer.min.x, outer.max.x);
        for (uint32_t other = span.first; other < span.end; other++) {
            Vec2 there = grid_entry(grid, other).motion.position;
            counts->issued += vec2_distance(there, box_clamp(box, there)) <= MEETING_RANGE_CM;
            for (uint32_t i = block.first; i < block.end; i++) {
                float distance = vec2_distance(there, grid_entry(grid, i).motion.position);
                counts->needed += i != other && distance <= MEETING_RANGE_CM;
            }
        }
    }
}

// On the plains, the neighbour radius is the range of meetings.
static PairCounts count_pairs(const Crowd *crowd)
{
    PairCounts counts = {0};
    for (uint32_t row = 0; row < crowd->grid.rows.count; row++) {
        const Span span = crowd->grid.rows.items[row].span;
        for (uint32_t first = span.first; first < span.end; first += LANES) {
            uint32_t end = first + LANES < span.end ? first + LANES : span.end;
            count_block(crowd, (Span){first, end}, &counts);
        }
    }
    // At the least, each member looks around when its row has its turn.
    counts.issued /= COASTING_TICKS;
    counts.needed /= LANES * COASTING_TICKS;
    return counts;
}

static void take_roots_and_divide(uint64_t steps)
{
#if defined(__x86_64__)
    const float value = 1.7f;
    __asm__ volatile("vbroadcastss %1, %%ymm0\n"
                     "1: vsqrtps %%ymm0, %%ymm1\n"
                     "vdivps %%ymm0, %%ymm0, %%ymm2\n"
                     "dec %0\n"
                     "jnz 1b\n"
                     "vzeroupper"
                     : "+r"(steps)
                     : "m"(value)
                     : "xmm0", "xmm1", "xmm2", "cc");
#else
    (void)steps;
#endif
}

static void time_parts(Plains *plains, double part_ms[PART_COUNT])
{
    World *world = plains->world;
    Bodies *bodies = bodies_of(world);
    Stopwatch watch = {.last_s = bench_cpu_seconds()};
    world->options.phase_ended = time_phase;
    world->options.context = &watch;
    world_step(world, NULL, 0);
    world->options.phase_ended = NULL;
    world->options.context = NULL;
    world_publish(world);
    part_ms[PART_PUBLISH] = lap_ms(&watch);
    part_ms[PART_MOTION] = watch.phase_ms[PHASE_MOVE];

    // The crowd outlasts its tick, so the kernel can go over it again.
    for (uint32_t row = 0; row < bodies->crowd.grid.rows.count; row++) {
        bodies->crowd.kernel(&bodies->crowd, row);
    }
    part_ms[PART_KERNEL] = lap_ms(&watch);
}

static double time_sort(const World *world, Grid *grid)
{
    const Bodies *bodies = bodies_of(world);
    const GridInput input = {.row_height_cm = MEETING_RANGE_CM,
                             .height_cm = world->scene->size.y,
                             .motions = world->motions.items,
                             .links = bodies->free.items,
                             .link_count = bodies->free.count,
                             .entries = bodies->driven_circles.items,
                             .entry_count = bodies->driven_circles.count};
    Stopwatch watch = {.last_s = bench_cpu_seconds()};
    grid_sort(grid, &input, NULL);
    return lap_ms(&watch);
}

static void time_floors(const Grid *grid, PairCounts pairs, Bytes *to, double floor_ms[PART_COUNT])
{
    static const size_t BYTES_EACH[PART_COUNT] = {
        [PART_SORT] = sizeof(GridEntry),
        [PART_MOTION] = sizeof(Motion) + sizeof(float),
        [PART_PUBLISH] = sizeof(Motion) + sizeof(float),
    };
    ARRAY_RESIZE(to, grid->count * sizeof(GridEntry));
    Stopwatch watch = {.last_s = bench_cpu_seconds()};
    for (Part part = 0; part < PART_COUNT; part++) {
        if (part == PART_KERNEL) {
            take_roots_and_divide(pairs.issued);
        } else {
            memcpy(to->items, grid->by_row, grid->count * BYTES_EACH[part]);
        }
        floor_ms[part] = lap_ms(&watch);
    }
}

static void report(Bench *bench, Part part, double part_ms, double floor_ms)
{
    static const struct {
        const char *name, *part, *floor;
    } PARTS[PART_COUNT] = {
        [PART_SORT] = {"sort", "into the grid", "a copy of its bytes"},
        [PART_KERNEL] = {"kernel", "all the rules between bodies",
                         "the roots and divisions that its main loop issues"},
        [PART_MOTION] = {"motion", "of sheep and herders, with the walls", "a copy of its bytes"},
        [PART_PUBLISH] = {"publish", "the view", "a copy of its bytes"},
    };
    char name[40];
    snprintf(name, sizeof name, "phase_%s_ms", PARTS[part].name);
    bench_figure(bench, name, part_ms, NO_GOAL, PARTS[part].part);
    snprintf(name, sizeof name, "phase_%s_floor_ms", PARTS[part].name);
    bench_figure(bench, name, floor_ms, NO_GOAL, PARTS[part].floor);
}

static void measure(Bench *bench, Plains *plains)
{
    plains_run(plains, 1, CLOCK_MONOTONIC);
    const Crowd *crowd = &bodies_of(plains->world)->crowd;
    const PairCounts pairs = count_pairs(crowd);

    Grid grid = {0};
    Bytes copy = {0};
    double part_ms[PART_COUNT][TURNS], floor_ms[PART_COUNT][TURNS];
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        double parts[PART_COUNT], floors[PART_COUNT];
        time_parts(plains, parts);
        parts[PART_SORT] = time_sort(plains->world, &grid);
        time_floors(&crowd->grid, pairs, &copy, floors);
        for (Part part = 0; part < PART_COUNT; part++) {
            part_ms[part][turn] = parts[part];
            floor_ms[part][turn] = floors[part];
        }
    }
    for (Part part = 0; part < PART_COUNT; part++) {
        report(bench, part, bench_median(part_ms[part], TURNS),
               bench_median(floor_ms[part], TURNS));
    }
    double needed_share = (double)pairs.needed / (double)pairs.issued;
    bench_figure(bench, "kernel_true_floor_ms",
                 bench_median(floor_ms[PART_KERNEL], TURNS) * needed_share, NO_GOAL,
                 "the share of that floor which true neighbours need");
    grid_free(&grid);
    ARRAY_FREE(&copy);
}

void flock_measure_floors(Bench *bench, const Plains *plains)
{
    if (!simd_is_available(SIMD_AVX2)) {
        bench_skip(bench, "the floors, which are written for AVX2");
        return;
    }
    Plains copy = plains_copy(bench, plains, SIMD_AVX2, NULL);
    if (copy.world) {
        measure(bench, &copy);
        plains_close(&copy);
    }
}
