// Lays a tick's bodies and threats out for the kernel, and hands it their rows.

#include "crowd/crowd.h"

#include <assert.h>

// Threats are few and reach far, so their rows are tall.
static const float THREAT_ROW_HEIGHT_CM = 7500;

enum {
    FEWEST_BODIES_TO_SHARE = 1000
};

static Workers *workers_for(uint32_t body_count, Workers *workers)
{
    return body_count < FEWEST_BODIES_TO_SHARE ? NULL : workers;
}

Workers *crowd_workers(const Crowd *crowd, Workers *workers)
{
    return workers_for(crowd->grid.count, workers);
}

static Extremes measure_row(const Crowd *crowd, uint32_t row)
{
    const Span span = crowd->grid.rows.items[row].span;
    Extremes most = {0};
    uint32_t measured = UINT32_MAX;
    for (uint32_t i = span.first; i < span.end; i++) {
        if (crowd->grid.traits[i] != measured) {
            measured = crowd->grid.traits[i];
            const Traits *traits = &crowd->traits[measured];
            assert(traits->radius >= 0 && traits->max_speed >= 0 && traits->foresight >= 0);
            most = (Extremes){float_max(most.radius, traits->radius),
                              float_max(most.max_speed, traits->max_speed),
                              float_max(most.foresight, traits->foresight)};
        }
    }
    return most;
}

static void sort_circles(Crowd *crowd, const CrowdInput *input, Workers *workers)
{
    const GridInput circles = {
        .row_height_cm = MEETING_RANGE_CM,
        .height_cm = input->height_cm,
        .motions = input->motions,
        .links = input->links,
        .link_count = input->link_count,
        .entries = input->entries,
        .entry_count = input->entry_count,
    };
    workers = workers_for(input->link_count + input->entry_count, workers);
    grid_sort(&crowd->grid, &circles, workers);

    crowd->seen =
        thinning_apply(&crowd->thinning, &crowd->grid, input->traits, input->height_cm, workers);
    crowd->traits = input->traits;
    ARRAY_RESIZE(&crowd->row_extremes, crowd->grid.rows.count);
    crowd->largest_radius = 0;
    for (uint32_t row = 0; row < crowd->row_extremes.count; row++) {
        crowd->row_extremes.items[row] = measure_row(crowd, row);
        crowd->largest_radius =
            float_max(crowd->largest_radius, crowd->row_extremes.items[row].radius);
    }
}

// One giant so widens the search only in the rows that it can reach.
float crowd_largest_radius_about(const Crowd *crowd, uint32_t row)
{
    const Extremes *rows = crowd->row_extremes.items;
    float widest_cm = rows[row].radius + crowd->largest_radius + MEETING_MARGIN_CM;
    uint32_t rows_away = grid_clamp(widest_cm / MEETING_RANGE_CM + 2, crowd->row_extremes.count);
    float largest = rows[row].radius;
    for (uint32_t away = 1; away <= rows_away; away++) {
        float radius =
            float_max(away <= row ? rows[row - away].radius : 0,
                      row + away < crowd->row_extremes.count ? rows[row + away].radius : 0);
        float between_cm = (float)(away - 1) * MEETING_RANGE_CM - 1;
        if (between_cm <=
            float_max(MEETING_RANGE_CM, rows[row].radius + radius + MEETING_MARGIN_CM)) {
            largest = float_max(largest, radius);
        }
    }
    return largest;
}

static void sort_threats(Crowd *crowd, const CrowdInput *input)
{
    crowd->threats = input->threats;
    crowd->heeded = input->heeded;
    crowd->bands = input->bands;
    crowd->longest_threat = 0;
    ARRAY_RESIZE(&crowd->threat_entries, input->threat_count);
    for (uint32_t i = 0; i < input->threat_count; i++) {
        const Threat *threat = &input->threats[i];
        crowd->threat_entries.items[i] = (GridEntry){.motion.position = threat->position, .id = i};
        crowd->longest_threat = float_max(crowd->longest_threat, threat->reach);
    }
    const GridInput threats = {
        .row_height_cm = THREAT_ROW_HEIGHT_CM,
        .height_cm = input->height_cm,
        .entries = crowd->threat_entries.items,
        .entry_count = input->threat_count,
    };
    grid_sort(&crowd->threat_grid, &threats, NULL);
}

// Lays out what a row's bodies coast on where their velocities will go. All rows do this before any
// is steered, or the cores would keep taking the lines of `held` from each other.
static void gather_held(void *context, uint32_t row, uint32_t thread)
{
    (void)thread;
    static const Vec2 NONE = {0, 0};
    const Crowd *crowd = context;
    if (crowd_all_look(crowd, row)) {
        return;
    }
    const Span span = crowd->grid.rows.items[row].span;
    const uint32_t *ids = crowd->grid.id, *traits = crowd->grid.traits;
    const bool *may_coast = crowd->may_coast;
    const Vec2 *all = crowd->held;
    float *x = crowd->vx, *y = crowd->vy;
    for (size_t i = span.first; i < span.end; i++) {
        const Vec2 *held = may_coast[traits[i]] ? &all[ids[i]] : &NONE;
        x[i] = held->x;
        y[i] = held->y;
    }
}

static void steer_row(void *context, uint32_t row, uint32_t thread)
{
    (void)thread;
    const Crowd *crowd = context;
    crowd->kernel(crowd, row);
}

void crowd_steer(Crowd *crowd, const CrowdInput *input, Kernel *kernel, Workers *workers)
{
    assert(kernel);
    sort_circles(crowd, input, workers);
    sort_threats(crowd, input);
    if (crowd->grid.count == 0) {
        return;
    }
    crowd->vx = grid_spare_column(&crowd->grid, 0);
    crowd->vy = grid_spare_column(&crowd->grid, 1);
    crowd->heading = grid_spare_column(&crowd->grid, 2);
    crowd->gap_cm = grid_spare_column(&crowd->grid, 3);
    crowd->held = input->held;
    crowd->may_coast = input->may_coast;
    crowd->tick = input->tick;
    crowd->kernel = kernel;
    if (crowd->held) {
        workers_run(crowd_workers(crowd, workers), crowd->grid.rows.count, gather_held, crowd);
    }
    workers_run(crowd_workers(crowd, workers), crowd->grid.rows.count, steer_row, crowd);
}

void crowd_free(Crowd *crowd)
{
    grid_free(&crowd->grid);
    thinning_free(&crowd->thinning);
    grid_free(&crowd->threat_grid);
    ARRAY_FREE(&crowd->row_extremes);
    ARRAY_FREE(&crowd->threat_entries);
}
