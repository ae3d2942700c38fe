// A cone's edges are directions between lattice points, so whether something lies in a cone is
// decided exactly; only lengths are rounded. A cone includes its edges, and one of no width is
// dropped. That is why a path can graze a corner, but never slips between two that touch.

#include "nav/search.h"

#include "nav/pockets.h"

typedef enum Turn {
    TURN_LEFT = 1,
    TURN_RIGHT = 2,
} Turn;

enum {
    // A cone that does not split is followed for so many cells without being ranked again.
    CELLS_AT_A_STRETCH = 8,
    // A shorter search is quicker if it lets late cones through.
    STEPS_BEFORE_LATENESS = 256,
};

// Lengths that differ by less than this many lattice units are equal.
static const double TIE = 1e-6;
// In lattice units. It is far more than rounding can add up to, so the shortest way is never late.
static const double LATENESS = 0.01;

static inline void enqueue(Search *search, const SearchNode *node, double least_length)
{
    uint32_t index = search->nodes.count;
    if (search->spare_nodes.count > 0) {
        index = search->spare_nodes.items[--search->spare_nodes.count];
        search->nodes.items[index] = *node;
    } else {
        ARRAY_PUSH(&search->nodes, *node);
    }
    queue_push(&search->queue, least_length, index);
}

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y);
}

// No way by the root and the cone's part of its side to the goal is shorter than this.
static double least_length_by(const SearchNode *cone, const Root *from, Point goal)
{
    Point root = from->at;
    Point a = point_subtract(cone->place.side->at, root);
    Point along = point_subtract(side_next(cone->place.side)->at, cone->place.side->at);
    Point offset = point_subtract(goal, root);
    double x = offset.x, y = offset.y;
    int64_t behind = point_cross(along, point_subtract(offset, a));
    if (behind > 0) {
        // The goal is on the root's side, and as far by way of the side as its mirror image.
        double scale = 2 * (double)behind / (double)point_dot(along, along);
        x += along.y * scale;
        y -= along.x * scale;
    }
    bool past_right = cone->right.x * y < cone->right.y * x;
    bool past_left = cone->left.x * y > cone->left.y * x;
    if (!past_right && !past_left) {
        // It must go before the slivers beside it, which the queue cannot tell from it.
        return (from->length + length_of(x, y)) * QUEUE_ONE_SOONER;
    }
    Point edge = past_right ? cone->right : cone->left;
    double share = (double)point_cross(a, along) / (double)point_cross(edge, along);
    double end_x = edge.x * share, end_y = edge.y * share;
    return from->length + length_of(end_x, end_y) + length_of(x - end_x, y - end_y);
}

static void add_cone(Search *search, const SearchNode *cone)
{
    const Root *root = &search->roots.items[cone->root];
    enqueue(search, cone, least_length_by(cone, root, search->goal->at));
}

static bool leads_on(const Side *side)
{
    return (side->across != ACROSS_WALL) & !side->is_shut;
}

// The corner at the start of the side, which a line from the root grazes.
static void add_turn(Search *search, uint32_t parent, Place place, Turn turn)
{
    if (place.side->corner == NO_INDEX || !place.tile->corner_uses[place.side->corner]) {
        return;
    }
    Point at = place.side->at, from = search->roots.items[parent].at;
    double length = search->roots.items[parent].length + point_distance(from, at);
    uint32_t *slot = &place.tile->roots[place.side->corner];
    uint8_t turns = (uint8_t)turn;
    // A slot may be left over from an earlier search; then the root does not point back at it.
    if (*slot < search->roots.count && search->roots.items[*slot].slot == slot) {
        Root *rival = &search->roots.items[*slot];
        if (length < rival->length - TIE) {
            rival->is_beaten = true;
        } else if (length > rival->length + TIE || rival->turns & turn) {
            return;
        } else {
            turns |= rival->turns;
        }
    }
    *slot = search->roots.count;
    ARRAY_PUSH(&search->roots, (Root){at, parent, turns, false, length, slot});
    const Point edge = point_subtract(at, from), none = {0, 0};
    const SearchNode node = {place, turn == TURN_LEFT ? edge : none,
                             turn == TURN_LEFT ? none : edge, *slot};
    enqueue(search, &node, length + point_distance(at, search->goal->at));
}

static void reach_goal(Search *search, uint32_t index)
{
    const Root *root = &search->roots.items[index];
    double length = root->length + point_distance(root->at, search->goal->at);
    if (length < search->length) {
        search->length = length;
        search->last_root = index;
    }
}

// Looks at a side of a cell from a root that is in the same cell, or on its rim.
static void look_at_side(Search *search, uint32_t root, Place place, Point right, Point left)
{
    if (!leads_on(place.side)) {
        return;
    }
    if (point_cross(right, left) > 0) {
        add_cone(search, &(SearchNode){place, right, left, root});
    } else if (point_dot(right, left) > 0) {
        // The side points straight at the root, and may be entered only round its nearer end.
        if (point_dot(right, right) < point_dot(left, left)) {
            add_turn(search, root, place, TURN_RIGHT);
        } else {
            add_turn(search, root, (Place){place.tile, side_next(place.side)}, TURN_LEFT);
        }
    }
}

