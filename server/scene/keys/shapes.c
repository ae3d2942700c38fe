// The keys of an obstacle, which `reshape` shares, and the outline that they come to.

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "scene/keys/tables.h"
#include "scene/polygon.h"

static const char *const SHAPE_NAMES[] = {"square",  "rectangle", "circle",
                                          "polygon", "fence",     NULL};

// The measures that each shape takes. Those with no default are needed, and come first.
static const char *const MEASURES[][2] = {
    [SHAPE_SQUARE] = {"half_width"},         [SHAPE_RECTANGLE] = {"half_width", "half_height"},
    [SHAPE_CIRCLE] = {"radius", "sides"},    [SHAPE_POLYGON] = {"points"},
    [SHAPE_FENCE] = {"points", "thickness"},
};

static bool read_points(Binder *binder, const Key *key, const Node *node, void *field)
{
    *(PointList *)field = (PointList){0};
    if (node->type != NODE_LIST) {
        return refuse_value(binder, key->name, node, "a list of points, as in [[0, 0], [90, 0]]");
    }
    if (node->count > LIMIT_OBSTACLE_CORNERS) {
        problems_error(binder->problems, node->place, "%u points are past the limit of %d corners",
                       node->count, LIMIT_OBSTACLE_CORNERS);
        return false;
    }
    Vec2 *points = ARENA_NEW(binder->arena, Vec2, node->count);
    bool fine = true;
    for (uint32_t i = 0; i < node->count; i++) {
        fine &= read_vec2(binder, key, node->items[i], &points[i]);
    }
    *(PointList *)field = (PointList){fine ? points : NULL, node->count};
    return fine;
}

#define OBSTACLE(field) offsetof(ObstacleDef, field)
const Key OBSTACLE_KEYS[] = {
    {"shape", read_word, OBSTACLE(shape), .words = SHAPE_NAMES, .required = true},
    {"half_width", read_float, OBSTACLE(half_width), EXTENT},
    {"half_height", read_float, OBSTACLE(half_height), EXTENT},
    {"radius", read_float, OBSTACLE(radius), EXTENT},
    {"sides", read_int, OBSTACLE(sides), "8", .range = {3, LIMIT_OBSTACLE_CORNERS}},
    {"points", read_points, OBSTACLE(points), COORDINATE, .form = FORM_PAIRS},
    {"thickness", read_float, OBSTACLE(thickness), "20", .range = {0.1, 10000}},
    {"align", read_bool, OBSTACLE(outline.aligned), "true", GIVEN(ObstacleDef, has_align)},
    {"solid", read_bool, OBSTACLE(outline.solid), "true", GIVEN(ObstacleDef, has_solid)},
    {0},
};

static bool has_shape(const Node *keys, const ObstacleDef *obstacle)
{
    const Node *shape = node_get(keys, "shape");
    return shape && shape->type == NODE_SCALAR &&
           strcasecmp(shape->text, SHAPE_NAMES[obstacle->shape]) == 0;
}

const char *shape_needs(Shape shape, size_t index)
{
    const char *measure = index < 2 ? MEASURES[shape][index] : NULL;
    return measure && !find_key(OBSTACLE_KEYS, measure)->fallback ? measure : NULL;
}

bool check_shape_keys(Binder *binder, const char *what, const Node *keys,
                      const ObstacleDef *obstacle)
{
    if (!has_shape(keys, obstacle)) {
        return false;
    }
    Key needed[3] = {0};
    for (size_t i = 0; shape_needs(obstacle->shape, i); i++) {
        needed[i] = (Key){shape_needs(obstacle->shape, i), .required = true};
    }
    return check_required(binder, what ? SHAPE_NAMES[obstacle->shape] : NULL, keys, needed);
}

static bool takes(Shape shape, const char *measure)
{
    return !strcmp(MEASURES[shape][0], measure) ||
           (MEASURES[shape][1] && !strcmp(MEASURES[shape][1], measure));
}

// Whether the keys change the outline. A measure of another shape is a mistake, unless it comes
// from a kind whose shape the actor replaces.
static bool check_measures(Binder *binder, const Node *own, Shape shape)
{
    bool changes = node_get(own, "shape");
    for (size_t other = 0; other < COUNT_OF(MEASURES); other++) {
        for (size_t i = 0; i < 2 && MEASURES[other][i]; i++) {
            const Node *value = node_get(own, MEASURES[other][i]);
            changes |= value != NULL;
            if (value && !takes(shape, MEASURES[other][i])) {
                problems_warn(binder->problems, value->place, "a %s has no use for \"%s\"",
                              SHAPE_NAMES[shape], MEASURES[other][i]);
            }
        }
    }
    return changes;
}

static PointList regular_corners(Arena *arena, const ObstacleDef *obstacle)
{
    if (obstacle->shape == SHAPE_CIRCLE) {
        return polygon_ellipse(arena, (Vec2){obstacle->radius, obstacle->radius}, obstacle->sides);
    }
    float height = obstacle->shape == SHAPE_SQUARE ? obstacle->half_width : obstacle->half_height;
    return polygon_rectangle(arena, (Vec2){obstacle->half_width, height});
}

bool resolve_outline(Binder *binder, const Node *keys, const Node *own, ObstacleDef *obstacle)
{
    if (!has_shape(keys, obstacle) || !check_measures(binder, own, obstacle->shape)) {
        return false;
    }
    Outline *outline = &obstacle->outline;
    bool is_fence = obstacle->shape == SHAPE_FENCE;
    outline->thickness = is_fence ? obstacle->thickness : 0;
    if (!is_fence && obstacle->shape != SHAPE_POLYGON) {
        PointList corners = regular_corners(binder->arena, obstacle);
        outline->points = corners.items;
        outline->count = corners.count;
        return true;
    }

    const Node *points = node_get(keys, "points");
    if (!points || !obstacle->points.items) {
        return false;
    }
    Error error;
    if (!(is_fence ? polygon_make_line : polygon_make)(binder->arena, obstacle->points, outline,
                                                       &error)) {
        problems_error(binder->problems, points->place, "%s", error.message);
        return false;
    }
    return true;
}
