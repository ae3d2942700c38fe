// Paths on grid maps: beside Detour on the Moving AI maps in the folder DROVER_TEST_MAPS, and alone
// on one that is as large and intricate as a map can be.

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "bench/nav_race.h"
#include "bench/worlds.h"

enum {
    LARGE_MAP_CELLS = 1024
};

static Queries read_queries(const char *path)
{
    Queries queries = {0};
    FILE *file = fopen(path, "r");
    char line[256];
    while (file && fgets(line, sizeof line, file)) {
        char *rest = line;
        float at[4];
        for (int i = 0; i < 4; i++) {
            at[i] = strtof(rest, &rest);
        }
        if (rest != line) {
            ARRAY_PUSH(&queries, (NavQuery){{at[0], at[1]}, {at[2], at[3]}, .walker = NO_SLOT});
        }
    }
    if (file) {
        fclose(file);
    }
    return queries;
}

// A Moving AI map's walls are all upright rectangles.
static DetourNav *make_detour_map(const Scene *scene)
{
    Boxes walls = {0};
    for (uint32_t i = 0; i < scene->wall_count; i++) {
        for (uint32_t j = 0; j < scene->walls[i].solid_count; j++) {
            const Vec2 *corners = scene->walls[i].solids[j].points;
            Vec2 middle = vec2_lerp(corners[0], corners[2], 0.5f);
            ARRAY_PUSH(&walls, (DetourBox){middle.x, middle.y, fabsf(middle.x - corners[0].x),
                                           fabsf(middle.y - corners[0].y), 0});
        }
    }
    DetourNav *detour =
        detour_nav_create_map(scene->size.x, scene->size.y, walls.items, walls.count);
    ARRAY_FREE(&walls);
    return detour;
}

static Nav *make_whole_nav(const Scene *scene)
{
    Nav *nav = nav_create(scene->size, scene->walls, scene->wall_count);
    nav_visit_cells(nav, (Box){{0, 0}, scene->size}, 0, NULL, NULL);
    return nav;
}

// Returns Detour's time for a path over ours, or 0 on failure.
static double run_map(Bench *bench, const char *table)
{
    char path[4096], name[64];
    const char *file = strrchr(table, '/') + 1;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    snprintf(path, sizeof path, "%.*s%s.map", (int)(file - table), table, name);
    Scene *scene = bench_load_scene(bench, path);
    if (!scene) {
        return 0;
    }
    double began = bench_cpu_seconds();
    Nav *nav = make_whole_nav(scene);
    double between = bench_cpu_seconds(), ratio = 0;
    DetourNav *detour = make_detour_map(scene);
    double ended = bench_cpu_seconds();
    if (detour) {
        race_report(bench, name, "build_ms", (between - began) * 1e3, "the whole mesh, radius 0");
        race_report(bench, name, "detour_build_ms", (ended - between) * 1e3, "Recast, in tiles");
        ratio = race_paths(bench, name, nav, detour, read_queries(table));
    } else {
        bench_fail(bench, "Recast could not build %s", path);
    }
    detour_nav_destroy(detour);
    nav_destroy(nav);
    scene_free(scene);
    return ratio;
}

static void run_maps(Bench *bench)
{
    const char *folder = getenv("DROVER_TEST_MAPS");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/movingai/*.lengths.tsv", folder ? folder : "");
    glob_t tables;
    if (!folder || glob(pattern, 0, NULL, &tables) != 0) {
        bench_skip(bench, "the maps: DROVER_TEST_MAPS names no folder with movingai/*.lengths.tsv");
        return;
    }
    double product = 1, worst = INFINITY;
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        double ratio = run_map(bench, tables.gl_pathv[i]);
        product *= ratio;
        worst = fmin(worst, ratio);
    }
    bench_ratio(bench, "path_vs_detour_maps", pow(product, 1.0 / (double)tables.gl_pathc),
                AT_LEAST(1.4), "geometric mean; ours are exact, and Detour's are not");
    bench_ratio(bench, "path_vs_detour_worst_map", worst, AT_LEAST(1),
                "the map on which drover does worst");
    globfree(&tables);
}

// A quarter of its cells are blocked at random, which makes about as many corners as a map can
// have.
static Bytes make_large_map(void)
{
    static const char HEADER[] = "type octile\nheight 1024\nwidth 1024\nmap\n";
    Bytes text = {0};
    bytes_append(&text, HEADER, strlen(HEADER));
    Random random = random_stream(4, 0);
    for (int row = 0; row < LARGE_MAP_CELLS; row++) {
        for (int column = 0; column < LARGE_MAP_CELLS; column++) {
            ARRAY_PUSH(&text, random_below(&random, 4) == 0 ? '@' : '.');
        }
        ARRAY_PUSH(&text, '\n');
    }
    ARRAY_PUSH(&text, '\0');
    return text;
}

static void run_large_map(Bench *bench)
{
    Bytes text = make_large_map();
    SceneFile file = {.path = "large.map", .bytes = (char *)text.items, .size = text.count - 1};
    size_t bytes_before = bench_heap_bytes();
    double began = bench_cpu_seconds();
    Scene *scene = bench_load_files(bench, &file, 1);
    if (scene) {
        Nav *nav = make_whole_nav(scene);
        double built = bench_cpu_seconds();
        NavQuery across = {.to = scene->size, .walker = NO_SLOT, .approach = true};
        across.from = vec2_scale(scene->size, 0.01f);
        if (nav_find_path(nav, across).length < scene->size.x) {
            bench_fail(bench, "no path crosses the large map");
        }
        race_report(bench, "large_map", "path_ms", (bench_cpu_seconds() - built) * 1e3,
                    "corner to corner of 1,024 x 1,024 cells, a quarter blocked");
        bench_figure(bench, "large_map_load_s", built - began, AT_MOST(5),
                     "reading it and building its whole mesh");
        bench_figure(bench, "large_map_mb", (double)(bench_heap_bytes() - bytes_before) / 1e6,
                     AT_MOST(500), "its walls, its mesh and that search");
        nav_destroy(nav);
        scene_free(scene);
    }
    ARRAY_FREE(&text);
}

static void run(Bench *bench)
{
    run_maps(bench);
    run_large_map(bench);
}

const Benchmark maps_benchmark = {"Shortest paths on grid maps, beside Detour", run};
