// A breadth-first flood from where the walker is. A passage that only just fits a body holds no
// points of a fixed lattice. So each step slides along the edges as a body's would, and the lattice
// only tells which places have been seen, as in hybrid A*.

#include "world/walker/refuge.h"

#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/walker/parked.h"

enum {
    MOST_NODES = 3000
};

// These are in radii of the walker.
static const float CELL_RADII = 0.7f;
static const float SPARE_RADII = 0.8f;   // between a refuge and the clearance of a lane
static const float ELBOW_RADII = 0.2f;   // between a refuge and another body
static const float HEAD_START_RADII = 6; // by which it must beat a holder to a spot
static const float ROOMY_RADII = 4;
static const float FAR_ENOUGH_RADII = 24;

static const float AGAINST_COSINE = -0.3f;

static const Vec2 DIRECTIONS[] = {{1, 0},       {0, 1},        {-1, 0},        {0, -1},
                                  {0.7f, 0.7f}, {-0.7f, 0.7f}, {-0.7f, -0.7f}, {0.7f, -0.7f}};

typedef struct Flood {
    World *world;
    RefugeSearch *search;
    Slot slot;
    RefugeKind kind;
    float radius, step_cm;
    const Edge *road; // or null
    RefugeNode node;  // the one in question
    Vec2 bearing;     // of the step to it
} Flood;

static bool search_lanes(Flood *flood, const LaneIndex *index, MarkVisitor *visit)
{
    float reach_cm = lane_clearance_cm(flood->radius, walkers_of(flood->world)->largest_radius) +
                     SPARE_RADII * flood->radius;
    return lane_index_search(index, flood->node.at, reach_cm, visit, flood);
}

static bool covers(void *context, const LaneMark *mark)
{
    const Flood *flood = context;
    float distance_cm =
        lane_clearance_cm(flood->radius, mark->radius) + SPARE_RADII * flood->radius;
    return mark->slot != flood->slot &&
           lane_mark_is_near(flood->world, mark, flood->node.at, flood->radius, distance_cm) &&
           turn_is_held(TABLE_FIND(&walkers_of(flood->world)->turns, mark->slot));
}

static bool meets_head_on(void *context, const LaneMark *mark)
{
    const Flood *flood = context;
    const World *world = flood->world;
    if (!sample_is_narrow(mark->sample) ||
        vec2_dot(flood->bearing, mark->sample.axis) > AGAINST_COSINE ||
        !lane_mark_is_near(world, mark, flood->node.at, flood->radius,
                           flood->radius + mark->radius)) {
        return false;
    }
    float own_cm = flood->node.walked_cm + HEAD_START_RADII * flood->radius;
    float its_cm = (float)mark->behind * lane_spacing_cm(mark->radius);
    return own_cm * actor_at(world, mark->slot)->max_speed >
               its_cm * actor_at(world, flood->slot)->max_speed &&
           turn_is_held(TABLE_FIND(&walkers_of(world)->turns, mark->slot));
}

static bool is_spoken_for(void *context, const LaneMark *mark)
{
    const Flood *flood = context;
    float least_cm = (1 + ELBOW_RADII) * flood->radius + mark->radius;
    return mark->slot != flood->slot && vec2_distance(mark->sample.at, flood->node.at) < least_cm;
}

// A walker that stands within `gap_cm` of the node, or NO_SLOT.
static Slot find_stander(const Flood *flood, float gap_cm)
{
    World *world = flood->world;
    Walkers *walkers = walkers_of(world);
    Vec2 at = flood->node.at;
    walkers->nearby.count = 0;
    bodies_in_circle(world, at, flood->radius + walkers->largest_radius + gap_cm, &walkers->nearby);
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        const Walker *other = TABLE_FIND(&walkers->rows, walkers->nearby.items[i]);
        if (other && other->slot != flood->slot &&
            (walker_is_settled(world, other) || walker_is_waiting(world, other)) &&
            vec2_distance(actor_position(world, other->slot), at) <
                flood->radius + actor_at(world, other->slot)->radius + gap_cm) {
            return other->slot;
        }
    }
    return NO_SLOT;
}

static uint64_t cell_key(const Flood *flood, Vec2 at)
{
    float cell_cm = CELL_RADII * flood->step_cm;
    return (uint64_t)(uint32_t)(int32_t)(at.x / cell_cm) << 32 |
           (uint32_t)(int32_t)(at.y / cell_cm);
}

