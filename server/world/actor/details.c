#include "world/actor/details.h"

#include <math.h>

#include "base/text.h"
#include "world/actor/actor.h"
#include "world/state/symbols.h"

enum {
    MOST_SHOWN = 32 // more properties than all the components show
};

STATE_TYPES_BEGIN
typedef struct Property {
    Symbol name;
    uint16_t type;
    bool is_shown, owner_only;
    union {
        double number; // a boolean is 0 or 1
        Block text;
    };
} Property;

typedef struct Detail {
    Slot slot;
    PlayerId owner;
    Block properties, tags, points;
    float thickness;
    bool aligned, solid;
    uint16_t set_count; // properties that count toward the limit
} Detail;
STATE_TYPES_END

typedef struct Details {
    TABLE(Detail) rows;
} Details;

static const Detail *detail_to_read(const World *world, Slot slot)
{
    static const Detail NONE = {0};
    const Details *details = world->states[SYSTEM_DETAILS];
    const Detail *detail = TABLE_FIND(&details->rows, slot);
    return detail ? detail : &NONE;
}

static Detail *detail_to_write(World *world, Slot slot)
{
    Details *details = world->states[SYSTEM_DETAILS];
    return TABLE_ENSURE(&details->rows, slot);
}

static Property *properties_of(const World *world, Slot slot)
{
    return heap_at(&world->heap, detail_to_read(world, slot)->properties);
}

uint32_t property_count(const World *world, Slot slot)
{
    return BLOCK_COUNT(detail_to_read(world, slot)->properties, Property);
}

// The property's index, or the count if there is none of that name.
static uint32_t find_property(const World *world, Slot slot, Symbol name)
{
    const Property *properties = properties_of(world, slot);
    uint32_t count = property_count(world, slot);
    uint32_t index = 0;
    while (index < count && properties[index].name != name) {
        index++;
    }
    return index;
}

ViewProperty property_at(const World *world, Slot slot, uint32_t index)
{
    const Property *property = &properties_of(world, slot)[index];
    Value value = property->type == VALUE_TEXT ? value_text(heap_at(&world->heap, property->text))
                  : property->type == VALUE_BOOLEAN ? value_boolean(property->number != 0)
                                                    : value_number(property->number);
    return (ViewProperty){property->name, property->owner_only, property->is_shown, value};
}

bool property_get(const World *world, Slot slot, const char *name, Value *value)
{
    uint32_t index = find_property(world, slot, symbol_find(world, name));
    if (index == property_count(world, slot)) {
        return false;
    }
    *value = property_at(world, slot, index).value;
    return true;
}