// Looks at the sides of a cell from its corner at `place`, within whichever of the turn's edges
// are not zero. Returns the side that ends at that corner.
static const Side *look_from_corner(Search *search, const SearchNode *turn, Place place)
{
    Point at = place.side->at;
    bool has_right = turn->right.x | turn->right.y, has_left = turn->left.x | turn->left.y;
    if (place_cell(place)->has_goal) {
        reach_goal(search, turn->root);
    }
    const Side *side = side_next(place.side);
    for (const Side *next = side_next(side); next != place.side; next = side_next(next)) {
        Point right = point_subtract(side->at, at), left = point_subtract(next->at, at);
        if (has_right && point_cross(turn->right, left) > 0) {
            right = point_cross(turn->right, right) < 0 ? turn->right : right;
            has_right = false;
        }
        if (!has_right && (!has_left || point_cross(turn->left, right) < 0)) {
            left = has_left && point_cross(turn->left, left) > 0 ? turn->left : left;
            look_at_side(search, turn->root, (Place){place.tile, side}, right, left);
        }
        side = next;
    }
    return side;
}

// Sweeps the shadow behind a corner, from the line that grazes it round to the wall.
static void take_turn(Search *search, SearchNode turn)
{
    bool leftward = turn.right.x | turn.right.y;
    for (Place place = turn.place;; turn.right = turn.left = (Point){0, 0}) {
        search->budget->steps++;
        const Side *last = look_from_corner(search, &turn, place);
        Place exit = {place.tile, leftward ? last : place.side};
        if (!leads_on(exit.side)) {
            return;
        }
        place = nav_mesh_cross(search->mesh, exit);
        place.side = leftward ? place.side : side_next(place.side);
    }
}

// Takes a cone across its side and through the cell beyond. If it goes on through just one side,
// the result is true and it is left in `cone`; otherwise its parts are queued.
static bool spread_cone(Search *search, SearchNode *cone)
{
    Place entry = nav_mesh_cross(search->mesh, cone->place);
    Tile *tile = entry.tile;
    const Point root = search->roots.items[cone->root].at, right = cone->right, left = cone->left;
    Point rest = point_subtract(search->goal->at, entry.side->at);
    if (point_dot(rest, rest) < search->nearest_squared) {
        search->nearest_squared = point_dot(rest, rest);
        search->nearest = entry;
    }
    if (place_cell(entry)->has_goal) {
        Point goal = point_subtract(search->goal->at, root);
        if (point_cross(right, goal) >= 0 && point_cross(left, goal) <= 0) {
            reach_goal(search, cone->root);
        }
    }
    // The far sides run from right to left. First come those that the cone passes by.
    const Side *side = side_next(entry.side), *next = side_next(side);
    int64_t inside = point_cross(right, point_subtract(side->at, root)), next_inside = 0;
    while ((next_inside = point_cross(right, point_subtract(next->at, root))) <= 0) {
        if (inside == 0 && (next_inside < 0 || leads_on(side))) {
            add_turn(search, cone->root, (Place){tile, side}, TURN_RIGHT);
        }
        inside = next_inside;
        side = next;
        next = side_next(next);
    }
    uint32_t part_count = 0;
    int64_t past = -1;
    for (Point from = right; past < 0; side = next, next = side_next(next)) {
        Point to = point_subtract(next->at, root);
        past = point_cross(left, to);
        if (leads_on(side)) {
            if (part_count++ > 0) {
                add_cone(search, cone);
            }
            *cone = (SearchNode){{tile, side}, from, past < 0 ? to : left, cone->root};
        }
        from = to;
    }
    for (; side != entry.side; side = next, next = side_next(next)) {
        int64_t next_past = point_cross(left, point_subtract(next->at, root));
        if (next_past == 0 && (past > 0 || leads_on(side))) {
            add_turn(search, cone->root, (Place){tile, next}, TURN_LEFT);
        }
        past = next_past;
    }
    if (part_count > 1) {
        add_cone(search, cone);
    }
    return part_count == 1;
}

// A side as the root sees it. A point of it is given by its share of the way along.
typedef struct Sight {
    Point start, along;
    double root_length;
} Sight;

static double least(double a, double b)
{
    return a < b ? a : b;
}

static double share_at(const Sight *sight, Point direction)
{
    return (double)point_cross(sight->start, direction) /
           (double)point_cross(direction, sight->along);
}

static double length_to(const Sight *sight, double share)
{
    return sight->root_length + length_of(sight->start.x + share * sight->along.x,
                                          sight->start.y + share * sight->along.y);
}

