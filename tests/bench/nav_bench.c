// Navigation beside Detour: moving an obstacle, finding a path and building, on a field of turned
// boxes and on the Moving AI maps in the folder DROVER_TEST_MAPS. The two take turns at the same
// work, and each figure is the median of the turns.

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/nav_detour.h"
#include "common/array.h"
#include "common/random.h"
#include "scene/scene.h"
#include "world/nav/nav.h"

enum {
    TURNS = 9,
    FIELD_BOXES = 300,
    FIELD_QUERIES = 1000,
    MOVES_PER_TURN = 600,
    LARGE_MAP_CELLS = 1024,
};

static const float FIELD_SIDE_CM = 20000, FIELD_RADIUS_CM = 50;

typedef ARRAY(NavQuery) Queries;
typedef ARRAY(DetourBox) Boxes;

typedef struct Field {
    float side;
    Boxes boxes;
    Nav *nav;
    double build_s;
} Field;

// Of one path, or one move.
typedef struct Race {
    double our_s, detour_s, ratio;
} Race;

typedef struct Lengths {
    double mean_excess, worst_excess; // Detour's, as a share of the true shortest
    uint32_t missed;
} Lengths;

static void place_box(Nav *nav, Slot slot, DetourBox box)
{
    float w = box.half_width, h = box.half_height;
    const Vec2 corners[] = {{-w, -h}, {w, -h}, {w, h}, {-w, h}};
    nav_place(nav, slot, &(Outline){.points = corners, .count = 4, .aligned = true},
              (Vec2){box.x, box.y}, box.heading, NO_SLOT);
}

// So many times the usual area, with as many boxes to the hectare.
static Field field_make(uint32_t times)
{
    Field field = {.side = FIELD_SIDE_CM * sqrtf((float)times)};
    Random random = random_stream(1, 0);
    for (uint32_t i = 0; i < FIELD_BOXES * times; i++) {
        DetourBox box;
        box.x = random_between(&random, 0, field.side);
        box.y = random_between(&random, 0, field.side);
        box.half_width = random_between(&random, 50, 250);
        box.half_height = random_between(&random, 50, 250);
        box.heading = random_between(&random, 0, 360);
        ARRAY_PUSH(&field.boxes, box);
    }
    double began = bench_cpu_seconds();
    Vec2 size = {field.side, field.side};
    field.nav = nav_create(size, NULL, 0);
    for (uint32_t i = 0; i < field.boxes.count; i++) {
        place_box(field.nav, i, field.boxes.items[i]);
    }
    nav_visit_cells(field.nav, (Box){{0, 0}, size}, FIELD_RADIUS_CM, NULL, NULL);
    nav_forget_changes(field.nav);
    field.build_s = bench_cpu_seconds() - began;
    return field;
}

static void field_free(Field *field)
{
    nav_destroy(field->nav);
    ARRAY_FREE(&field->boxes);
}

// Puts boxes up to a metre from where they began, in Detour if it is given and otherwise in the
// field's own Nav. Returns the time for one, until the mesh is whole again; negative on failure.
static double time_moves(const Field *field, DetourNav *detour, int turn)
{
    const Vec2 reach = {700, 700};
    Random random = random_stream(2, (uint64_t)turn);
    bool fine = true;
    double began = bench_cpu_seconds();
    for (int i = 0; i < MOVES_PER_TURN; i++) {
        uint32_t index = random_below(&random, field->boxes.count);
        DetourBox box = field->boxes.items[index];
        Box changed = box_around((Vec2){box.x, box.y}, reach);
        box.x += random_between(&random, -100, 100);
        box.y += random_between(&random, -100, 100);
        box.heading += random_between(&random, -20, 20);
        if (detour) {
            fine &= detour_nav_move(detour, index, box);
        } else {
            place_box(field->nav, index, box);
            nav_visit_cells(field->nav, changed, FIELD_RADIUS_CM, NULL, NULL);
            nav_forget_changes(field->nav);
        }
    }
    return fine ? (bench_cpu_seconds() - began) / MOVES_PER_TURN : -1;
}

