// A search reads one run of members in each row of cells. Those in the run's core were well within
// sight in both ticks, so only their news counts. Those at its ends are measured.
//
// Runs are short and hits are scattered, so a loop over either would end where the processor does
// not expect it. Hence three long loops in place of many short ones: list the blocks, test them,
// and turn bits into slots. Each writes its result in any case, and counts it only if it is wanted.

#include "replication/track_search.h"

#include <endian.h>

#include "base/memory.h"
#include "replication/lanes.h"

enum {
    USUAL_END_BLOCKS = 8, // at one end of a run
    BLOCKS_IN_A_HIT = 64 / GRID_BLOCK,
};

typedef struct Search {
    const TrackGrid *grid;
    const GridLevel *level;
    Vec2 viewpoint, previous;
    float radius_cm, core_cm;
    Findings *findings;
} Search;

static void list_blocks(Findings *findings, uint32_t first, uint32_t end)
{
    uint32_t *list = findings->blocks_to_test.items + findings->blocks_to_test.count;
    uint32_t done = 0;
    do {
        for (uint32_t i = 0; i < USUAL_END_BLOCKS; i++) {
            list[done + i] = first + done + i;
        }
        done += USUAL_END_BLOCKS;
    } while (first + done < end);
    findings->blocks_to_test.count += end - first;
}

static inline void add_hit(GridHits *hits, uint32_t block, uint64_t bits)
{
    hits->items[hits->count] = (GridHit){bits, block * GRID_BLOCK};
    hits->count += bits != 0;
}

static uint64_t load_bits(const uint8_t *bytes)
{
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return le64toh(bits);
}

static void take_core(const Search *search, uint32_t first, uint32_t end)
{
    for (uint32_t block = first; block < end; block += BLOCKS_IN_A_HIT) {
        uint32_t count = end - block < BLOCKS_IN_A_HIT ? end - block : BLOCKS_IN_A_HIT;
        uint64_t wanted = UINT64_MAX >> (64 - count * GRID_BLOCK);
        add_hit(&search->findings->hits, block,
                load_bits(search->grid->has_news.items + block) & wanted);
    }
}

static float half_chord(float radius_cm, float gap_cm)
{
    return sqrtf(float_max(0, radius_cm * radius_cm - gap_cm * gap_cm));
}

static uint32_t blocks_up_to(uint32_t member)
{
    return (member + GRID_BLOCK - 1) / GRID_BLOCK;
}

static void survey_row(const Search *search, uint32_t row, bool holds_viewpoint)
{
    const GridLevel *level = search->level;
    Vec2 from = search->viewpoint;
    float to_top_cm = fabsf(from.y - (float)row * level->row_cm);
    float to_bottom_cm = fabsf(from.y - (float)(row + 1) * level->row_cm);
    float outer_cm =
        half_chord(search->radius_cm, holds_viewpoint ? 0 : float_min(to_top_cm, to_bottom_cm));
    // The first and last rows also hold whatever is beyond them.
    bool has_core = row > 0 && row + 1 < level->rows;
    float inner_cm = has_core ? half_chord(search->core_cm, float_max(to_top_cm, to_bottom_cm)) : 0;

    const uint32_t *starts = level->starts.items + (size_t)row * level->columns;
    uint32_t first = starts[grid_column(level, from.x - outer_cm)] / GRID_BLOCK;
    uint32_t core_first = blocks_up_to(starts[grid_column(level, from.x - inner_cm) + 1]);
    uint32_t core_end = starts[grid_column(level, from.x + inner_cm)] / GRID_BLOCK;
    uint32_t end = blocks_up_to(starts[grid_column(level, from.x + outer_cm) + 1]);
    core_end = core_end > core_first ? core_end : core_first;
    list_blocks(search->findings, first, core_first);
    if (search->grid->any_has_news) {
        take_core(search, core_first, core_end);
    }
    list_blocks(search->findings, core_end, end);
}

// The same operations as vec2_distance_squared(), so the grid and the rules never disagree.
static Floats distances_squared(Vec2 from, const float *x, const float *y)
{
    Floats dx = lanes_load(x) - from.x;
    Floats dy = lanes_load(y) - from.y;
    return dx * dx + dy * dy;
}