// Polyanya compares ways only at the corners that they turn round. Among scattered obstacles, the
// cones from behind each one would therefore spread over all the ground that others have covered.
// But a cone is of no use if every point of it on a side can be reached sooner along that side,
// from one of its ends. Xin and Wang (2009) filter the windows of geodesics by the same test.
// A cone that is not late is remembered.
static bool is_late(Search *search, const SearchNode *cone)
{
    const Root *root = &search->roots.items[cone->root];
    const Side *side = cone->place.side;
    Point end = side_next(side)->at;
    Sight sight = {point_subtract(side->at, root->at), point_subtract(end, side->at), root->length};
    double width = point_distance(side->at, end);
    double first = share_at(&sight, cone->right), last = share_at(&sight, cone->left);
    Passage own = {side, length_to(&sight, first) + first * width,
                   length_to(&sight, last) + (1 - last) * width};

    // A slot may be left over from an earlier search; then the passage is of another side.
    uint32_t *slot = &cone->place.tile->passages[side - cone->place.tile->sides];
    if (*slot >= search->passages.count || search->passages.items[*slot].side != side) {
        *slot = search->passages.count;
        ARRAY_PUSH(&search->passages, own);
        return false;
    }
    // The cone's best chance is at its point nearest to where the ways from the two ends meet.
    Passage *known = &search->passages.items[*slot];
    double meeting = (known->to_end + width - known->to_start) / (2 * width);
    double share = meeting < first ? first : least(meeting, last);
    if (least(known->to_start + share * width, known->to_end + (1 - share) * width) <
        length_to(&sight, share) - LATENESS) {
        return true;
    }
    known->to_start = least(known->to_start, own.to_start);
    known->to_end = least(known->to_end, own.to_end);
    return false;
}

static void mark_ends(const Search *search, bool is_searching)
{
    nav_pockets_open(search->start, CORNER_AT_START, is_searching);
    nav_pockets_open(search->goal, CORNER_AT_GOAL, is_searching);
    for (uint32_t i = 0; i < search->goal->cells.count; i++) {
        place_cell(search->goal->cells.items[i])->has_goal = is_searching;
    }
}

void nav_search_begin(Search *search, Mesh *mesh, const Spot *start, const Spot *goal,
                      Budget *budget)
{
    assert(start->cells.count > 0);
    search->mesh = mesh;
    search->start = start;
    search->goal = goal;
    search->budget = budget;
    search->roots.count = search->nodes.count = search->spare_nodes.count = 0;
    search->passages.count = 0;
    queue_clear(&search->queue);
    search->length = INFINITY;
    search->nearest = start->cells.items[0];
    search->nearest_squared = INT64_MAX;
    ARRAY_PUSH(&search->roots, (Root){.at = start->at});
    mark_ends(search, true);
    for (uint32_t i = 0; i < start->cells.count; i++) {
        Place first = start->cells.items[i], place = first;
        budget->steps++;
        if (place_cell(first)->has_goal) {
            reach_goal(search, 0);
        }
        do {
            const Side *next = side_next(place.side);
            look_at_side(search, 0, place, point_subtract(place.side->at, start->at),
                         point_subtract(next->at, start->at));
            place.side = next;
        } while (place.side != first.side);
    }
}

// Inlining all that this calls makes a search a twentieth faster.
__attribute__((flatten)) bool nav_search_run(Search *search, uint64_t until_steps)
{
    while (queue_peek(&search->queue) < queue_entry(search->length, 0)) {
        if (search->budget->steps >= until_steps) {
            return false;
        }
        uint32_t index = queue_pop(&search->queue);
        SearchNode node = search->nodes.items[index];
        ARRAY_PUSH(&search->spare_nodes, index);
        if (search->roots.items[node.root].is_beaten) {
            continue;
        }
        if (point_cross(node.right, node.left) == 0) {
            take_turn(search, node);
            continue;
        }
        bool goes_on = search->budget->steps <= STEPS_BEFORE_LATENESS || !is_late(search, &node);
        for (int cells = 0; goes_on && cells < CELLS_AT_A_STRETCH; cells++) {
            search->budget->steps++;
            goes_on = spread_cone(search, &node);
        }
        if (goes_on) {
            add_cone(search, &node);
        }
    }
    return true;
}

void nav_search_end(Search *search)
{
    mark_ends(search, false);
}

void nav_search_free(Search *search)
{
    ARRAY_FREE(&search->roots);
    ARRAY_FREE(&search->nodes);
    ARRAY_FREE(&search->passages);
    ARRAY_FREE(&search->spare_nodes);
    ARRAY_FREE(&search->queue.heap);
}

void nav_search_trace(const Search *search, Loop *way)
{
    assert(search->length < INFINITY);
    const Root *roots = search->roots.items;
    uint32_t count = 1;
    for (uint32_t at = search->last_root; at != 0; at = roots[at].parent) {
        count++;
    }
    ARRAY_RESIZE(way, count);
    for (uint32_t at = search->last_root; count-- > 0; at = roots[at].parent) {
        way->items[count] = roots[at].at;
    }
    ARRAY_PUSH(way, search->goal->at);
}
