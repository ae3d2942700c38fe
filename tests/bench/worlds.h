// The scenes and worlds that benchmarks run.

#pragma once

#include "base/arena.h"
#include "bench/bench.h"
#include "scene/scene.h"
#include "world/world.h"

enum {
    PLAINS_SHEEP = 100000
};

// Of a square at the density of the plains, with so many sheep.
double bench_plains_side_cm(uint32_t sheep);
// The YAML of that square. It ends in its list of actors, and then `more`.
const char *bench_plains_text(uint32_t sheep, const char *more, Arena *arena);

// As scene_load() and scene_load_files(). If the result is null, the benchmark has failed.
Scene *bench_load_scene(Bench *bench, const char *name_or_path);
Scene *bench_load_files(Bench *bench, const SceneFile *files, uint32_t count);

// With the default options, stepped for so many ticks, and published after each.
World *bench_create_world(const Scene *scene, uint32_t ticks);