static Race race_of(double *ours, double *theirs)
{
    double ratios[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        ratios[turn] = theirs[turn] / ours[turn];
    }
    return (Race){bench_median(ours, TURNS), bench_median(theirs, TURNS),
                  bench_median(ratios, TURNS)};
}

static double detour_length(DetourNav *detour, NavQuery query)
{
    return detour_nav_path(detour, query.from.x, query.from.y, query.to.x, query.to.y);
}

// Leaves only the queries that both can answer.
static Lengths compare_lengths(Nav *nav, DetourNav *detour, Queries *queries)
{
    Lengths lengths = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < queries->count; i++) {
        NavQuery query = queries->items[i];
        NavPath path = nav_find_path(nav, query);
        double theirs = detour_length(detour, query);
        lengths.missed += path.result == NAV_FOUND && theirs < 0;
        if (path.length > 0 && theirs >= 0) {
            lengths.mean_excess += theirs / path.length - 1;
            lengths.worst_excess = fmax(lengths.worst_excess, theirs / path.length - 1);
            queries->items[kept++] = query;
        }
    }
    queries->count = kept;
    lengths.mean_excess /= kept;
    return lengths;
}

static Race race_paths(Nav *nav, DetourNav *detour, const Queries *queries)
{
    double ours[TURNS], theirs[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        double began = bench_cpu_seconds();
        for (uint32_t i = 0; i < queries->count; i++) {
            nav_find_path(nav, queries->items[i]);
        }
        double between = bench_cpu_seconds();
        for (uint32_t i = 0; i < queries->count; i++) {
            detour_length(detour, queries->items[i]);
        }
        theirs[turn] = (bench_cpu_seconds() - between) / queries->count;
        ours[turn] = (between - began) / queries->count;
    }
    return race_of(ours, theirs);
}

static void report(Bench *bench, const char *place, const char *figure, double value,
                   const char *meaning)
{
    char name[128];
    snprintf(name, sizeof name, "%s_%s", place, figure);
    bench_figure(bench, name, value, NO_GOAL, meaning);
}

// Returns Detour's time over ours, and frees the queries.
static double run_paths(Bench *bench, const char *place, Nav *nav, DetourNav *detour,
                        Queries queries)
{
    Lengths lengths = compare_lengths(nav, detour, &queries);
    Race race = race_paths(nav, detour, &queries);
    report(bench, place, "path_us", race.our_s * 1e6, "one shortest path");
    report(bench, place, "detour_path_us", race.detour_s * 1e6, "Detour's path, made straight");
    report(bench, place, "detour_mean_excess_percent", lengths.mean_excess * 100,
           "its length over the shortest; cut corners count for it");
    report(bench, place, "detour_worst_excess_percent", lengths.worst_excess * 100, "at worst");
    if (lengths.missed > 0) {
        report(bench, place, "detour_missed_paths", lengths.missed, "left out of both times");
    }
    ARRAY_FREE(&queries);
    return race.ratio;
}

static void run_moves(Bench *bench, const Field *field, DetourNav *detour)
{
    Field large = field_make(10);
    double ours[TURNS], theirs[TURNS], growth[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        ours[turn] = time_moves(field, NULL, turn);
        theirs[turn] = time_moves(field, detour, turn);
        growth[turn] = time_moves(&large, NULL, turn) / ours[turn];
        if (theirs[turn] < 0) {
            bench_fail(bench, "Detour refused to move an obstacle");
        }
    }
    Race race = race_of(ours, theirs);
    report(bench, "field", "move_us", race.our_s * 1e6, "moving one box, until the mesh is whole");
    report(bench, "field", "detour_move_us", race.detour_s * 1e6, "the same in its tile cache");
    bench_ratio(bench, "obstacle_move_vs_detour", race.ratio, AT_LEAST(3), "moving one box");
    bench_figure(bench, "move_in_tenfold_world_times", bench_median(growth, TURNS), AT_MOST(1.25),
                 "its cost with ten times the area and boxes");
    field_free(&large);
}

