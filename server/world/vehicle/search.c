// Hybrid A*, after Dolgov, Thrun, Montemerlo and Diebel, "Practical Search Techniques in Path
// Planning for Autonomous Driving" (2008). A node is an exact pose, reached by short arcs, and only
// the first to come to each cell of position and heading is expanded.

#include "world/vehicle/search.h"

enum {
    MOST_STEPS = 7000,
    // An arc is checked at so many poses. One that is cut short ends at the last that is clear.
    ARC_PARTS = 4,
};

static const float PART_CM = 25;
static const float WIDEST_CELL_CM = 70, NEAR_START_CM = 120;
// More than a corner sweeps between two of those poses.
static const float MARGIN_CM = 24;
// What a path costs besides its length.
static const float REVERSE_FACTOR = 1.5f, GEAR_CHANGE_CM = 250, FULL_STEER_CHANGE_CM = 50;
// Trusting the estimate so much finds a good path far sooner than the best.
static const float GREED = 1.7f;

// Shares of full lock, and gears.
static const struct {
    float lock, way;
} MOVES[] = {{0, 1},  {-0.4f, 1},  {0.4f, 1},  {-1, 1},  {1, 1},
             {0, -1}, {-0.4f, -1}, {0.4f, -1}, {-1, -1}, {1, -1}};

struct SearchNode {
    Waypoint at;
    Arc arc; // that led here
    uint32_t parent;
    float cost_cm;
    uint64_t cell;
};

static bool touches(const Obstruction *obstruction, Pose pose)
{
    float margin_cm = obstruction->margin_cm;
    if (obstruction->is_vehicle) {
        Vec2 half = vec2_add(CHASSIS_HALF_SIZE, (Vec2){margin_cm / 2, margin_cm / 2});
        return chassis_touches(pose, obstruction->pose, half);
    }
    Edge edge = obstruction->edge;
    edge.radius += margin_cm;
    return chassis_touches_edge(pose, edge);
}

bool obstruction_blocks(const Obstruction *obstruction, Pose start, Pose pose)
{
    if (!box_contains(obstruction->near, pose.position) || !touches(obstruction, pose)) {
        return false;
    }
    return obstruction->is_vehicle || obstruction->margin_cm > 0 ||
           chassis_is_blocked(start, pose, obstruction->edge);
}

static void add(Surroundings *around, Obstruction added)
{
    added.margin_cm = MARGIN_CM;
    while (added.margin_cm > 0 && touches(&added, around->start)) {
        added.margin_cm = added.margin_cm > 2 ? added.margin_cm / 2 : 0;
    }
    ARRAY_PUSH(&around->all, added);
}

void surroundings_add_vehicle(Surroundings *around, Pose pose)
{
    Box near = box_grow((Box){pose.position, pose.position}, 2 * (CHASSIS_REACH_CM + MARGIN_CM));
    add(around, (Obstruction){.is_vehicle = true, .pose = pose, .near = near});
}

void surroundings_add_edge(Surroundings *around, Edge edge)
{
    Box near = box_grow(edge_bounds(edge), CHASSIS_REACH_CM + 2 * MARGIN_CM + edge.radius);
    add(around, (Obstruction){.edge = edge, .near = near});
}

static bool is_clear_of(const Obstructions *some, const Surroundings *around, Pose pose)
{
    for (uint32_t i = 0; i < some->count; i++) {
        if (obstruction_blocks(&some->items[i], around->start, pose)) {
            return false;
        }
    }
    return vec2_equal(chassis_keep_within(pose, around->bounds), pose.position);
}

bool surroundings_are_clear(const Surroundings *around, Pose pose)
{
    return is_clear_of(&around->all, around, pose);
}

// From 0 to 360, and within 5 degrees of the heading, which is enough to sort headings into cells.
static float rough_heading(Vec2 facing)
{
    float quarter = facing.y / (fabsf(facing.x) + fabsf(facing.y));
    return 90 * (facing.x < 0 ? 3 - quarter : 1 + quarter);
}

