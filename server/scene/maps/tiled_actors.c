// Turns an object into the keys that a scene would give the same actor, so that the one table of
// keys checks it. Its class is its kind or its component, its custom properties are keys, and its
// shape fills in whatever area is still lacking.

#include <math.h>
#include <string.h>
#include <strings.h>

#include "common/memory.h"
#include "common/trig.h"
#include "scene/keys/tables.h"
#include "scene/maps/tiled.h"
#include "scene/yaml_tree.h"

enum {
    MOST_PROPERTIES = 2 * LIMIT_PROPERTIES,
    DEEPEST_KEY = 6,
};

typedef struct Maker {
    Tiled *tiled;
    Arena *arena; // the scene's
    Place place;
    const Node *keys;
    uint32_t property_count;
} Maker;

// Tiled 1.9 alone wrote it as "class".
static const char *class_of(const Object *object)
{
    const Node *sources[] = {object->node, object->template, object->tile.node};
    for (size_t i = 0; i < 2 * COUNT_OF(sources); i++) {
        const char *text = tiled_text(sources[i / 2], i % 2 ? "class" : "type");
        if (text[0]) {
            return text;
        }
    }
    return "";
}

static const char *find_component(const char *name)
{
    for (size_t i = 0; COMPONENT_NAMES[i]; i++) {
        if (i != COMPONENT_HERDER && strcasecmp(name, COMPONENT_NAMES[i]) == 0) {
            return COMPONENT_NAMES[i];
        }
    }
    return NULL;
}

bool tiled_is_actor(const Tiled *tiled, const Object *object)
{
    const char *class = class_of(object);
    return find_kind(tiled->map->binder->scene, class) || find_component(class);
}

// `map` with the key at a dotted path set.
static const Node *with_path(Arena *arena, const Node *map, const char *path, const Node *value,
                             int depth)
{
    const char *dot = strchr(path, '.');
    if (!dot || depth == DEEPEST_KEY) {
        return node_with(arena, map, path, value);
    }
    const char *key = arena_format(arena, "%.*s", (int)(dot - path), path);
    int next_depth = strcmp(key, "properties") == 0 ? DEEPEST_KEY : depth + 1;
    return node_with(arena, map, key,
                     with_path(arena, node_get(map, key), dot + 1, value, next_depth));
}

static void set(Maker *maker, const char *path, const Node *value)
{
    maker->keys = with_path(maker->arena, maker->keys, path, value, 0);
}

