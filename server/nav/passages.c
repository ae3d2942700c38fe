#include "nav/passages.h"

// In lattice units. It is far more than rounding can add up to, so the shortest way is never late.
static const double LATENESS = 0.01;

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
    double x = sight->start.x + share * sight->along.x, y = sight->start.y + share * sight->along.y;
    return sight->root_length + sqrt(x * x + y * y);
}

bool nav_passages_is_late(Passages *passages, const Cone *cone, Point root, double length)
{
    const Side *side = cone->place.side;
    Point end = side_next(side)->at;
    Sight sight = {point_subtract(side->at, root), point_subtract(end, side->at), length};
    double width = point_distance(side->at, end);
    double first = share_at(&sight, cone->right), last = share_at(&sight, cone->left);
    Passage own = {side, length_to(&sight, first) + first * width,
                   length_to(&sight, last) + (1 - last) * width};

    // A slot may be left over from an earlier search; then the passage is of another side.
    uint32_t *slot = &cone->place.tile->passages[side - cone->place.tile->sides];
    if (*slot >= passages->count || passages->items[*slot].side != side) {
        *slot = passages->count;
        ARRAY_PUSH(passages, own);
        return false;
    }
    // The cone's best chance is at its point nearest to where the ways from the two ends meet.
    Passage *known = &passages->items[*slot];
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
