// Navigation beside Detour on a field of turned boxes: building, finding a path, and moving a box.

#include "base/random.h"
#include "bench/nav_race.h"

enum {
    FIELD_BOXES = 300,
    FIELD_QUERIES = 1000,
    MOVES_PER_TURN = 600,
};

static const float FIELD_SIDE_CM = 20000, FIELD_RADIUS_CM = 50;

typedef struct Field {
    float side;
    Boxes boxes;
    Nav *nav;
    double build_s;
} Field;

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

static void run_moves(Bench *bench, const Field *field, DetourNav *detour)
{
    Field large = field_make(10);
    double ours[RACE_TURNS], theirs[RACE_TURNS], growth[RACE_TURNS];
    for (int turn = 0; turn < RACE_TURNS; turn++) {
        ours[turn] = time_moves(field, NULL, turn);
        theirs[turn] = time_moves(field, detour, turn);
        growth[turn] = time_moves(&large, NULL, turn) / ours[turn];
        if (theirs[turn] < 0) {
            bench_fail(bench, "Detour refused to move an obstacle");
        }
    }
    Race race = race_of(ours, theirs);
    race_report(bench, "field", "move_us", race.our_s * 1e6,
                "moving one box, until the mesh is whole");
    race_report(bench, "field", "detour_move_us", race.detour_s * 1e6,
                "the same in its tile cache");
    bench_ratio(bench, "obstacle_move_vs_detour", race.ratio, AT_LEAST(5), "moving one box");
    bench_figure(bench, "move_in_tenfold_world_times", bench_median(growth, RACE_TURNS),
                 AT_MOST(1.25), "its cost with ten times the area and boxes");
    field_free(&large);
}

static void run(Bench *bench)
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
    race_report(bench, "field", "build_ms", field.build_s * 1e3,
                "200 m, 300 turned boxes, radius 50");
    race_report(bench, "field", "detour_build_ms", detour_build_s * 1e3,
                "Recast and its tile cache");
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
                race_paths(bench, "field", field.nav, detour, queries), AT_LEAST(1.7),
                "finding a whole path between two random spots");
    run_moves(bench, &field, detour);
    detour_nav_destroy(detour);
    field_free(&field);
}

const Benchmark nav_benchmark = {"Obstacles and shortest paths on a field, beside Detour", run};