static bool is_for_owner(const World *world, Slot slot, const char *name)
{
    NameList names = actor_def(world, slot)->net.owner_properties;
    for (uint32_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

static void store_property(World *world, Slot slot, const char *name, Value value, bool is_shown)
{
    Symbol symbol = symbol_intern(world, name);
    uint32_t index = find_property(world, slot, symbol);
    if (index == property_count(world, slot)) {
        Detail *detail = detail_to_write(world, slot);
        detail->set_count += !is_shown;
        heap_resize(&world->heap, &detail->properties, (index + 1) * sizeof(Property));
        properties_of(world, slot)[index] =
            (Property){.name = symbol,
                       .type = (uint16_t)value.type,
                       .is_shown = is_shown,
                       .owner_only = is_for_owner(world, slot, name)};
    } else if (value_equal(property_at(world, slot, index).value, value) ||
               properties_of(world, slot)[index].type != value.type) {
        return; // only a forged save can have another type under a component's name
    }

    // A copy, since storing text may move the properties.
    Property property = properties_of(world, slot)[index];
    if (value.type == VALUE_TEXT) {
        heap_store(&world->heap, &property.text, value.text, strlen(value.text) + 1);
    } else {
        property.number = value.type == VALUE_BOOLEAN ? value.boolean : value.number;
    }
    properties_of(world, slot)[index] = property;
    actor_note_change(world, slot, CHANGE_PROPERTIES);
}

static bool check_name(const char *name, Error *error)
{
    size_t size = strlen(name);
    if (size == 0 || size > LIMIT_NAME_BYTES || !text_is_utf8(name, size)) {
        return error_set(error, "a property's name must be 1 to %d bytes of UTF-8",
                         LIMIT_NAME_BYTES);
    }
    for (const char *const *component = COMPONENT_NAMES; *component; component++) {
        size_t prefix = strlen(*component);
        if (strncmp(name, *component, prefix) == 0 && name[prefix] == '.') {
            return error_set(error, "names that begin \"%s.\" belong to that component",
                             *component);
        }
    }
    return true;
}

bool property_set(World *world, Slot slot, const char *name, Value value, Error *error)
{
    if (!check_name(name, error)) {
        return false;
    }
    if (value.type == VALUE_NUMBER && !isfinite(value.number)) {
        return error_set(error, "property \"%s\" must be a finite number", name);
    }
    if (value.type == VALUE_TEXT &&
        (strlen(value.text) > LIMIT_TEXT_BYTES || !text_is_utf8(value.text, strlen(value.text)))) {
        return error_set(error, "property \"%s\" must be at most %d bytes of UTF-8", name,
                         LIMIT_TEXT_BYTES);
    }
    Value old;
    if (!property_get(world, slot, name, &old)) {
        if (detail_to_read(world, slot)->set_count == LIMIT_PROPERTIES) {
            return error_set(error, "an actor can have at most %d properties", LIMIT_PROPERTIES);
        }
    } else if (old.type != value.type) {
        return error_set(error, "property \"%s\" is %s, and cannot become %s", name,
                         value_type_name(old.type), value_type_name(value.type));
    }
    store_property(world, slot, name, value, false);
    return true;
}

void property_show(World *world, Slot slot, const char *name, Value value)
{
    store_property(world, slot, name, value, true);
}

const Symbol *actor_tags(const World *world, Slot slot, uint32_t *count)
{
    Block tags = detail_to_read(world, slot)->tags;
    *count = BLOCK_COUNT(tags, Symbol);
    return heap_at(&world->heap, tags);
}

bool actor_has_tag(const World *world, Slot slot, Symbol tag)
{
    uint32_t count;
    const Symbol *tags = actor_tags(world, slot, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (tags[i] == tag) {
            return true;
        }
    }
    return false;
}

void details_store_tags(World *world, Slot slot, NameList tags)
{
    if (tags.count == 0 && !details_exist(world, slot)) {
        return;
    }
    Symbol symbols[LIMIT_TAGS];
    assert(tags.count <= LIMIT_TAGS);
    for (uint32_t i = 0; i < tags.count; i++) {
        symbols[i] = symbol_intern(world, tags.items[i]);
    }
    heap_store(&world->heap, &detail_to_write(world, slot)->tags, symbols,
               tags.count * sizeof(Symbol));
}

PlayerId actor_owner(const World *world, Slot slot)
{
    return detail_to_read(world, slot)->owner;
}

void actor_set_owner(World *world, Slot slot, PlayerId owner)
{
    if (actor_owner(world, slot) != owner) {
        detail_to_write(world, slot)->owner = owner;
        actor_note_change(world, slot, CHANGE_OWNER);
    }
}

void actors_owned_by(const World *world, PlayerId owner, SlotList *found)
{
    const Details *details = world->states[SYSTEM_DETAILS];
    for (uint32_t i = 0; i < details->rows.count; i++) {
        if (details->rows.items[i].owner == owner) {
            ARRAY_PUSH(found, details->rows.items[i].slot);
        }
    }
}

Outline actor_outline(const World *world, Slot slot)
{
    const Detail *detail = detail_to_read(world, slot);
    return (Outline){.points = heap_at(&world->heap, detail->points),
                     .count = BLOCK_COUNT(detail->points, Vec2),
                     .thickness = detail->thickness,
                     .aligned = detail->aligned,
                     .solid = detail->solid};
}

void actor_set_outline(World *world, Slot slot, Outline outline)
{
    Detail *detail = detail_to_write(world, slot);
    heap_store(&world->heap, &detail->points, outline.points, outline.count * sizeof(Vec2));
    detail->thickness = outline.thickness;
    detail->aligned = outline.aligned;
    detail->solid = outline.solid;
    actor_note_change(world, slot, CHANGE_OUTLINE);
}

void actor_set_outline_solid(World *world, Slot slot, bool solid)
{
    if (detail_to_read(world, slot)->solid != solid) {
        detail_to_write(world, slot)->solid = solid;
        actor_note_change(world, slot, CHANGE_OUTLINE);
    }
}

bool details_exist(const World *world, Slot slot)
{
    const Details *details = world->states[SYSTEM_DETAILS];
    return TABLE_FIND(&details->rows, slot) != NULL;
}

static void details_forget(World *world, Slot slot)
{
    Details *details = world->states[SYSTEM_DETAILS];
    Detail *detail = TABLE_FIND(&details->rows, slot);
    if (!detail) {
        return;
    }
    Property *properties = properties_of(world, slot);
    for (uint32_t i = 0; i < property_count(world, slot); i++) {
        if (properties[i].type == VALUE_TEXT) {
            heap_free(&world->heap, &properties[i].text);
        }
    }
    heap_free(&world->heap, &detail->properties);
    heap_free(&world->heap, &detail->tags);
    heap_free(&world->heap, &detail->points);
}

static bool details_restored(World *world, Error *error)
{
    const Details *details = world->states[SYSTEM_DETAILS];
    for (uint32_t row = 0; row < details->rows.count; row++) {
        const Detail *detail = &details->rows.items[row];
        uint32_t count = property_count(world, detail->slot), shown = 0;
        for (uint32_t i = 0; i < count; i++) {
            shown += properties_of(world, detail->slot)[i].is_shown;
        }
        uint32_t corners = BLOCK_COUNT(detail->points, Vec2);
        if (shown > MOST_SHOWN || detail->set_count != count - shown ||
            (corners > 0 && corners < (detail->thickness > 0 ? 2 : 3))) {
            return state_refuse(error, "properties or outlines");
        }
    }
    return true;
}

static bool is_text(const void *property)
{
    return ((const Property *)property)->type == VALUE_TEXT;
}

static bool is_number(const void *property)
{
    return !is_text(property);
}

static const StateRule PROPERTY_RULES[] = {
    {RULE_SYMBOL(Property, name)},
    {RULE_WHOLE(Property, type, 0, VALUE_TEXT)},
    {RULE_FLAG(Property, is_shown)},
    {RULE_FLAG(Property, owner_only)},
    {RULE_FINITE(Property, number), .applies = is_number},
    {RULE_TEXT_BLOCK(Property, text, LIMIT_TEXT_BYTES), .applies = is_text},
    {0},
};

static const StateRule DETAIL_RULES[] = {
    {RULE_BLOCK(Detail, properties, Property, LIMIT_PROPERTIES + MOST_SHOWN, PROPERTY_RULES)},
    {RULE_BLOCK(Detail, tags, Symbol, LIMIT_TAGS, SYMBOL_RULES)},
    {RULE_BLOCK(Detail, points, Vec2, LIMIT_OBSTACLE_CORNERS, POINT_RULES)},
    {RULE_FLOATS(Detail, thickness, 0, 1e4)},
    {RULE_FLAG(Detail, aligned)},
    {RULE_FLAG(Detail, solid)},
    {RULE_WHOLE(Detail, set_count, 0, LIMIT_PROPERTIES)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Details, rows), .rules = DETAIL_RULES},
    {0},
};

const System DETAILS_SYSTEM = {
    .id = SYSTEM_DETAILS,
    .size = sizeof(Details),
    .fields = FIELDS,
    .restored = details_restored,
    .forget = details_forget,
};