static uint64_t cell_of(const Search *search, const Surroundings *around, Waypoint at)
{
    // Counted from the middle of the start's cell, and from far enough back to be positive.
    const float origin = 2048.5f;
    Vec2 local = pose_to_local(around->start, at.pose.position);
    // It often starts in a tight spot, where every centimetre counts.
    bool is_near = vec2_dot(local, local) < NEAR_START_CM * NEAR_START_CM;
    float side_cm = is_near ? search->cell_cm / 2 : search->cell_cm, degrees = side_cm / 6;
    float heading = rough_heading(vec2_unrotate(at.pose.facing, around->start.facing)) - 90;
    return (uint64_t)(origin + local.x / side_cm) | (uint64_t)(origin + local.y / side_cm) << 16 |
           (uint64_t)(origin + heading / degrees) << 32 | (uint64_t)at.stage << 48 |
           (uint64_t)is_near << 62;
}

static float cost_of(Arc before, Arc arc)
{
    float steering =
        fabsf(arc.curvature_per_cm - before.curvature_per_cm) / CHASSIS_TIGHTEST_PER_CM;
    return (arc.length_cm < 0 ? -arc.length_cm * REVERSE_FACTOR : arc.length_cm) +
           (arc.length_cm * before.length_cm < 0 ? GEAR_CHANGE_CM : 0) +
           steering * FULL_STEER_CHANGE_CM;
}

static void open_node(Search *search, const Surroundings *around, Goal goal, SearchNode node)
{
    float estimate_cm = goal.estimate_cm(goal.context, &node.at);
    node.cell = cell_of(search, around, node.at);
    if (int_map_get(&search->closed, node.cell) == INT_MAP_ABSENT) {
        queue_push(&search->open, node.cost_cm + GREED * estimate_cm, search->nodes.count);
        ARRAY_PUSH(&search->nodes, node);
    }
}

static void gather_near(Search *search, const Surroundings *around, Vec2 position)
{
    const float arc_cm = ARC_PARTS * PART_CM;
    Box box = box_grow((Box){position, position}, arc_cm);
    search->near.count = 0;
    for (uint32_t i = 0; i < around->all.count; i++) {
        const Obstruction *thing = &around->all.items[i];
        if (box_overlaps(thing->near, box) &&
            (thing->is_vehicle || edge_distance(thing->edge, position) < arc_cm + CHASSIS_REACH_CM +
                                                                             2 * MARGIN_CM +
                                                                             thing->edge.radius)) {
            ARRAY_PUSH(&search->near, *thing);
        }
    }
}

// With less than the whole margin to something, the poses that are checked lie closer together.
static bool roll_part(const Search *search, const Surroundings *around, Pose *pose, Arc part)
{
    float margin_cm = MARGIN_CM;
    for (uint32_t i = 0; i < search->near.count; i++) {
        margin_cm = float_min(margin_cm, search->near.items[i].margin_cm);
    }
    // The first tick from rest is shorter than any of them.
    const float first_tick_share = 0.015f;
    Pose next = *pose;
    if (margin_cm == 0) {
        chassis_roll(&next, part.curvature_per_cm, part.length_cm * first_tick_share);
        if (!is_clear_of(&search->near, around, next)) {
            return false;
        }
    }
    const int checks = (int)(MARGIN_CM / float_max(margin_cm, 3));
    next = *pose;
    for (int i = 0; i < checks; i++) {
        chassis_roll(&next, part.curvature_per_cm, part.length_cm / (float)checks);
        if (!is_clear_of(&search->near, around, next)) {
            return false;
        }
    }
    *pose = next;
    return true;
}

// Takes a node along as much of an arc as is clear. False if that leads nowhere new.
static bool drive(const Search *search, const Surroundings *around, SearchNode *node, Arc whole)
{
    Waypoint end = node->at;
    chassis_roll(&end.pose, whole.curvature_per_cm, whole.length_cm);
    if (int_map_get(&search->closed, cell_of(search, around, end)) != INT_MAP_ABSENT) {
        return false;
    }
    if (search->near.count == 0 && is_clear_of(&search->near, around, end.pose)) {
        node->at = end;
        node->arc = whole;
        return true;
    }
    const Arc part = {whole.curvature_per_cm, whole.length_cm / ARC_PARTS};
    node->arc = (Arc){whole.curvature_per_cm, 0};
    for (int i = 0; i < ARC_PARTS && roll_part(search, around, &node->at.pose, part); i++) {
        node->arc.length_cm += part.length_cm;
    }
    return node->arc.length_cm != 0;
}

