// How balls meet the things that they cannot pass: outlines' edges, and the world's wall.
//
// No result here depends on the order of the edges, or on edges that are out of reach. So a server
// and a client that gather their edges differently still agree to the bit.

#pragma once

#include "base/array.h"
#include "base/units.h"
#include "geometry/outline.h"

typedef ARRAY(Edge) Edges;

// What is in a ball's way. The edges are borrowed.
typedef struct Barriers {
    Vec2 world_size;
    const Edge *edges;
    uint32_t edge_count;
} Barriers;

// How far ahead of touching a ball starts to steer round an edge.
#define EDGE_FORESIGHT_MARGIN_CM 50.0f

// Appends the outline's edges, solid or not, for an actor at that position and heading.
void outline_append_edges(const Outline *outline, Vec2 position, float heading, Edges *edges);
// The distance from its actor to its farthest point, a fence's thickness included.
float outline_bounding_radius(const Outline *outline);
// Whether the point is in the polygon, or within the fence's thickness.
bool outline_contains(const Outline *outline, Vec2 position, float heading, Vec2 point);

Box edge_bounds(Edge edge);
// The nearest point on the line down the edge's middle.
Vec2 edge_nearest_point(Edge edge, Vec2 point);
// The distance from the edge's surface to the point; negative within it.
float edge_distance(Edge edge, Vec2 point);
// The distance between the surfaces of two edges; negative if they overlap.
float edge_gap(Edge a, Edge b);
// Whether the edge crosses the ray from the point along +x. An odd number of a closed outline's
// edges do if the point is inside it.
bool edge_crosses_ray(Edge edge, Vec2 point);

// The gap between a ball and the nearest edge or wall; negative if they overlap.
float edge_clearance(Vec2 position, float radius, const Barriers *barriers);

// How far a ball may sink into an edge: a little more than rounding can cause in a world this size.
float edge_slack(Vec2 world_size);

// Moves a ball by its velocity for one tick, sliding along whatever it meets. The velocity comes
// back untouched if it met nothing, and otherwise as that of the step that it really took.
//
// The step is a straight line that sinks into no edge by more than edge_slack(). A ball that starts
// deeper gets no deeper, and one that starts in the world's wall is first put back inside it.
Motion edge_slide(Motion motion, float radius, const Barriers *barriers);

// Edges farther than this from the ball's centre make no difference to edge_slide().
static inline float edge_slide_reach(float speed, float radius)
{
    return radius + speed * TICK_SECONDS + 2;
}

typedef enum EdgeTurn {
    EDGE_TURN_NEGATIVE = -1,
    EDGE_TURN_NONE,
    EDGE_TURN_POSITIVE, // the way in which headings grow
} EdgeTurn;

// The acceleration that turns a ball away from the first edge or wall that it would come near
// within `foresight_s` seconds; zero if there is none.
//
// A fast ball sees an edge on every course, and would zigzag between two. Given the `turn` of the
// last tick, which becomes this one's, it does not. That may be null.
Vec2 edge_foresight(Motion motion, float radius, float foresight_s, const Barriers *barriers,
                    EdgeTurn *turn);

// Edges outside this box make no difference to edge_foresight().
static inline Box edge_foresight_bounds(Motion motion, float radius, float foresight_s)
{
    Box path = box_include((Box){motion.position, motion.position},
                           vec2_add_scaled(motion.position, motion.velocity, foresight_s));
    return box_grow(path, radius + EDGE_FORESIGHT_MARGIN_CM + 1);
}