// Every object that uses a template or a tile gets a copy of all that is in it.
static bool afford(Maker *maker, size_t values)
{
    Tiled *tiled = maker->tiled;
    size_t allowance = ALIAS_ALLOWANCE + ALIAS_FACTOR * tiled->map->file->size / 4;
    if (tiled->expansion <= allowance && tiled->expansion + values > allowance) {
        problems_error(tiled->problems, maker->place,
                       "templates and tiles expand past the limit of %zu values for a map of this "
                       "size; share keys through a kind instead",
                       allowance);
    }
    tiled->expansion += values;
    return tiled->expansion <= allowance;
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

// What was parsed from a property's text has no place of its own in the file.
static const Node *placed_at(Arena *arena, const Node *node, Place place)
{
    Node *copy = arena_copy(arena, node, sizeof *node);
    const Node **items = ARENA_NEW(arena, const Node *, 2 * (size_t)node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        items[i] = placed_at(arena, node->items[i], place);
        items[node->count + i] = node->keys ? placed_at(arena, node->keys[i], place) : NULL;
    }
    copy->place = place;
    copy->items = items;
    copy->keys = node->keys ? items + node->count : NULL;
    return copy;
}

// Null for a property that is not set, or is wrong.
static const Node *convert_value(Maker *maker, const char *path, const char *type,
                                 const Node *value)
{
    Tiled *tiled = maker->tiled;
    const char *text = value->text;
    if (!afford(maker, 1 + strlen(text) / 4)) {
        return NULL;
    }
    if (strcmp(type, "object") == 0) {
        uint32_t index = int_map_get(&tiled->object_index, strtoull(text, NULL, 10));
        if (index == INT_MAP_ABSENT && strcmp(text, "0") != 0) {
            problems_error(tiled->problems, value->place,
                           "\"%.80s\" refers to object %.20s, which has no name", path, text);
        }
        return index == INT_MAP_ABSENT ? NULL
                                       : node_scalar(maker->arena, value->place,
                                                     tiled->object_names.items[index], true);
    }
    bool is_own = strncmp(path, "properties.", strlen("properties.")) == 0;
    if (is_own && (!type[0] || strcmp(type, "string") == 0)) {
        return node_scalar(maker->arena, value->place, text, true);
    }
    if (strcmp(type, "color") == 0 && strlen(text) == strlen("#aarrggbb")) {
        text = arena_format(&tiled->scratch, "#%s", text + strlen("#aa"));
    }
    if (find_component(path) && (!text[0] || strcmp(text, "true") == 0)) {
        text = "{}";
    }
    char first = text[strspn(text, " \t\r\n")];
    if (first != '[' && first != '{' && !(first == '-' && strchr(text, ' '))) {
        return first ? node_scalar(maker->arena, value->place, text, false) : NULL;
    }
    // Each use of a template would expand its aliases anew.
    Error error = {"it cannot hold anchors and aliases"};
    bool has_aliases = strchr(text, '&') && strchr(text, '*');
    const Node *parsed = has_aliases ? NULL : node_parse(maker->arena, text, &error);
    if (!parsed) {
        problems_error(tiled->problems, value->place, "the value of \"%.80s\" is not valid: %s",
                       path, error.message);
    }
    return parsed ? placed_at(maker->arena, parsed, value->place) : NULL;
}

// Maps carry properties for other programs too. One that is nearly a key is taken for a slip.
static bool is_meant_as_key(const char *path, Arena *arena)
{
    Suggestion suggestion = {.typed = arena_format(arena, "%.*s", (int)strcspn(path, "."), path)};
    for (const Key *key = ACTOR_KEYS; key->name; key++) {
        suggestion_offer(&suggestion, key->name);
    }
    return suggestion.best && suggestion.distance <= (strlen(suggestion.typed) > 4);
}

static void take_properties(Maker *maker, const Node *holder, const char *prefix);

static void take_property(Maker *maker, const char *path, const Node *property, const Node *value)
{
    Tiled *tiled = maker->tiled;
    Arena *scratch = &tiled->scratch;
    if (++maker->property_count > MOST_PROPERTIES) {
        problems_error(tiled->problems, maker->place,
                       "this object is past the limit of %d custom properties", MOST_PROPERTIES);
    } else if (node_get(property, "properties")) { // of a custom class, in XML
        take_properties(maker, property, arena_format(scratch, "%s.", path));
    } else if (value && value->type == NODE_MAP) { // the same in JSON
        for (uint32_t i = 0; i < value->count && maker->property_count <= MOST_PROPERTIES; i++) {
            take_property(maker, arena_format(scratch, "%s.%.200s", path, value->keys[i]->text),
                          NULL, value->items[i]);
        }
    } else if (!value || value->type != NODE_SCALAR || !is_meant_as_key(path, scratch)) {
        if (tiled->unused_properties++ == 0) {
            tiled->first_unused_property = arena_copy_text(&tiled->arena, path);
        }
    } else {
        const Node *converted = convert_value(maker, path, tiled_text(property, "type"), value);
        if (converted) {
            maker->keys = merge_keys(maker->arena, maker->keys,
                                     with_path(maker->arena, NULL, path, converted, 0));
        }
    }
}

static void take_properties(Maker *maker, const Node *holder, const char *prefix)
{
    const Node *list = tiled_list(maker->tiled, holder, "properties");
    for (uint32_t i = 0; i < list->count && maker->property_count <= MOST_PROPERTIES; i++) {
        const Node *property = list->items[i];
        const char *path =
            arena_format(&maker->tiled->scratch, "%s%.200s", prefix, tiled_text(property, "name"));
        take_property(maker, path, property, node_get(property, "value"));
    }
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
        afford(maker, object->points.count)) {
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

// Copying an object in Tiled copies its name, so a second use of one is no error.
static void set_name(Maker *maker, const Object *object)
{
    Tiled *tiled = maker->tiled;
    const char *name = tiled_text(object->node, "name");
    uint32_t index = tiled->map->actors.count;
    if (name[0] && name_map_add(&tiled->actor_names, name, index) == index) {
        set(maker, "name", word(maker, name));
    } else if (name[0]) {
        problems_warn(tiled->problems, maker->place,
                      "an earlier object is named \"%.80s\" too, so this actor has no name", name);
    }
}

void tiled_add_actor(Tiled *tiled, const Object *object, Transform to_world)
{
    Binder *binder = tiled->map->binder;
    Maker maker = {.tiled = tiled, .arena = binder->arena, .place = object->node->place};
    if (!afford(&maker, 1)) {
        return;
    }
    const ActorDef *kind = find_kind(binder->scene, class_of(object));
    if (kind) {
        set(&maker, "kind", word(&maker, kind->kind));
    } else {
        set(&maker, find_component(class_of(object)),
            node_map(maker.arena, maker.place, NULL, NULL, 0));
    }
    set_name(&maker, object);
    Vec2 at = transform_apply(transform_then(object->to_layer, to_world), object->width / 2,
                              object->height / 2);
    set(&maker, "at", pair(&maker, at));
    if (object->rotation != 0) {
        set(&maker, "heading", number(&maker, fmod(object->rotation, 360)));
    }

    take_properties(&maker, object->tile.node, "");
    take_properties(&maker, object->template, "");
    take_properties(&maker, object->node, "");
    const Node *kind_name = node_get(maker.keys, "kind");
    kind = kind_name && kind_name->type == NODE_SCALAR ? find_kind(binder->scene, kind_name->text)
                                                       : NULL;
    fill_in_area(&maker, object,
                 merge_keys(&tiled->scratch, kind ? kind->source : NULL, maker.keys), to_world, at);

    Node *keys = arena_copy(maker.arena, maker.keys, sizeof *keys);
    keys->place = maker.place;
    ARRAY_PUSH(&tiled->map->actors, keys);
}
