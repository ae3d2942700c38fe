// Tiled refers to an object by its id, and lets names repeat or be absent. A scene refers to an
// actor by its name, which must be its own. So a name goes to the first actor that has it, a
// template's only if nothing else does, and an actor that is referred to but has none is given one.

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "scene/keys/tables.h"
#include "scene/maps/tiled.h"

enum {
    ID_SUFFIX_BYTES = 32
};

// Tiled 1.9 alone wrote it as "class".
const char *object_class(const Object *object)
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

const char *tiled_find_component(const char *name)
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
    const char *class = object_class(object);
    return find_kind(tiled->map->binder->scene, class) || tiled_find_component(class);
}

// The value of its custom property "name", or null.
static const char *name_property(const Object *object)
{
    const Node *holders[] = {object->node, object->template, object->tile.node};
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        const Node *value = tiled_property(holders[i], "name");
        if (value && value->type == NODE_SCALAR && value->text[strspn(value->text, " \t\r\n")]) {
            return value->text;
        }
    }
    return NULL;
}

void tiled_note_object(Tiled *tiled, const Object *object)
{
    ObjectNames *names = &tiled->names;
    const char *own = tiled_text(object->node, "name");
    NamedObject named = {
        .node = object->node,
        .label = own[0] ? own : tiled_text(object->template, "name"),
        .is_inherited = !own[0],
        .is_actor = tiled_is_actor(tiled, object),
    };
    named.name = named.is_actor ? name_property(object) : NULL;
    double id;
    if (parse_number(tiled_text(object->node, "id"), &id) && id > 0 && id <= UINT32_MAX) {
        named.id = (uint32_t)id;
        int_map_set(&names->by_id, named.id, names->objects.count);
    }
    ARRAY_PUSH(&names->objects, named);
}

// Every value of a key "name", however deep.
static void gather_names(NameMap *names, const Node *node)
{
    for (uint32_t i = 0; node && i < node->count; i++) {
        const Node *item = node->items[i];
        if (item->type != NODE_SCALAR) {
            gather_names(names, item);
        } else if (node->type == NODE_MAP && strcmp(node->keys[i]->text, "name") == 0) {
            name_map_set(names, item->text, 0);
        }
    }
}

// Takes a name that the user did not give to this very actor, if it is free in the scene too.
static bool take_spare_name(Tiled *tiled, NamedObject *object, const char *name)
{
    ObjectNames *names = &tiled->names;
    if (!names->knows_scene) {
        names->knows_scene = true;
        gather_names(&names->in_scene, node_get(tiled->map->scene_keys, "actors"));
        gather_names(&names->in_scene, node_get(tiled->map->scene_keys, "sections"));
    }
    uint32_t index = (uint32_t)(object - names->objects.items);
    if (name_map_get(&names->in_scene, name) == NAME_ABSENT &&
        name_map_add(&names->taken, name, index) == index) {
        object->name = name;
    }
    return object->name != NULL;
}

static bool is_fit_for_a_name(const char *text, size_t most_bytes)
{
    size_t size = 0;
    while (size <= most_bytes && (uint8_t)text[size] >= ' ' && text[size] != 0x7F) {
        size++;
    }
    return size > 0 && size <= most_bytes && !text[size];
}

void tiled_assign_names(Tiled *tiled)
{
    ObjectNames *names = &tiled->names;
    for (uint32_t i = 0; i < names->objects.count; i++) {
        NamedObject *object = &names->objects.items[i];
        if (object->name) {
            name_map_add(&names->taken, object->name, i);
        } else if (object->is_actor && !object->is_inherited &&
                   name_map_add(&names->taken, object->label, i) == i) {
            object->name = object->label;
        }
    }
    for (uint32_t i = 0; i < names->objects.count; i++) {
        NamedObject *object = &names->objects.items[i];
        if (object->is_actor && object->is_inherited && !object->name &&
            is_fit_for_a_name(object->label, LIMIT_NAME_BYTES)) {
            take_spare_name(tiled, object, object->label);
        }
    }
}

// "cart#7" for the cart whose id is 7.
static void make_up_name(Tiled *tiled, NamedObject *object)
{
    bool fits = is_fit_for_a_name(object->label, LIMIT_NAME_BYTES - ID_SUFFIX_BYTES);
    const char *first =
        arena_format(&tiled->arena, "%s#%u", fits ? object->label : "object", object->id);
    const char *name = first;
    for (uint32_t attempt = 2; !take_spare_name(tiled, object, name); attempt++) {
        name = arena_format(&tiled->arena, "%s#%u", first, attempt);
    }
}

const char *tiled_refer(Tiled *tiled, const char *path, const Node *id)
{
    ObjectNames *names = &tiled->names;
    double number = -1;
    if (!id->text[0] || (parse_number(id->text, &number) && number == 0)) {
        return NULL;
    }
    bool is_id = number > 0 && number <= UINT32_MAX && number == (uint32_t)number;
    uint32_t index = is_id ? int_map_get(&names->by_id, (uint32_t)number) : INT_MAP_ABSENT;
    NamedObject *object = index == INT_MAP_ABSENT ? NULL : &names->objects.items[index];
    if (!object || (!object->is_actor && !object->label[0])) {
        problems_error(tiled->problems, id->place, "\"%.80s\" refers to object %.20s, which %s",
                       path, id->text,
                       object ? "is no actor; give it a kind or a component as its class"
                              : "is not in the map");
        return NULL;
    }
    if (!object->is_actor) { // it may stand in for an actor of the scene's
        if (name_map_get(&names->taken, object->label) != NAME_ABSENT) {
            problems_warn(tiled->problems, id->place,
                          "\"%.80s\" refers to object %u, which is no actor, so it means another "
                          "that is named \"%.80s\"",
                          path, object->id, object->label);
        }
        return object->label;
    }
    if (!object->name) {
        make_up_name(tiled, object);
    }
    return object->name;
}

void tiled_name_actors(Tiled *tiled)
{
    Arena *arena = tiled->map->binder->arena;
    const Node **keys = tiled->map->actors.items;
    for (uint32_t i = 0; i < tiled->names.objects.count; i++) {
        const NamedObject *object = &tiled->names.objects.items[i];
        if (!object->is_actor) {
            continue;
        }
        Place place = object->node->place;
        if (!node_get(*keys, "name")) {
            // Copying an object in Tiled copies its name, so a second use of one is no error.
            if (!object->is_inherited && object->name != object->label) {
                problems_warn(tiled->problems, place,
                              "an earlier object is named \"%.80s\" too, so this actor %s%s",
                              object->label, object->name ? "is named " : "has no name",
                              object->name ? object->name : "");
            }
            if (object->name) {
                *keys =
                    node_with(arena, *keys, "name", node_scalar(arena, place, object->name, false));
            }
        }
        Node *placed = arena_copy(arena, *keys, sizeof *placed);
        placed->place = place;
        *keys++ = placed;
    }
}
