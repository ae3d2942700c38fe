// Turns an object's custom properties into an actor's keys. A class becomes a map, and a list a
// list.
//
// JSON gives a class's members without their types. So each value is followed down the tables of
// keys, and a number is an object's id where the key wants an actor's name.

#include <string.h>

#include "base/memory.h"
#include "scene/keys/tables.h"
#include "scene/maps/tiled.h"
#include "scene/yaml_tree.h"

enum {
    DEEPEST_KEY = 6,
};

// A property, a member of a class or an item of a list, from XML or from JSON.
typedef struct Property {
    const char *type;  // empty for a member in JSON
    const Node *value; // may be null
    const Node *node;  // what holds the two, if anything does
} Property;

// Where among an actor's keys a value is going.
typedef struct Target {
    const char *path; // from the map that is being made
    const Key *key;   // null if there is none
    bool is_own;      // under "properties", whose names and values are the user's
    const Node *verb; // of the action that it is, if it is one
} Target;

// Makes one map of keys: an actor's, or that of an item of a list.
typedef struct Maker {
    Tiled *tiled;
    Arena *arena; // the scene's
    Place place;
    const Node *keys;
    bool is_item;
    uint32_t property_count;
} Maker;

static const Node *with_path(Arena *arena, const Node *map, const char *path, const Node *value,
                             int depth)
{
    const char *dot = strchr(path, '.');
    if (!dot || depth == DEEPEST_KEY) {
        return node_with(arena, map, path, value);
    }
    const char *key = arena_format(arena, "%.*s", (int)(dot - path), path);
    int next_depth = strcmp(key, "properties") == 0 ? DEEPEST_KEY : depth + 1;
    const Node *inner = node_get(map, key);
    if (inner && inner->type == NODE_SCALAR && strcmp(key, "order") == 0) {
        inner = node_with(arena, NULL, "type", inner);
    }
    return node_with(arena, map, key, with_path(arena, inner, dot + 1, value, next_depth));
}

const Node *tiled_with_path(Arena *arena, const Node *map, const char *path, const Node *value)
{
    return with_path(arena, map, path, value, 0);
}

