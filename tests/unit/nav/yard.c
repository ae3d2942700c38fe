#include "unit/nav/yard.h"

#include "geometry/edge.h"
#include "geometry/trig.h"

static const float GRID_CM = 400;

Yard yard_make(float width, float height)
{
    return (Yard){.size = {width, height}, .nav = nav_create((Vec2){width, height}, NULL, 0)};
}

Yard yard_afresh(const Yard *yard)
{
    Yard fresh = yard_make(yard->size.x, yard->size.y);
    for (Slot slot = YARD_SLOTS; slot-- > 0;) {
        yard_put(&fresh, slot, yard->props[slot]);
    }
    return fresh;
}

Outline prop_outline(const Prop *prop)
{
    return (Outline){.points = prop->points, .count = prop->count, .thickness = prop->thickness};
}

Prop prop_box(float left, float top, float right, float bottom)
{
    return (Prop){{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, 0};
}

static float on_grid(float cm)
{
    return roundf(cm / GRID_CM) * GRID_CM;
}

static Prop random_star(Random *random, Vec2 middle, uint32_t count)
{
    Prop prop = {.count = count};
    float heading = random_between(random, 0, 360);
    for (uint32_t i = 0; i < count; i++) {
        Vec2 spoke = trig_direction(heading + 360.0f * (float)i / (float)count);
        prop.points[i] = vec2_add_scaled(middle, spoke, random_between(random, 60, 900));
    }
    return prop;
}

Prop prop_random(Random *random, Vec2 size)
{
    Vec2 at;
    at.x = random_between(random, -500, size.x + 500);
    at.y = random_between(random, -500, size.y + 500);
    float x = on_grid(at.x), y = on_grid(at.y);
    float wide = GRID_CM * (float)(1 + random_below(random, 4));
    float high = GRID_CM * (float)(1 + random_below(random, 3));
    uint32_t kind = random_below(random, 6);
    if (kind < 2) {
        return prop_box(x, y, x + wide, y + high);
    }
    if (kind == 2) {
        return (Prop){{{x, y - high}, {x + GRID_CM, y}, {x, y + high}, {x - GRID_CM, y}}, 4, 0};
    }
    Prop prop = random_star(random, at, 3 + random_below(random, kind == 3 ? 8 : 2));
    prop.thickness = kind == 5 ? random_between(random, 0.01f, 40) : 0;
    return prop;
}

Vec2 yard_random_spot(const Yard *yard, Random *random)
{
    float x = random_between(random, 0, yard->size.x), y = random_between(random, 0, yard->size.y);
    Vec2 spot = random_below(random, 2) ? (Vec2){x, y} : (Vec2){on_grid(x), on_grid(y)};
    return box_clamp((Box){{0, 0}, yard->size}, spot);
}

void yard_put(Yard *yard, Slot slot, Prop prop)
{
    yard->props[slot] = prop;
    Outline outline = prop_outline(&prop);
    if (prop.count > 0) {
        nav_place(yard->nav, slot, &outline, (Vec2){0, 0}, 0, NO_SLOT);
    } else {
        nav_remove(yard->nav, slot);
    }
}

NavPath yard_path(const Yard *yard, Vec2 from, Vec2 to, float radius)
{
    return nav_find_path(yard->nav, (NavQuery){from, to, radius, NO_SLOT, false, 0});
}

NavPath yard_approach(const Yard *yard, Vec2 from, Vec2 to, float radius)
{
    return nav_find_path(yard->nav, (NavQuery){from, to, radius, NO_SLOT, true, 100000});
}

static double prop_clearance(const Prop *prop, Edge leg, Edges *edges)
{
    Outline outline = prop_outline(prop);
    edges->count = 0;
    outline_append_edges(&outline, (Vec2){0, 0}, 0, edges);
    double least = INFINITY;
    for (uint32_t i = 0; i < edges->count; i++) {
        Edge edge = edges->items[i];
        least = fmin(least, fminf(edge_distance(edge, leg.a), edge_distance(edge, leg.b)));
        least = fmin(least, edge_distance(leg, edge.a) - edge.radius);
        least = fmin(least, edge_distance(leg, edge.b) - edge.radius);
    }
    int samples = (int)(vec2_distance(leg.a, leg.b) / 20) + 1;
    for (int i = 0; i <= samples; i++) {
        Vec2 at = vec2_lerp(leg.a, leg.b, (float)i / (float)samples);
        float gap = INFINITY;
        for (uint32_t j = 0; j < edges->count; j++) {
            gap = fminf(gap, edge_distance(edges->items[j], at));
        }
        least = fmin(least, outline_contains(&outline, (Vec2){0, 0}, 0, at) ? -fabsf(gap) : gap);
    }
    return least;
}

double yard_clearance(const Yard *yard, NavPath path)
{
    Edges edges = {0};
    double least = INFINITY;
    for (uint32_t i = 0; i < path.count; i++) {
        Vec2 at = path.points[i];
        least =
            fmin(least, fminf(fminf(at.x, yard->size.x - at.x), fminf(at.y, yard->size.y - at.y)));
        for (Slot slot = 0; i > 0 && slot < YARD_SLOTS; slot++) {
            if (yard->props[slot].count > 0) {
                Edge leg = {path.points[i - 1], at, 0};
                least = fmin(least, prop_clearance(&yard->props[slot], leg, &edges));
            }
        }
    }
    ARRAY_FREE(&edges);
    return least;
}

static void hash_cell(void *context, const Vec2 *corners, uint32_t count)
{
    uint64_t *hash = context;
    *hash = hash_bytes(*hash, corners, count * sizeof *corners);
}

uint64_t yard_mesh_hash(const Yard *yard, float radius)
{
    uint64_t hash = 0;
    nav_visit_cells(yard->nav, (Box){{0, 0}, yard->size}, radius, hash_cell, &hash);
    return hash;
}