static void expand(Search *search, const Surroundings *around, Goal goal, uint32_t index)
{
    const SearchNode from = search->nodes.items[index];
    gather_near(search, around, from.at.pose.position);
    for (size_t i = 0; i < sizeof MOVES / sizeof *MOVES; i++) {
        // An arc that is cut short costs as much as a whole one, so that it is the last resort.
        Arc whole = {MOVES[i].lock * CHASSIS_TIGHTEST_PER_CM, MOVES[i].way * ARC_PARTS * PART_CM};
        SearchNode node = {
            .at = from.at, .parent = index, .cost_cm = from.cost_cm + cost_of(from.arc, whole)};
        if (node.cost_cm <= goal.most_cost_cm && drive(search, around, &node, whole)) {
            open_node(search, around, goal, node);
        }
    }
}

static bool is_arc_clear(const Surroundings *around, Pose pose, Arc arc)
{
    int parts = (int)ceilf(fabsf(arc.length_cm) / PART_CM);
    for (int part = 0; part < parts; part++) {
        chassis_roll(&pose, arc.curvature_per_cm, arc.length_cm / (float)parts);
        if (!surroundings_are_clear(around, pose)) {
            return false;
        }
    }
    return true;
}

static bool trace_back(Search *search, uint32_t index, Arc last, Manoeuvre *found)
{
    // The links are turned round, to lead from the start.
    SearchNode *nodes = search->nodes.items;
    uint32_t next = 0;
    while (index != 0) {
        uint32_t parent = nodes[index].parent;
        nodes[index].parent = next;
        next = index;
        index = parent;
    }
    found->count = 0;
    for (; next != 0; next = nodes[next].parent) {
        if (!manoeuvre_append(found, nodes[next].arc)) {
            return false;
        }
    }
    return (last.length_cm == 0 || manoeuvre_append(found, last)) && found->count > 0;
}

static bool run(Search *search, const Surroundings *around, Goal goal, uint32_t limit,
                Manoeuvre *found)
{
    search->nodes.count = 0;
    queue_clear(&search->open);
    int_map_clear(&search->closed);
    open_node(search, around, goal, (SearchNode){.at.pose = around->start});
    while (search->steps < limit && queue_peek(&search->open) != QUEUE_NONE) {
        uint32_t index = queue_pop(&search->open);
        SearchNode node = search->nodes.items[index];
        if (int_map_get(&search->closed, node.cell) != INT_MAP_ABSENT) {
            continue;
        }
        int_map_set(&search->closed, node.cell, index);
        search->steps++;
        Arc last = {0};
        if (goal.is_met(goal.context, node.at, &last) && is_arc_clear(around, node.at.pose, last)) {
            return trace_back(search, index, last, found);
        }
        expand(search, around, goal, index);
    }
    return false;
}

bool search_manoeuvre(Search *search, const Surroundings *around, Goal goal, Manoeuvre *found)
{
    // If it runs out of places it is hemmed in, so it can afford finer cells.
    const uint32_t limit = search->steps + MOST_STEPS;
    search->cell_cm = WIDEST_CELL_CM * (1 - 0.08f * (float)(goal.attempt % 5));
    for (int pass = 0; pass < 3 && search->steps < limit; pass++) {
        if (run(search, around, goal, limit, found)) {
            return true;
        }
        search->cell_cm *= 0.6f;
    }
    return false;
}

void search_free(Search *search)
{
    ARRAY_FREE(&search->nodes);
    ARRAY_FREE(&search->open.heap);
    ARRAY_FREE(&search->near);
    int_map_free(&search->closed);
}
