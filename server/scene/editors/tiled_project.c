// Writes a Tiled project, whose custom types make a form of each component.
//
// A component has two classes. "pen" is for an object, and has members such as "pen.gate" beside an
// actor's plain keys. "pen keys" is for a property, which adds the component to any other object.
// Tiled saves only the members that have been set, so one whose key has no fixed default is blank.

#include <string.h>

#include "scene/editors.h"
#include "scene/editors/fields.h"
#include "scene/editors/json_tree.h"

typedef struct Project {
    Arena arena;
    json_t *types; // by name; each comes after those that it uses
} Project;

static void add_type(Project *project, const char *name, json_t *type)
{
    if (json_object_get(project->types, name)) {
        json_decref(type);
        return;
    }
    json_t *named =
        json_pack("{si ss}", "id", (int)json_object_size(project->types) + 1, "name", name);
    json_object_update_new(named, type);
    json_object_set_new(project->types, name, named);
}

static void add_enum(Project *project, const char *name, json_t *values)
{
    add_type(project, name,
             json_pack("{ss ss so sb}", "type", "enum", "storageType", "string", "values", values,
                       "valuesAsFlags", false));
}

static void add_class(Project *project, const char *name, json_t *members, bool is_for_objects)
{
    json_t *uses =
        is_for_objects ? json_pack("[ss]", "object", "tile") : json_pack("[s]", "property");
    add_type(project, name,
             json_pack("{ss so so}", "type", "class", "useAs", uses, "members", members));
}

// `custom` names an enum or a class, or is null.
static json_t *member(const char *name, const char *type, const char *custom, json_t *value)
{
    return json_pack("{ss ss ss* so}", "name", name, "type", type, "propertyType", custom, "value",
                     value);
}

static json_t *plain_member(const char *name, Value value, bool is_whole)
{
    const char *type = value.type == VALUE_NUMBER    ? (is_whole ? "int" : "float")
                       : value.type == VALUE_BOOLEAN ? "bool"
                                                     : "string";
    return member(name, type, NULL, tree_value(value));
}

static json_t *word_member(Project *project, const char *name, const Key *key)
{
    json_t *words = tree_words(key->words);
    if (!key->fallback) {
        json_array_insert_new(words, 0, json_string(""));
    }
    add_enum(project, key->name, words);
    return member(name, "string", key->name, json_string(key->fallback ? key->fallback : ""));
}

static json_t *members_of(Project *project, const char *prefix, Fields fields);

static const char *add_keys_class(Project *project, const Field *field)
{
    const char *name = arena_format(&project->arena, "%s keys", field->key->name);
    add_class(project, name, members_of(project, "", fields_within(&project->arena, field)), false);
    return name;
}

static json_t *field_member(Project *project, const char *name, const Field *field)
{
    const Key *key = field->key;
    if (key->table || field->form == FORM_ROUTE) {
        return member(name, "class", add_keys_class(project, field), json_object());
    }
    if (field->form == FORM_ORDER) {
        return member(name, "class", "order keys", json_object());
    }
    if (field->form == FORM_WORD) {
        return word_member(project, name, key);
    }
    if (field->form == FORM_NAME && key->referent != REFERS_TO_NOTHING &&
        key->referent <= REFERS_TO_LEADER) {
        return member(name, "object", NULL, json_integer(0));
    }
    // An object's shape gives its spread, whatever the default.
    if (key->fallback && field->form != FORM_SPREAD) {
        return plain_member(name, key_default(key), field->form == FORM_WHOLE);
    }
    const char *type = field->form == FORM_PATH     ? "file"
                       : field->form == FORM_COLOUR ? "color"
                                                    : "string";
    return member(name, type, NULL, json_string(""));
}

static json_t *members_of(Project *project, const char *prefix, Fields fields)
{
    json_t *members = json_array();
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        const char *name = arena_format(&project->arena, "%s%s", prefix, field->key->name);
        json_array_append_new(members, field_member(project, name, field));
    }
    return members;
}

static bool has_member(const json_t *members, const char *name)
{
    for (size_t i = 0; i < json_array_size(members); i++) {
        if (!strcmp(json_string_value(json_object_get(json_array_get(members, i), "name")), name)) {
            return true;
        }
    }
    return false;
}

// One form has the parameters of all orders. A class for each would not do, since Tiled would leave
// out its "type", which is never changed.
static void add_order_class(Project *project, OrderCatalogue orders)
{
    Arena *arena = &project->arena;
    Fields fields = fields_of(arena, "order", ORDER_KEYS + 1); // all but "type"
    for (OrderType type = 0; type < ORDER_CUSTOM; type++) {
        fields = fields_join(arena, fields, fields_of_order(arena, type));
    }
    json_t *members = members_of(project, "", fields), *types = json_array();
    for (const OrderEntry *order = orders.items; order < orders.items + orders.count; order++) {
        json_array_append_new(types, json_string(order->type));
        for (uint32_t i = 0; i < order->parameters.count; i++) {
            const PropertyDef *parameter = &order->parameters.items[i];
            if (!has_member(members, parameter->name)) {
                json_array_append_new(members,
                                      plain_member(parameter->name, parameter->value, false));
            }
        }
    }
    add_enum(project, "order", types);
    json_t *usual = json_string(find_key(ROUTE_KEYS, "order")->fallback);
    json_array_insert_new(members, 0, member("type", "string", "order", usual));
    add_class(project, "order keys", members, false);
}

// The keys that are no component's, but for those that the object itself gives.
static json_t *actor_members(Project *project, Fields actor)
{
    static const char *const GIVEN_BY_OBJECT[] = {"name", "at", "heading", NULL};
    json_t *members = json_array();
    for (const Field *field = actor.items; field < actor.items + actor.count; field++) {
        const char *name = field->key->name;
        if (field->form != FORM_COMPONENT &&
            find_word(GIVEN_BY_OBJECT, &(Node){NODE_SCALAR, .text = name}) < 0) {
            json_array_append_new(members, field_member(project, name, field));
        }
    }
    return members;
}

void editors_write_tiled_project(OrderCatalogue orders, FILE *file)
{
    Project project = {.types = json_object()};
    Arena *arena = &project.arena;
    add_order_class(&project, orders);
    Fields actor = fields_of(arena, "actor", ACTOR_KEYS);
    json_t *shared = actor_members(&project, actor);
    for (const Field *field = actor.items; field < actor.items + actor.count; field++) {
        if (field->form == FORM_COMPONENT) {
            const char *prefix = arena_format(arena, "%s.", field->key->name);
            json_t *members = members_of(&project, prefix, fields_within(arena, field));
            json_array_extend(members, shared);
            add_class(&project, field->key->name, members, true);
            add_keys_class(&project, field);
        }
    }

    json_t *list = json_array();
    for (void *at = json_object_iter(project.types); at;
         at = json_object_iter_next(project.types, at)) {
        json_array_append(list, json_object_iter_value(at));
    }
    tree_print(json_pack("{s[s] so}", "folders", ".", "propertyTypes", list), file);
    json_decref(shared);
    json_decref(project.types);
    arena_free(arena);
}