// Every object that uses a template or a tile gets a copy of all that is in it.
bool tiled_count_values(Tiled *tiled, Place place, size_t values)
{
    size_t allowance = ALIAS_ALLOWANCE + ALIAS_FACTOR * tiled->map->file->size / 4;
    if (tiled->expansion <= allowance && tiled->expansion + values > allowance) {
        problems_error(tiled->problems, place,
                       "templates and tiles expand past the limit of %zu values for a map of this "
                       "size; share keys through a kind instead",
                       allowance);
    }
    tiled->expansion += values;
    return tiled->expansion <= allowance;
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

// Maps carry properties for other programs too. One that is nearly a key is taken for a slip.
static bool is_meant_as_key(const char *path, Arena *arena)
{
    Suggestion suggestion = {.typed = arena_format(arena, "%.*s", (int)strcspn(path, "."), path)};
    for (const Key *key = ACTOR_KEYS; key->name; key++) {
        suggestion_offer(&suggestion, key->name);
    }
    return suggestion.best && suggestion.distance <= (strlen(suggestion.typed) > 4);
}

static const Key *key_within(Target outer, const char *name)
{
    if (!outer.key) {
        return NULL;
    }
    if (outer.key->read == read_actions) {
        int verb = outer.verb ? find_word(VERB_NAMES, outer.verb) : -1;
        const Key *key = find_key(TARGET_KEYS, name);
        return key || verb < 0 ? key : find_key(VERB_KEYS[verb].table, name);
    }
    const Key *table = outer.key->read == read_actors          ? ACTOR_KEYS
                       : strcmp(outer.key->name, "route") == 0 ? ROUTE_KEYS // a spawner's too
                                                               : outer.key->table;
    return table ? find_key(table, strcmp(name, "color") == 0 ? "colour" : name) : NULL;
}

// `name` may have dots between levels.
static Target target_within(Arena *arena, Target outer, const char *name)
{
    name = arena_format(arena, "%.200s", name);
    Target target = outer;
    for (const char *at = name;; at++) {
        size_t size = strcspn(at, ".");
        target.is_own |= target.key && target.key->read == read_properties;
        target.key = key_within(target, arena_format(arena, "%.*s", (int)size, at));
        target.verb = NULL;
        if (!*(at += size)) {
            break;
        }
    }
    target.path = outer.path[0] ? arena_format(arena, "%s.%s", outer.path, name) : name;
    return target;
}

static Property typed_property(const Node *node)
{
    const char *type = tiled_text(node, "type");
    return (Property){type[0] ? type : "string", node_get(node, "value"), node};
}

// Tiled wraps each item of a list with its type; other programs that write JSON may not.
static Property item_property(const Node *item, bool is_xml)
{
    bool is_wrapped = is_xml || (node_get(item, "type") && node_get(item, "value"));
    return is_wrapped ? typed_property(item) : (Property){"", item, NULL};
}

static bool has_members(Property property)
{
    return node_get(property.node, "properties") ||
           (property.value && property.value->type == NODE_MAP && property.value->count > 0);
}

static bool is_list(Property property)
{
    return strcmp(property.type, "list") == 0 ||
           (property.value && property.value->type == NODE_LIST);
}

static const char *type_of(Property property, Target target)
{
    if (property.type[0]) {
        return property.type;
    }
    const Key *key = target.key;
    if (property.value->quoted) {
        bool is_colour = key && key->read == read_colour && property.value->text[0] == '#';
        return is_colour ? "color" : "string";
    }
    bool wants_actor =
        key && key->referent != REFERS_TO_NOTHING && key->referent <= REFERS_TO_LEADER;
    return wants_actor ? "object" : "float";
}

static const Node *parse_yaml(Maker *maker, const char *path, const char *text, Place place)
{
    // Each use of a template would expand its aliases anew.
    Error error = {"it cannot hold anchors and aliases"};
    bool has_aliases = strchr(text, '&') && strchr(text, '*');
    const Node *parsed = has_aliases ? NULL : node_parse(maker->arena, text, &error);
    if (!parsed) {
        problems_error(maker->tiled->problems, place, "the value of \"%.80s\" is not valid: %s",
                       path, error.message);
    }
    return parsed ? placed_at(maker->arena, parsed, place) : NULL;
}

static const Node *convert_scalar(Maker *maker, Target target, Property property)
{
    Tiled *tiled = maker->tiled;
    const Node *value = property.value;
    // A class whose members all have their defaults is empty.
    const char *text = value->type == NODE_SCALAR ? value->text : "";
    const char *type = value->type == NODE_SCALAR ? type_of(property, target) : "class";
    if (!tiled_count_values(tiled, maker->place, strlen(text) / 4)) {
        return NULL;
    }
    if (strcmp(type, "object") == 0) {
        const char *name = tiled_refer(tiled, target.path, value);
        return name ? node_scalar(maker->arena, value->place, name, true) : NULL;
    }
    bool is_text = target.is_own || (target.key && target.key->read == read_text);
    if (is_text && strcmp(type, "string") == 0) {
        return node_scalar(maker->arena, value->place, text, true);
    }
    if (strcmp(type, "color") == 0 && strlen(text) == strlen("#aarrggbb")) {
        text = arena_format(&tiled->scratch, "#%s", text + strlen("#aa"));
    }
    if (tiled_find_component(target.path) && (!text[0] || strcmp(text, "true") == 0)) {
        text = "{}";
    }
    char first = text[strspn(text, " \t\r\n")];
    if (first == '[' || first == '{' || (first == '-' && strchr(text, ' '))) {
        return parse_yaml(maker, target.path, text, value->place);
    }
    return first ? node_scalar(maker->arena, value->place, text, false) : NULL;
}

static const Node *convert(Maker *maker, Target target, Property property);
static void take_members(Maker *maker, Target target, Property class);

static const Node *convert_list(Maker *maker, Target target, Property property)
{
    bool is_xml = !property.value || property.value->type != NODE_LIST;
    const Node *list = is_xml ? tiled_list(maker->tiled, property.node, "items") : property.value;
    if (!tiled_count_values(maker->tiled, maker->place, list->count)) {
        return NULL;
    }
    const Node **items = ARENA_NEW(&maker->tiled->scratch, const Node *, list->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        items[count] = convert(maker, target, item_property(list->items[i], is_xml));
        count += items[count] != NULL;
    }
    return node_list(maker->arena, (property.node ? property.node : list)->place, items, count);
}

// Null for a value that is not set, or is wrong.
static const Node *convert(Maker *maker, Target target, Property property)
{
    if (!tiled_count_values(maker->tiled, maker->place, 1)) {
        return NULL;
    }
    if (is_list(property)) {
        return convert_list(maker, target, property);
    }
    if (has_members(property)) {
        Maker item = {maker->tiled, maker->arena, maker->place, .is_item = true};
        target.path = "";
        take_members(&item, target, property);
        return item.keys;
    }
    return property.value ? convert_scalar(maker, target, property) : NULL;
}

static bool is_used(const Maker *maker, Target target, Property property)
{
    if (maker->is_item) {
        return true;
    }
    // An actor's own properties hold no lists, so one there is for another program.
    if (is_list(property)) {
        return target.key != NULL;
    }
    return property.value && is_meant_as_key(target.path, &maker->tiled->scratch);
}

static void take_property(Maker *maker, Target target, Property property)
{
    Tiled *tiled = maker->tiled;
    if (++maker->property_count > MOST_PROPERTIES) {
        problems_error(tiled->problems, maker->place,
                       "this object is past the limit of %d custom properties", MOST_PROPERTIES);
    } else if (has_members(property)) {
        take_members(maker, target, property);
    } else if (!is_used(maker, target, property)) {
        tiled_note_unused_name(tiled, &tiled->unused_properties, target.path);
    } else {
        const Node *converted = convert(maker, target, property);
        if (converted && strstr(target.path, "order.")) {
            // A merge replaces an order whole, but these are the keys of one order.
            maker->keys = with_path(maker->arena, maker->keys, target.path, converted, 0);
        } else if (converted) {
            maker->keys = merge_keys(maker->arena, maker->keys,
                                     with_path(maker->arena, NULL, target.path, converted, 0));
        }
    }
}

static void take_members(Maker *maker, Target target, Property class)
{
    Arena *scratch = &maker->tiled->scratch;
    bool is_map = class.value && class.value->type == NODE_MAP; // as in JSON
    const Node *members = is_map ? class.value : tiled_list(maker->tiled, class.node, "properties");
    target.verb = is_map ? node_get(members, "do") : tiled_property(class.node, "do");
    for (uint32_t i = 0; i < members->count && maker->property_count <= MOST_PROPERTIES; i++) {
        const Node *member = members->items[i];
        const char *name = is_map ? members->keys[i]->text : tiled_text(member, "name");
        take_property(maker, target_within(scratch, target, name),
                      is_map ? (Property){"", member, NULL} : typed_property(member));
    }
}

const Node *tiled_add_properties(Tiled *tiled, const Object *object, const Node *keys)
{
    static const Key ACTOR = {"actor", .table = ACTOR_KEYS};
    Maker maker = {tiled, tiled->map->binder->arena, object->node->place, .keys = keys};
    const Node *holders[] = {object->tile.node, object->template, object->node};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        take_members(&maker, (Target){"", .key = &ACTOR}, (Property){"class", .node = holders[i]});
    }
    return maker.keys;
}