static void run_field(Bench *bench)
{
    Field field = field_make(1);
    double began = bench_cpu_seconds();
    DetourNav *detour =
        detour_nav_create_field(field.side, FIELD_RADIUS_CM, field.boxes.items, field.boxes.count);
    double detour_build_s = bench_cpu_seconds() - began;
    if (!detour) {
        bench_fail(bench, "Detour could not build the field");
        field_free(&field);
        return;
    }
    report(bench, "field", "build_ms", field.build_s * 1e3, "200 m, 300 turned boxes, radius 50");
    report(bench, "field", "detour_build_ms", detour_build_s * 1e3, "Recast and its tile cache");
    Queries queries = {0};
    Random random = random_stream(3, 0);
    while (queries.count < FIELD_QUERIES) {
        float at[4];
        for (int i = 0; i < 4; i++) {
            at[i] = random_between(&random, 0, field.side);
        }
        NavQuery query = {{at[0], at[1]}, {at[2], at[3]}, FIELD_RADIUS_CM, NO_SLOT, false, 0};
        if (nav_find_path(field.nav, query).result == NAV_FOUND) {
            ARRAY_PUSH(&queries, query);
        }
    }
    bench_ratio(bench, "path_vs_detour_field",
                run_paths(bench, "field", field.nav, detour, queries), AT_LEAST(1.5),
                "finding a whole path between two random spots");
    run_moves(bench, &field, detour);
    detour_nav_destroy(detour);
    field_free(&field);
}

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
    Problems problems = {0};
    Scene *scene = scene_load(path, &problems);
    problems_free(&problems);
    if (!scene) {
        bench_fail(bench, "cannot load %s", path);
        return 0;
    }
    double began = bench_cpu_seconds();
    Nav *nav = make_whole_nav(scene);
    double between = bench_cpu_seconds(), ratio = 0;
    DetourNav *detour = make_detour_map(scene);
    double ended = bench_cpu_seconds();
    if (detour) {
        report(bench, name, "build_ms", (between - began) * 1e3, "the whole mesh, radius 0");
        report(bench, name, "detour_build_ms", (ended - between) * 1e3, "Recast, in tiles");
        ratio = run_paths(bench, name, nav, detour, read_queries(table));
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
    double product = 1;
    for (size_t i = 0; i < tables.gl_pathc; i++) {
        product *= run_map(bench, tables.gl_pathv[i]);
    }
    bench_ratio(bench, "path_vs_detour_maps", pow(product, 1.0 / (double)tables.gl_pathc),
                AT_LEAST(0.5), "geometric mean; ours are exact, and Detour's are not");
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
    Problems problems = {0};
    Scene *scene = scene_load_files(&file, 1, &problems);
    if (scene) {
        Nav *nav = make_whole_nav(scene);
        double built = bench_cpu_seconds();
        NavQuery across = {.to = scene->size, .walker = NO_SLOT, .approach = true};
        across.from = vec2_scale(scene->size, 0.01f);
        if (nav_find_path(nav, across).length < scene->size.x) {
            bench_fail(bench, "no path crosses the large map");
        }
        report(bench, "large_map", "path_ms", (bench_cpu_seconds() - built) * 1e3,
               "corner to corner of 1,024 x 1,024 cells, a quarter blocked");
        bench_figure(bench, "large_map_load_s", built - began, AT_MOST(5),
                     "reading it and building its whole mesh");
        bench_figure(bench, "large_map_mb", (double)(bench_heap_bytes() - bytes_before) / 1e6,
                     AT_MOST(500), "its walls, its mesh and that search");
        nav_destroy(nav);
        scene_free(scene);
    } else {
        bench_fail(bench, "cannot load the large map");
    }
    problems_free(&problems);
    ARRAY_FREE(&text);
}

static void run(Bench *bench)
{
    run_field(bench);
    run_maps(bench);
    run_large_map(bench);
}

const Benchmark nav_benchmark = {"obstacles and shortest paths, beside Detour", run};
