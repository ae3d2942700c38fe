#include "replication/track_grid.h"

#include <string.h>

#include "replication/tracks.h"

enum {
    LANES = 4,
    MEMBERS_PER_JOB = 8192,
};

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Masks __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef uint32_t Bits __attribute__((vector_size(LANES * sizeof(uint32_t))));

// A viewpoint reads one run of cells in each row, so narrow cells cost nothing to visit.
static const float COLUMNS_PER_REACH = 16;
static const float ROWS_PER_REACH = 4;
static const float LONGEST_DRIFT_CM = 250;

void track_grid_clear(TrackGrid *grid)
{
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        grid->levels[i].members.count = 0;
        grid->levels[i].reach_squared = 0;
        grid->levels[i].core_squared = INFINITY;
    }
}

void track_grid_add(TrackGrid *grid, Slot slot, Vec2 position, float enter_squared,
                    float leave_squared)
{
    // A float's exponent is its logarithm. The first level takes all distances up to 512 cm.
    uint32_t bits;
    memcpy(&bits, &leave_squared, sizeof bits);
    int index = ((int)(bits >> 23) - 127) / 2 - 8;
    index = index < 0 ? 0 : index < GRID_LEVEL_COUNT ? index : GRID_LEVEL_COUNT - 1;

    GridLevel *level = &grid->levels[index];
    level->reach_squared = float_max(level->reach_squared, leave_squared);
    level->core_squared = float_min(level->core_squared, enter_squared);
    ARRAY_RESERVE(&level->members, level->members.count + 1);
    GridMember *member = &level->members.items[level->members.count++];
    member->position = position;
    member->slot = slot;
}

// What lies outside the world counts as being in the nearest cell.
static uint32_t cell_along(float cm, float cells_per_cm, uint32_t count)
{
    return (uint32_t)(int32_t)float_clamp(cm * cells_per_cm, 0, (float)(count - 1));
}

// Cells grow until there are no more of them than members, so a large world costs nothing.
static void choose_cells(GridLevel *level, Vec2 world_size)
{
    float reach_cm = float_clamp(sqrtf(level->reach_squared), 100, LIMIT_WORLD_SIDE_CM);
    Vec2 cell = {reach_cm / COLUMNS_PER_REACH, reach_cm / ROWS_PER_REACH};
    while (ceilf(world_size.x / cell.x) * ceilf(world_size.y / cell.y) >
           (float)level->members.count) {
        cell = vec2_scale(cell, 1.25f);
    }
    level->cells_per_cm = (Vec2){1 / cell.x, 1 / cell.y};
    level->columns = (uint32_t)(world_size.x / cell.x) + 1;
    level->rows = (uint32_t)(world_size.y / cell.y) + 1;
}

// A counting sort of the level's slots into sorted[first] onward.
static void sort_level(GridLevel *level, uint32_t first, Slot *sorted)
{
    uint32_t cell_count = level->columns * level->rows;
    level->starts.count = 0;
    ARRAY_RESIZE(&level->starts, cell_count + 1);
    uint32_t *starts = level->starts.items;
    GridMember *members = level->members.items;
    for (uint32_t i = 0; i < level->members.count; i++) {
        Vec2 at = members[i].position;
        members[i].cell = cell_along(at.y, level->cells_per_cm.y, level->rows) * level->columns +
                          cell_along(at.x, level->cells_per_cm.x, level->columns);
        starts[members[i].cell]++;
    }
    for (uint32_t cell = 0; cell <= cell_count; cell++) {
        first += starts[cell];
        starts[cell] = first;
    }
    for (uint32_t i = 0; i < level->members.count; i++) {
        sorted[--starts[members[i].cell]] = members[i].slot;
    }
}

typedef struct Gathering {
    TrackGrid *grid;
    const Tracks *tracks;
    const Motion *motions;
} Gathering;

// After a sort, all but the present position has to be fetched anew.
static void gather_lasting(TrackGrid *grid, const Track *tracks, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const Track *track = &tracks[grid->slots.items[i]];
        grid->previous_x.items[i] = track->previous.x;
        grid->previous_y.items[i] = track->previous.y;
        grid->enter_squared.items[i] = track->enter_squared;
        grid->leave_squared.items[i] = track->leave_squared;
    }
}

