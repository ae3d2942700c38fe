#include "crowd/thinning.h"

enum {
    FULL_WEIGHT = MOST_SMALL_SEEN_IN_SQUARE / MOST_SEEN_IN_SQUARE,
    MOST_SQUARES_IN_ROW = 1 << 24,
    GLANCE_STEP = MOST_SEEN_IN_SQUARE / 4,
};

_Static_assert(MOST_SEEN_IN_SQUARE % 4 == 0, "four glances span an overfull square");

static const float FULL_WEIGHT_RADIUS_CM = 50;

// A glance at a few bodies, which is all that an ordinary row costs. Those of an overfull square
// are side by side in the grid, so it holds some pair that is three steps apart.
static bool may_be_overfull(const Grid *grid, uint32_t row)
{
    const Span span = grid->rows.items[row].span;
    for (uint32_t i = span.first; i + 3 * GLANCE_STEP < span.end; i += GLANCE_STEP) {
        float cell_cm = 1 / grid->rows.items[row].cells_per_cm;
        if (grid->x[i + 3 * GLANCE_STEP] - grid->x[i] <= MEETING_RANGE_CM + 2 * cell_cm + 1) {
            return true;
        }
    }
    return false;
}

static uint32_t weight_of(const Traits *traits)
{
    float size = traits->radius / FULL_WEIGHT_RADIUS_CM;
    return (uint32_t)float_clamp(size * size * FULL_WEIGHT, 1, FULL_WEIGHT);
}

static SquareLoad *load_at(Thinning *thinning, uint32_t row, float x)
{
    uint64_t square = (uint64_t)row << 32 | grid_clamp(x / MEETING_RANGE_CM, MOST_SQUARES_IN_ROW);
    uint32_t index = int_map_get(&thinning->squares, square);
    if (index == INT_MAP_ABSENT) {
        index = thinning->loads.count;
        int_map_set(&thinning->squares, square, index);
        ARRAY_PUSH(&thinning->loads, (SquareLoad){0});
    }
    return &thinning->loads.items[index];
}

// Returns whether any square is overfull.
static bool weigh_squares(Thinning *thinning, const Grid *grid, const Traits *traits)
{
    bool is_overfull = false;
    for (uint32_t row = 0; row < grid->rows.count; row++) {
        const Span span = may_be_overfull(grid, row) ? grid->rows.items[row].span : (Span){0, 0};
        for (uint32_t i = span.first; i < span.end; i++) {
            SquareLoad *load = load_at(thinning, row, grid->x[i]);
            load->total += weight_of(&traits[grid->traits[i]]);
            is_overfull |= load->total > MOST_SMALL_SEEN_IN_SQUARE;
        }
    }
    return is_overfull;
}

// Each body earns its square a share of one place, as Bresenham's line is drawn in pixels.
static bool is_seen(SquareLoad *load)
{
    load->credit += MOST_SMALL_SEEN_IN_SQUARE;
    bool is_earned = load->credit >= load->total;
    load->credit -= is_earned ? load->total : 0;
    return is_earned;
}

static void take_sample(Thinning *thinning, const Grid *grid)
{
    thinning->sample.count = 0;
    for (uint32_t row = 0; row < grid->rows.count; row++) {
        const Span span = grid->rows.items[row].span;
        const bool is_weighed = may_be_overfull(grid, row);
        for (uint32_t i = span.first; i < span.end; i++) {
            if (!is_weighed || is_seen(load_at(thinning, row, grid->x[i]))) {
                ARRAY_PUSH(&thinning->sample, grid_entry(grid, i));
            }
        }
    }
}

const Grid *thinning_apply(Thinning *thinning, const Grid *grid, const Traits *traits,
                           float height_cm, Workers *workers)
{
    if (thinning->loads.count > 0) {
        thinning->loads.count = 0;
        int_map_clear(&thinning->squares);
    }
    if (!weigh_squares(thinning, grid, traits)) {
        return grid;
    }
    take_sample(thinning, grid);
    const GridInput input = {.row_height_cm = MEETING_RANGE_CM,
                             .height_cm = height_cm,
                             .entries = thinning->sample.items,
                             .entry_count = thinning->sample.count};
    grid_sort(&thinning->grid, &input, workers);
    return &thinning->grid;
}

void thinning_free(Thinning *thinning)
{
    int_map_free(&thinning->squares);
    ARRAY_FREE(&thinning->loads);
    ARRAY_FREE(&thinning->sample);
    grid_free(&thinning->grid);
}