static void test_blocks(const Search *search)
{
    const TrackGrid *grid = search->grid;
    Findings *findings = search->findings;
    const uint32_t *blocks = findings->blocks_to_test.items;
    const uint32_t count = findings->blocks_to_test.count;
    const Vec2 viewpoint = search->viewpoint, previous = search->previous;
    const bool is_uniform = search->level->is_uniform;
    for (uint32_t i = 0; i < count; i++) {
        memory_prefetch_span(&grid->places[blocks[i]], sizeof(GridPlaces));
    }
    GridHits hits = findings->hits;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t block = blocks[i];
        const GridPlaces *places = &grid->places[block];
        const GridReaches *reaches =
            &grid->reaches.items[is_uniform ? search->level->first_block : block];
        uint32_t near = 0, crossed = 0;
#pragma GCC unroll 2
        for (uint32_t at = 0; at < GRID_BLOCK; at += LANES) {
            Floats now = distances_squared(viewpoint, places->x + at, places->y + at);
            Floats before =
                distances_squared(previous, places->previous_x + at, places->previous_y + at);
            Floats enter = lanes_load(reaches->enter_squared + at);
            Floats leave = lanes_load(reaches->leave_squared + at);
            Masks is_near = now <= leave;
            Masks came = (now <= enter) & ~(before <= enter);
            near |= lanes_bits(is_near) << at;
            crossed |= lanes_bits(came | (~is_near & (before <= leave))) << at;
        }
        add_hit(&hits, block, crossed | (near & grid->has_news.items[block]));
    }
    findings->hits = hits;
}

static void list_slots(const TrackGrid *grid, GridHits *hits, Slots *slots)
{
    ARRAY_RESERVE(slots, slots->count + (size_t)hits->count * 64);
    Slot *next = slots->items + slots->count;
    for (GridHit *hit = hits->items, *end = hit + hits->count; hit < end; hit += hit->bits == 0) {
        *next++ = grid->slots.items[hit->first + __builtin_ctzll(hit->bits)];
        hit->bits &= hit->bits - 1;
    }
    slots->count = next - slots->items;
    hits->count = 0;
}

static void search_level(const Search *search)
{
    const GridLevel *level = search->level;
    Findings *findings = search->findings;
    uint32_t top = grid_row(level, search->viewpoint.y - search->radius_cm);
    uint32_t middle = grid_row(level, search->viewpoint.y);
    uint32_t bottom = grid_row(level, search->viewpoint.y + search->radius_cm);
    // Two rows may share a block.
    size_t room = blocks_up_to(level->members.count) + (bottom - top + 1) + USUAL_END_BLOCKS;
    ARRAY_RESERVE(&findings->blocks_to_test, room);
    ARRAY_RESERVE(&findings->hits, room);

    findings->blocks_to_test.count = 0;
    for (uint32_t row = top; row <= bottom; row++) {
        survey_row(search, row, row == middle);
    }
    test_blocks(search);
    list_slots(search->grid, &findings->hits, &findings->to_review);
}

void track_search(const TrackGrid *grid, Vec2 viewpoint, const Vec2 *previous, Findings *findings)
{
    if (grid->is_still && previous && vec2_equal(viewpoint, *previous)) {
        return;
    }
    const float rounding_cm = 2;
    const float farthest_cm = 1e12f;
    float margin_cm = grid->step_cm + grid->drift_cm + rounding_cm +
                      (previous ? vec2_distance(viewpoint, *previous) : 0);
    for (const GridLevel *level = grid->levels; level < grid->levels + GRID_LEVEL_COUNT; level++) {
        if (level->members.count > 0) {
            float core_cm = float_clamp(sqrtf(level->core_squared) - margin_cm, 0, farthest_cm);
            search_level(&(Search){
                .grid = grid,
                .level = level,
                .viewpoint = viewpoint,
                .previous = previous ? *previous : (Vec2){NAN, NAN}, // nothing is near a NaN
                .radius_cm = float_min(sqrtf(level->reach_squared), farthest_cm) + margin_cm,
                .core_cm = previous ? core_cm : 0,
                .findings = findings});
        }
    }
}

void findings_free(Findings *findings)
{
    ARRAY_FREE(&findings->to_review);
    ARRAY_FREE(&findings->blocks_to_test);
    ARRAY_FREE(&findings->hits);
}