// Those that stand on a lane are about to leave it, so they are not in the way.
static void add_node(Flood *flood)
{
    RefugeSearch *search = flood->search;
    const LaneIndex *held = &walkers_of(flood->world)->held;
    uint64_t key = cell_key(flood, flood->node.at);
    if (int_map_get(&search->seen, key) != INT_MAP_ABSENT ||
        (flood->kind != REFUGE_OUTSIDE && search_lanes(flood, held, meets_head_on))) {
        return;
    }
    int_map_set(&search->seen, key, 0);
    bool is_on_lane = search_lanes(flood, held, covers) ||
                      (flood->road && edge_distance(*flood->road, flood->node.at) <
                                          (1 + SPARE_RADII) * flood->radius);
    flood->node.beyond_cm = is_on_lane ? 0 : flood->node.beyond_cm;
    Slot stander = is_on_lane ? NO_SLOT : find_stander(flood, -ELBOW_RADII * flood->radius);
    if (stander == NO_SLOT) {
        ARRAY_PUSH(&search->open, flood->node);
    } else if (flood->kind != REFUGE_ASIDE) {
        flood->node.last_passed = stander;
        ARRAY_PUSH(&search->crowded, flood->node);
    }
}

static void expand(Flood *flood, RefugeNode from, const Barriers *barriers)
{
    float thin = float_max(flood->radius - PATH_SQUEEZE_CM, 0);
    for (size_t i = 0; i < sizeof DIRECTIONS / sizeof *DIRECTIONS; i++) {
        Motion step = {from.at, vec2_scale(DIRECTIONS[i], flood->step_cm * TICKS_PER_SECOND)};
        Vec2 to = edge_slide(step, thin, barriers).position;
        float length = vec2_distance(from.at, to);
        flood->node =
            (RefugeNode){to, from.walked_cm + length, from.beyond_cm + length, from.last_passed};
        flood->bearing = vec2_direction_or(vec2_subtract(to, from.at), (Vec2){0});
        add_node(flood);
    }
}

// Whether the node will do. One that would do for want of a better is left in `best` too.
static bool judge_node(Flood *flood, const Barriers *barriers, Refuge *best)
{
    RefugeNode node = flood->node;
    if (node.beyond_cm == 0 || find_stander(flood, ELBOW_RADII * flood->radius) != NO_SLOT ||
        search_lanes(flood, &walkers_of(flood->world)->refuges, is_spoken_for)) {
        return false;
    }
    *best = (Refuge){REFUGE_FOUND, node.at, node.last_passed};
    return flood->kind != REFUGE_OUTSIDE || node.beyond_cm >= FAR_ENOUGH_RADII * flood->radius ||
           edge_clearance(node.at, ROOMY_RADII * flood->radius, barriers) >= 0;
}

static Refuge run_flood(World *world, Slot slot, RefugeKind kind, const Edge *road)
{
    RefugeSearch *search = &walkers_of(world)->search;
    float radius = actor_at(world, slot)->radius;
    Flood flood = {world, search, slot, kind, radius, lane_spacing_cm(radius), .road = road};
    float reach_cm = ROOMY_RADII * radius + edge_slide_reach(0, flood.step_cm);
    search->open.count = search->crowded.count = 0;
    int_map_clear(&search->seen);
    ARRAY_PUSH(&search->open, (RefugeNode){actor_position(world, slot), .last_passed = NO_SLOT});

    Refuge best = {.result = REFUGE_NONE};
    uint32_t open = 0, crowded = 0;
    while (open < search->open.count || crowded < search->crowded.count) {
        if (open + crowded == MOST_NODES) {
            return best.result == REFUGE_FOUND ? best : (Refuge){.result = REFUGE_GAVE_UP};
        }
        RefugeNode node = open < search->open.count ? search->open.items[open++]
                                                    : search->crowded.items[crowded++];
        search->nodes++;
        Box box = box_grow((Box){node.at, node.at}, reach_cm);
        Barriers barriers = parked_barriers(world, box, slot, &search->edges);
        flood.node = node;
        if (judge_node(&flood, &barriers, &best)) {
            break;
        }
        expand(&flood, node, &barriers);
    }
    return best;
}

Refuge refuge_find(World *world, Slot slot, RefugeKind kind)
{
    return run_flood(world, slot, kind, NULL);
}

Refuge refuge_find_off_road(World *world, Slot slot, Edge road)
{
    return run_flood(world, slot, REFUGE_OUTSIDE, &road);
}

void refuge_search_free(RefugeSearch *search)
{
    ARRAY_FREE(&search->open);
    ARRAY_FREE(&search->crowded);
    int_map_free(&search->seen);
    ARRAY_FREE(&search->edges);
}