static void gather(void *context, uint32_t job, uint32_t thread)
{
    (void)thread;
    const Gathering *work = context;
    TrackGrid *grid = work->grid;
    uint32_t first = job * MEMBERS_PER_JOB;
    uint32_t end = grid->count - first > MEMBERS_PER_JOB ? first + MEMBERS_PER_JOB : grid->count;
    if (grid->is_newly_sorted) {
        gather_lasting(grid, work->tracks->items, first, end);
    }
    const uint16_t *news = work->tracks->news.items;
    for (uint32_t i = first; i < end; i++) {
        Slot slot = grid->slots.items[i];
        grid->x.items[i] = work->motions[slot].position.x;
        grid->y.items[i] = work->motions[slot].position.y;
        grid->has_news.items[i] = -(news[slot] != 0);
    }
}

void track_grid_sort(TrackGrid *grid, Vec2 world_size)
{
    uint32_t count = 0;
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        count += grid->levels[i].members.count;
    }
    // The last lanes of a search read past the end.
    ARRAY_RESIZE(&grid->slots, count + LANES);
    ARRAY_RESIZE(&grid->x, count + LANES);
    ARRAY_RESIZE(&grid->y, count + LANES);
    ARRAY_RESIZE(&grid->previous_x, count + LANES);
    ARRAY_RESIZE(&grid->previous_y, count + LANES);
    ARRAY_RESIZE(&grid->enter_squared, count + LANES);
    ARRAY_RESIZE(&grid->leave_squared, count + LANES);
    ARRAY_RESIZE(&grid->has_news, count + LANES);

    uint32_t first = 0;
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        GridLevel *level = &grid->levels[i];
        if (level->members.count > 0) {
            choose_cells(level, world_size);
            sort_level(level, first, grid->slots.items);
            first += level->members.count;
        }
    }
    grid->count = count;
    grid->drift_cm = 0;
    grid->is_newly_sorted = true;
    grid->shows_stillness = false;
}

void track_grid_note_tick(TrackGrid *grid, float step_cm, bool has_news)
{
    grid->step_cm = step_cm;
    grid->drift_cm += step_cm;
    grid->is_still = step_cm == 0 && !has_news;
    grid->shows_stillness &= grid->is_still;
}

bool track_grid_has_drifted(const TrackGrid *grid)
{
    return grid->drift_cm > LONGEST_DRIFT_CM;
}

static void swap(Coordinates *a, Coordinates *b)
{
    Coordinates kept = *a;
    *a = *b;
    *b = kept;
}

void track_grid_refresh(TrackGrid *grid, const Tracks *tracks, const Motion *motions,
                        Workers *workers)
{
    if (!grid->shows_stillness) {
        swap(&grid->x, &grid->previous_x);
        swap(&grid->y, &grid->previous_y);
        workers_run(workers, (grid->count + MEMBERS_PER_JOB - 1) / MEMBERS_PER_JOB, gather,
                    &(Gathering){grid, tracks, motions});
    }
    grid->shows_stillness = grid->is_still;
    grid->is_newly_sorted = false;
}

void track_grid_free(TrackGrid *grid)
{
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        ARRAY_FREE(&grid->levels[i].members);
        ARRAY_FREE(&grid->levels[i].starts);
    }
    ARRAY_FREE(&grid->slots);
    ARRAY_FREE(&grid->x);
    ARRAY_FREE(&grid->y);
    ARRAY_FREE(&grid->previous_x);
    ARRAY_FREE(&grid->previous_y);
    ARRAY_FREE(&grid->enter_squared);
    ARRAY_FREE(&grid->leave_squared);
    ARRAY_FREE(&grid->has_news);
}

