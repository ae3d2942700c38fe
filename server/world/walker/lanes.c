// The index of lanes is a spatial hash, with lists of marks in each cell. They are kept apart by
// direction, so that a walker in a stream of hundreds need not look at any of that stream.

#include "world/walker/lanes.h"

#include "world/walker/walker_state.h"

enum {
    ALL_LISTS = 0x1FF
};

// Axes that are opposed by more than this cosine run against each other. That is under 45 degrees
// from head on, so such a mark is in the opposite octant or next to it.
static const float ONCOMING_COSINE = -0.75f;
// As shares of two radii: how far apart two lanes in one passage can be.
static const float SAME_PASSAGE_SHARE = 1.35f;
// As a share of the spacing: how far along its axis a sample speaks for.
static const float ABREAST_SHARE = 0.75f;

static int32_t cell_of(const LaneIndex *index, float cm)
{
    return (int32_t)floorf(cm / index->cell_cm);
}

static uint64_t cell_key(int32_t x, int32_t y)
{
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

// From 0 for +x, round to 7.
static uint32_t octant_of(Vec2 axis)
{
    const float tangent = 0.41421356f; // of a sixteenth of a turn
    if (fabsf(axis.y) <= tangent * fabsf(axis.x)) {
        return axis.x > 0 ? 0 : 4;
    }
    if (fabsf(axis.x) <= tangent * fabsf(axis.y)) {
        return axis.y > 0 ? 2 : 6;
    }
    return axis.y > 0 ? (axis.x > 0 ? 1 : 3) : (axis.x > 0 ? 7 : 5);
}

void lane_index_reset(LaneIndex *index, float largest_radius)
{
    if (index->cells.count > 0) {
        int_map_clear(&index->cell_indices);
    }
    index->marks.count = index->cells.count = 0;
    index->cell_cm = 4 * lane_spacing_cm(largest_radius);
}

static LaneCell *ensure_cell(LaneIndex *index, uint64_t key)
{
    uint32_t i = int_map_get(&index->cell_indices, key);
    if (i == INT_MAP_ABSENT) {
        i = index->cells.count;
        int_map_set(&index->cell_indices, key, i);
        ARRAY_PUSH(&index->cells, (LaneCell){0});
    }
    return &index->cells.items[i];
}

void lane_index_add(LaneIndex *index, Lane lane)
{
    assert(lane.count <= LANE_MOST_SAMPLES);
    LaneCell *cell = NULL;
    uint64_t last_key = 0;
    for (uint32_t i = 0; i < lane.count; i++) {
        LaneSample sample = lane.samples[i];
        uint64_t key = cell_key(cell_of(index, sample.at.x), cell_of(index, sample.at.y));
        cell = cell && key == last_key ? cell : ensure_cell(index, key);
        last_key = key;
        uint32_t *first = &cell->first[sample_is_narrow(sample) ? octant_of(sample.axis) : 8];
        ARRAY_PUSH(&index->marks, (LaneMark){sample, lane.slot, lane.radius, i, *first});
        *first = index->marks.count;
    }
}

// `lists` has a bit for each of a cell's lists that is to be searched.
static bool search_lists(const LaneIndex *index, Box box, uint32_t lists, MarkVisitor *visit,
                         void *context)
{
    int32_t last_x = cell_of(index, box.max.x), last_y = cell_of(index, box.max.y);
    for (int32_t y = cell_of(index, box.min.y); y <= last_y; y++) {
        for (int32_t x = cell_of(index, box.min.x); x <= last_x; x++) {
            uint32_t cell = int_map_get(&index->cell_indices, cell_key(x, y));
            for (uint32_t left = cell == INT_MAP_ABSENT ? 0 : lists; left; left &= left - 1) {
                uint32_t link = index->cells.items[cell].first[__builtin_ctz(left)];
                for (; link > 0; link = index->marks.items[link - 1].next_in_list) {
                    const LaneMark *mark = &index->marks.items[link - 1];
                    if (box_contains(box, mark->sample.at) && visit(context, mark)) {
                        return true;
                    }
                }
            }
        }
    }
    return false;
}

bool lane_index_search(const LaneIndex *index, Vec2 at, float reach_cm, MarkVisitor *visit,
                       void *context)
{
    return index->marks.count > 0 &&
           search_lists(index, box_grow((Box){at, at}, reach_cm), ALL_LISTS, visit, context);
}

void lane_index_free(LaneIndex *index)
{
    ARRAY_FREE(&index->marks);
    ARRAY_FREE(&index->cells);
    int_map_free(&index->cell_indices);
}

bool lane_mark_is_near(const World *world, const LaneMark *mark, Vec2 at, float radius,
                       float distance_cm)
{
    float squared = vec2_distance_squared(at, mark->sample.at), radii = radius + mark->radius;
    return squared < distance_cm * distance_cm &&
           (squared < radii * radii || // too near for a wall to fit
            !reach_is_walled_off(world, mark->slot, mark->sample.at, at,
                                 &walkers_of(world)->edges));
}

typedef struct Oncoming {
    const World *world;
    Lane lane;
    LaneSample sample;
    MarkVisitor *visit;
    void *context;
} Oncoming;

static bool visit_if_oncoming(void *context, const LaneMark *mark)
{
    const Oncoming *search = context;
    LaneSample own = search->sample, other = mark->sample;
    float radius = search->lane.radius;
    if (vec2_dot(own.axis, other.axis) > ONCOMING_COSINE || mark->slot == search->lane.slot ||
        float_max(own.width_cm, other.width_cm) >= lane_passing_width_cm(radius, mark->radius)) {
        return false;
    }
    float along_cm = fabsf(vec2_dot(vec2_subtract(other.at, own.at), own.axis));
    return along_cm <= ABREAST_SHARE * lane_spacing_cm(float_max(radius, mark->radius)) &&
           lane_mark_is_near(search->world, mark, own.at, radius,
                             SAME_PASSAGE_SHARE * (radius + mark->radius)) &&
           search->visit(search->context, mark);
}

bool lane_search_oncoming(const World *world, const LaneIndex *index, Lane lane, MarkVisitor *visit,
                          void *context)
{
    float reach_cm = SAME_PASSAGE_SHARE * (lane.radius + walkers_of(world)->largest_radius);
    Oncoming search = {world, lane, .visit = visit, .context = context};
    for (uint32_t i = 0; i < lane.count && index->marks.count > 0; i++) {
        search.sample = lane.samples[i];
        uint32_t octant = octant_of(search.sample.axis);
        uint32_t lists = 1U << (octant + 3) % 8 | 1U << (octant + 4) % 8 | 1U << (octant + 5) % 8;
        Box box = box_grow((Box){search.sample.at, search.sample.at}, reach_cm);
        if (sample_is_narrow(search.sample) &&
            search_lists(index, box, lists, visit_if_oncoming, &search)) {
            return true;
        }
    }
    return false;
}
