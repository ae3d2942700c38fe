// What lifespans, triggers, attachments and scripts cost: those that use them, and those that do
// not.

#include "base/arena.h"
#include "bench/worlds.h"

enum {
    TICKS = 151
};

typedef struct Subject {
    Scene *scene;
    World *world;
    double tick_ms[TICKS];
} Subject;

static const char SCRIPT[] = "return {tick = function(self) self:set('n', self:get('n') + 1) end}";

static bool open_subject(Bench *bench, Subject *subject, const char *text)
{
    SceneFile files[] = {{"bench.yaml", text, strlen(text)},
                         {"count.lua", SCRIPT, sizeof SCRIPT - 1}};
    subject->scene = bench_load_files(bench, files, 2);
    subject->world = subject->scene ? bench_create_world(subject->scene, 0) : NULL;
    return subject->scene != NULL;
}

// Steps two scenes in turns. Gives the second's mean tick, and its median ratio to the first's.
static double compare(Bench *bench, const char *first, const char *second, double *second_ms)
{
    Subject subjects[2] = {0};
    double ratios[TICKS] = {0};
    *second_ms = 0;
    if (open_subject(bench, &subjects[0], first) && open_subject(bench, &subjects[1], second)) {
        for (int tick = 0; tick < TICKS; tick++) {
            for (int i = 0; i < 2; i++) {
                double start = bench_cpu_seconds();
                world_step(subjects[i].world, NULL, 0);
                world_publish(subjects[i].world);
                subjects[i].tick_ms[tick] = (bench_cpu_seconds() - start) * 1000;
            }
            ratios[tick] = subjects[1].tick_ms[tick] / subjects[0].tick_ms[tick];
            *second_ms += subjects[1].tick_ms[tick] / TICKS;
        }
    }
    for (int i = 0; i < 2; i++) {
        world_destroy(subjects[i].world);
        if (subjects[i].scene) {
            scene_free(subjects[i].scene);
        }
    }
    return bench_median(ratios, TICKS);
}

// Spread over a square at the density of the plains.
static const char *field(Arena *arena, int sheep, int idlers, int triggers, const char *more)
{
    int side = (int)bench_plains_side_cm(sheep ? sheep : idlers);
    const char *kinds[] = {"sheep", "idler", "snare"};
    int counts[] = {sheep, idlers, triggers};
    const char *text = arena_format(
        arena,
        "world: {size: [%d, %d]}\n"
        "kinds:\n"
        "  sheep: {flock: {cruise_speed: 200}}\n"
        "  idler: {lifespan: 600, tags: [idle], properties: {n: 0}}\n"
        "  snare: {trigger: {radius: 200, tasks: [{do: score, points: 1, delay: 1}]}}\n"
        "actors:\n",
        side, side);
    for (int i = 0; i < 3; i++) {
        if (counts[i] > 0) {
            text = arena_format(
                arena,
                "%s- {name: %ss, at: [%d, %d], spawner: {kind: %s, count: %d, spread: [%d, %d]}}\n",
                text, kinds[i], side / 2, side / 2, kinds[i], counts[i], side - 100, side - 100);
        }
    }
    return arena_format(arena, "%s%s", text, more);
}

static void run(Bench *bench)
{
    static const char FURNITURE[] =
        "- {at: [9, 9], script: count.lua, properties: {n: 0}, attach: {to: sheeps.1}}\n";
    Arena arena = {0};
    double ms;
    double ratio = compare(bench, field(&arena, 100000, 0, 0, ""),
                           field(&arena, 100000, 100, 10, FURNITURE), &ms);
    bench_figure(
        bench, "plain_flock_slowed_percent", (ratio - 1) * 100, AT_MOST(3),
        "100,000 sheep, once the scene also has lifespans, triggers, a rider and a script");

    compare(bench, field(&arena, 0, 1000, 0, ""), field(&arena, 0, 10000, 0, ""), &ms);
    bench_figure(bench, "idle_actors_tick_ms", ms, NO_GOAL, "10,000 idle actors with lifespans");

    ratio = compare(bench, field(&arena, 1000, 1000, 100, ""),
                    field(&arena, 10000, 10000, 1000, ""), &ms);
    bench_figure(bench, "busy_scene_tick_ms", ms, NO_GOAL,
                 "those, and 1,000 triggers among 10,000 sheep");
    bench_figure(bench, "busy_scene_growth_times", ratio, AT_MOST(15),
                 "its tick over that of a tenth of everything");
    arena_free(&arena);
}

const Benchmark actors_benchmark = {"Lifespans, triggers, attachments and scripts", run};
