// Properties, and a custom order's parameters: values whose type comes from how they are written,
// kept sorted by name.

#include <math.h>
#include <string.h>

#include "scene/keys/values.h"

static bool read_value(Binder *binder, const char *name, const Node *node, Value *value)
{
    if (node->type != NODE_SCALAR) {
        return refuse_value(binder, name, node, "a number, true, false or text");
    }
    double number;
    int boolean = node->quoted ? -1 : find_word(BOOLEANS, node);
    if (!node->quoted && parse_number(node->text, &number)) {
        *value = value_number(number);
        return isfinite(number) || refuse_value(binder, name, node, "a finite number");
    }
    if (boolean == 0 || boolean == 1) {
        *value = value_boolean(boolean);
        return true;
    }
    static const char *const NOT_FINITE[] = {".nan", ".inf", "-.inf", "+.inf", NULL};
    if (!node->quoted && find_word(NOT_FINITE, node) >= 0) {
        return refuse_value(binder, name, node, "a finite number");
    }
    if (boolean >= 0) {
        problems_warn(binder->problems, node->place,
                      "%s is taken as text; write %s for a boolean, or put it in quotes",
                      node->text, BOOLEANS[boolean % 2]);
    }
    *value = value_text(node->text);
    return !explain_comma(binder, node) && check_text(binder, "text", node, LIMIT_TEXT_BYTES);
}

// Keeps the items sorted. There must be room for one more.
static void put_property(PropertyDef *items, uint32_t *count, PropertyDef property)
{
    uint32_t at = 0;
    while (at < *count && strcmp(items[at].name, property.name) < 0) {
        at++;
    }
    if (at == *count || strcmp(items[at].name, property.name) != 0) {
        memmove(items + at + 1, items + at, (*count - at) * sizeof *items);
        ++*count;
    }
    items[at] = property;
}

static PropertyDef *copy_properties(Arena *arena, PropertyList list, uint32_t spare)
{
    PropertyDef *items = ARENA_NEW(arena, PropertyDef, list.count + spare);
    for (uint32_t i = 0; i < list.count; i++) {
        items[i] = list.items[i];
    }
    return items;
}

PropertyList properties_with(Arena *arena, PropertyList list, PropertyDef property)
{
    PropertyDef *items = copy_properties(arena, list, 1);
    put_property(items, &list.count, property);
    return (PropertyList){items, list.count};
}

// Clients are shown components' state under names such as "pen.gate".
static bool check_property_name(Binder *binder, const Node *name)
{
    size_t size = strcspn(name->text, ".");
    for (size_t i = 0; name->text[size] && COMPONENT_NAMES[i]; i++) {
        if (strlen(COMPONENT_NAMES[i]) == size && !strncmp(COMPONENT_NAMES[i], name->text, size)) {
            problems_error(binder->problems, name->place,
                           "names that start with \"%s.\" belong to that component",
                           COMPONENT_NAMES[i]);
            return false;
        }
    }
    return check_name(binder, "properties", name);
}

bool read_values(Binder *binder, const Node *map, const Key *except, PropertyList *list)
{
    uint32_t spare = map->count <= LIMIT_PROPERTIES ? map->count : LIMIT_PROPERTIES + 1;
    PropertyDef *items = copy_properties(binder->arena, *list, spare);
    uint32_t count = list->count;
    bool fine = true;
    for (uint32_t i = 0; i < map->count; i++) {
        PropertyDef property = {.name = map->keys[i]->text, .place = map->keys[i]->place};
        if (except && find_key(except, property.name)) {
            continue;
        }
        if (!check_property_name(binder, map->keys[i]) ||
            !read_value(binder, property.name, map->items[i], &property.value)) {
            fine = false;
            continue;
        }
        put_property(items, &count, property);
        if (count > LIMIT_PROPERTIES) {
            problems_error(binder->problems, property.place,
                           "this is past the limit of %d properties", LIMIT_PROPERTIES);
            return false;
        }
    }
    *list = (PropertyList){items, count};
    return fine;
}

bool read_properties(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type == NODE_SCALAR || (node->type == NODE_LIST && node->count > 0)) {
        return refuse_value(binder, key->name, node, "a map of names and values");
    }
    return read_values(binder, node, NULL, field);
}