static Floats load(const float *values)
{
    Floats lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

// The same operations as vec2_distance_squared(), so the grid and the rules never disagree.
static Floats distances_squared(Vec2 from, const float *x, const float *y)
{
    Floats dx = load(x) - from.x;
    Floats dy = load(y) - from.y;
    return dx * dx + dy * dy;
}

typedef struct Search {
    const TrackGrid *grid;
    Vec2 viewpoint, previous;
    Slots *found;
} Search;

static Masks load_news(const TrackGrid *grid, uint32_t i)
{
    Masks has_news;
    memcpy(&has_news, grid->has_news.items + i, sizeof has_news);
    return has_news;
}

// Which of the members from `i` on are to be reported.
static inline Masks test_lanes(const Search *search, uint32_t i)
{
    const TrackGrid *grid = search->grid;
    Floats now = distances_squared(search->viewpoint, grid->x.items + i, grid->y.items + i);
    Floats before =
        distances_squared(search->previous, grid->previous_x.items + i, grid->previous_y.items + i);
    Floats enter = load(grid->enter_squared.items + i);
    Floats leave = load(grid->leave_squared.items + i);
    Masks is_near = now <= leave;
    return ((now <= enter) & ~(before <= enter)) | (~is_near & (before <= leave)) |
           (is_near & load_news(grid, i));
}

// Hits are too rare to store as they come and too common to branch on, so they gather as bits.
// Members in the core are known to be within entering distance in both ticks.
static inline void search_run(const Search *search, uint32_t first, uint32_t end, bool is_core)
{
    Slots *found = search->found;
    for (; first < end; first += 32) {
        uint32_t count = end - first < 32 ? end - first : 32;
        Bits lane_bits = {1, 2, 4, 8};
        Bits hits = {0};
        for (uint32_t i = first; i < first + count; i += LANES) {
            hits |=
                (Bits)(is_core ? load_news(search->grid, i) : test_lanes(search, i)) & lane_bits;
            lane_bits <<= LANES;
        }
        uint32_t bits = (hits[0] | hits[1] | hits[2] | hits[3]) & (UINT32_MAX >> (32 - count));
        for (; bits != 0; bits &= bits - 1) {
            found->items[found->count++] = search->grid->slots.items[first + __builtin_ctz(bits)];
        }
    }
}

static float half_chord(float radius_cm, float gap_cm)
{
    return sqrtf(float_max(0, radius_cm * radius_cm - gap_cm * gap_cm));
}

static void search_level(const Search *search, const GridLevel *level, float radius_cm,
                         float core_cm)
{
    Vec2 from = search->viewpoint;
    Vec2 scale = level->cells_per_cm;
    float row_cm = 1 / scale.y;
    uint32_t top = cell_along(from.y - radius_cm, scale.y, level->rows);
    uint32_t middle = cell_along(from.y, scale.y, level->rows);
    uint32_t bottom = cell_along(from.y + radius_cm, scale.y, level->rows);
    for (uint32_t row = top; row <= bottom; row++) {
        float to_top_cm = fabsf(from.y - (float)row * row_cm);
        float to_bottom_cm = fabsf(from.y - (float)(row + 1) * row_cm);
        float outer_cm =
            half_chord(radius_cm, row == middle ? 0 : float_min(to_top_cm, to_bottom_cm));
        // The first and last rows also hold whatever is beyond them.
        bool has_core = row > 0 && row + 1 < level->rows;
        float inner_cm = has_core ? half_chord(core_cm, float_max(to_top_cm, to_bottom_cm)) : 0;

        const uint32_t *starts = level->starts.items + row * level->columns;
        uint32_t first = starts[cell_along(from.x - outer_cm, scale.x, level->columns)];
        uint32_t core_first = starts[cell_along(from.x - inner_cm, scale.x, level->columns) + 1];
        uint32_t core_end = starts[cell_along(from.x + inner_cm, scale.x, level->columns)];
        uint32_t end = starts[cell_along(from.x + outer_cm, scale.x, level->columns) + 1];
        ARRAY_RESERVE(search->found, search->found->count + (end - first));
        if (core_first < core_end) {
            search_run(search, first, core_first, false);
            search_run(search, core_first, core_end, true);
            first = core_end;
        }
        search_run(search, first, end, false);
    }
}

void track_grid_find(const TrackGrid *grid, Vec2 viewpoint, const Vec2 *previous, Slots *found)
{
    if (grid->is_still && previous && vec2_equal(viewpoint, *previous)) {
        return;
    }
    // Nothing compares as near to a NaN.
    Search search = {grid, viewpoint, previous ? *previous : (Vec2){NAN, NAN}, found};
    const float rounding_cm = 2;
    const float farthest_cm = 1e12f;
    float margin_cm = grid->step_cm + grid->drift_cm + rounding_cm +
                      (previous ? vec2_distance(viewpoint, *previous) : 0);
    for (int i = 0; i < GRID_LEVEL_COUNT; i++) {
        const GridLevel *level = &grid->levels[i];
        if (level->members.count > 0) {
            float core_cm = float_clamp(sqrtf(level->core_squared) - margin_cm, 0, farthest_cm);
            search_level(&search, level,
                         float_min(sqrtf(level->reach_squared), farthest_cm) + margin_cm,
                         previous ? core_cm : 0);
        }
    }
}
