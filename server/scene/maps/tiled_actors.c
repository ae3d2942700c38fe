// Turns an object into the keys that a scene would give the same actor, so that the one table of
// keys checks it. Its class is its kind or its component, its custom properties are keys, and its
// shape fills in whatever area is still lacking.

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/trig.h"
#include "scene/keys/tables.h"
#include "scene/maps/tiled.h"

typedef struct Maker {
    Tiled *tiled;
    Arena *arena; // the scene's
    Place place;
    const Node *keys;
} Maker;

static void set(Maker *maker, const char *path, const Node *value)
{
    maker->keys = tiled_with_path(maker->arena, maker->keys, path, value);
}

static const Node *word(const Maker *maker, const char *text)
{
    return node_scalar(maker->arena, maker->place, text, false);
}

static const Node *number(const Maker *maker, double value)
{
    return word(maker, arena_format(&maker->tiled->scratch, "%.9g", value));
}

static const Node *pair(const Maker *maker, Vec2 value)
{
    const Node *items[] = {number(maker, value.x), number(maker, value.y)};
    return node_list(maker->arena, maker->place, items, 2);
}

// Whether the actor has the component, and none of these keys of it.
static bool lacks(const Node *all, const char *component, const char *key, const char *other_key)
{
    const Node *keys = node_get(all, component);
    return keys && !node_get(keys, key) && !node_get(keys, other_key);
}

static void set_outline(Maker *maker, const Object *object, Transform to_world, Vec2 at)
{
    PointList points = object_points(maker->tiled, object, to_world);
    Vec2 direction = trig_direction((float)fmod(object->rotation, 360));
    const Node **items = ARENA_NEW(&maker->tiled->scratch, const Node *, points.count);
    for (uint32_t i = 0; i < points.count; i++) {
        items[i] = pair(maker, vec2_unrotate(vec2_subtract(points.items[i], at), direction));
    }
    set(maker, "obstacle.shape", word(maker, object->figure == FIGURE_LINE ? "fence" : "polygon"));
    set(maker, "obstacle.points", node_list(maker->arena, maker->place, items, points.count));
}

static void fill_in_area(Maker *maker, const Object *object, const Node *all, Transform to_world,
                         Vec2 at)
{
    if (object->figure != FIGURE_NONE && lacks(all, "obstacle", "shape", "points") &&
        tiled_count_values(maker->tiled, maker->place, object->points.count)) {
        set_outline(maker, object, to_world, at);
    }
    if (object->figure != FIGURE_RECTANGLE && object->figure != FIGURE_ELLIPSE) {
        return;
    }
    Vec2 size = {(float)(object->width * to_world.xx), (float)(object->height * to_world.yy)};
    bool is_round = object->figure == FIGURE_ELLIPSE;
    const Node *radius = number(maker, (size.x + size.y) / 4);
    if (lacks(all, "pen", "half_width", "half_height")) {
        set(maker, "pen.half_width", number(maker, size.x / 2));
        set(maker, "pen.half_height", number(maker, size.y / 2));
    }
    if (lacks(all, "trigger", "radius", "half_width") && is_round) {
        set(maker, "trigger.radius", radius);
    } else if (lacks(all, "trigger", "radius", "half_width")) {
        set(maker, "trigger.half_width", number(maker, size.x / 2));
        set(maker, "trigger.half_height", number(maker, size.y / 2));
    }
    if (lacks(all, "spawner", "spread", "spread")) {
        set(maker, "spawner.spread", is_round ? radius : pair(maker, size));
    }
    if (lacks(all, "player_start", "spread", "spread")) {
        set(maker, "player_start.spread", is_round ? radius : pair(maker, size));
    }
}

// The look that stands in for the actor's default one, or 0. On a painted map, an obstacle that
// has no name and no other key only outlines something that is in the picture already.
static uint32_t look_in_map(Tiled *tiled, const Object *object, const Node *all)
{
    if (node_get(all, "look")) {
        return 0;
    }
    if (tiled_is_painted(tiled, object->node)) {
        return int_map_get(&tiled->paint.painted, (uintptr_t)object->node);
    }
    bool is_plain =
        !tiled_text(object->node, "name")[0] && !tiled_text(object->template, "name")[0];
    for (uint32_t i = 0; i < all->count; i++) {
        const char *key = all->keys[i]->text;
        is_plain &= !strcmp(key, "obstacle") || !strcmp(key, "kind") || !strcmp(key, "at") ||
                    !strcmp(key, "heading");
    }
    return is_plain && node_get(all, "obstacle") && tiled->map->backdrop.shows_walls
               ? tiled_add_look(tiled, object->node->place, 0, 0)
               : 0;
}

void tiled_add_actor(Tiled *tiled, const Object *object, Transform to_world)
{
    Binder *binder = tiled->map->binder;
    Maker maker = {.tiled = tiled, .arena = binder->arena, .place = object->node->place};
    if (!tiled_count_values(tiled, maker.place, 1)) {
        return;
    }
    const ActorDef *kind = find_kind(binder->scene, object_class(object));
    if (kind) {
        set(&maker, "kind", word(&maker, kind->kind));
    } else {
        set(&maker, tiled_find_component(object_class(object)),
            node_map(maker.arena, maker.place, NULL, NULL, 0));
    }
    Vec2 at = transform_apply(transform_then(object->to_layer, to_world), object->width / 2,
                              object->height / 2);
    set(&maker, "at", pair(&maker, at));
    if (object->rotation != 0) {
        set(&maker, "heading", number(&maker, fmod(object->rotation, 360)));
    }

    maker.keys = tiled_add_properties(tiled, object, maker.keys);
    const Node *kind_name = node_get(maker.keys, "kind");
    kind = kind_name && kind_name->type == NODE_SCALAR ? find_kind(binder->scene, kind_name->text)
                                                       : NULL;
    const Node *all = merge_keys(&tiled->scratch, kind ? kind->source : NULL, maker.keys);
    fill_in_area(&maker, object, all, to_world, at);
    ARRAY_PUSH(&tiled->map->actor_looks, (uint8_t)look_in_map(tiled, object, all));
    ARRAY_PUSH(&tiled->map->actors, maker.keys);
}
