#include "session/details.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"

// Null if there is no such name.
static const char *find_name(const DetailStore *store, uint32_t number)
{
    uint32_t index = int_map_get(&store->name_indices, number);
    return index == INT_MAP_ABSENT ? NULL : store->names.items[index].text;
}

const char *details_kind(DetailStore *store, uint32_t number)
{
    uint32_t index = int_map_get(&store->name_indices, number);
    if (index != INT_MAP_ABSENT) {
        store->names.items[index].is_kind = true;
    }
    return find_name(store, number);
}

static void forget_name(DetailStore *store, uint32_t number)
{
    uint32_t index = int_map_get(&store->name_indices, number);
    if (index != INT_MAP_ABSENT && !store->names.items[index].is_kind) {
        free(store->names.items[index].text);
        int_map_set(&store->name_indices, store->names.items[store->names.count - 1].number, index);
        int_map_remove(&store->name_indices, number);
        ARRAY_SWAP_REMOVE(&store->names, index);
    }
}

// A property has its own copy of its name, since it can outlast the name's number.
static void free_property(Property property)
{
    free((char *)property.name);
    value_free(property.value);
}

bool details_learn_names(DetailStore *store, WireName *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!text_is_utf8_within(names[i]->text, LIMIT_TEXT_BYTES)) {
            return false;
        }
        if (!names[i]->text[0]) {
            forget_name(store, names[i]->number);
        } else if (!find_name(store, names[i]->number)) {
            int_map_set(&store->name_indices, names[i]->number, store->names.count);
            ARRAY_PUSH(&store->names,
                       (KnownName){memory_copy_text(names[i]->text), names[i]->number, false});
        }
    }
    return true;
}

static void remove_outline(DetailStore *store, Actor *actor)
{
    Outline *outline = &actor->details->outline;
    for (uint32_t i = outline->count > 0 ? store->outlined.count : 0; i > 0; i--) {
        if (store->outlined.items[i - 1] == actor) {
            ARRAY_SWAP_REMOVE(&store->outlined, i - 1);
            break;
        }
    }
    free((Vec2 *)outline->points);
    *outline = (Outline){0};
}

void details_drop(DetailStore *store, Actor *actor)
{
    ActorDetails *details = actor->details;
    if (!details) {
        return;
    }
    remove_outline(store, actor);
    for (uint32_t i = 0; i < details->properties.count; i++) {
        free_property(details->properties.items[i]);
    }
    ARRAY_FREE(&details->properties);
    free(details);
    actor->details = NULL;
}

static bool is_same_outline(const Outline *a, const Outline *b)
{
    bool same = a->count == b->count && a->thickness == b->thickness && a->aligned == b->aligned &&
                a->solid == b->solid;
    for (uint32_t i = 0; same && i < a->count; i++) {
        same = vec2_equal(a->points[i], b->points[i]);
    }
    return same || (a->count == 0 && b->count == 0);
}

static bool apply_outline(DetailStore *store, Actor *actor, const WireOutline *wire,
                          uint32_t *changes)
{
    Outline outline;
    if (!codec_read_outline(wire, &outline)) {
        return false;
    }
    if (is_same_outline(&outline, &actor->details->outline)) {
        return true;
    }
    remove_outline(store, actor);
    if (outline.count > 0) {
        Vec2 *points = memory_resize(NULL, outline.count, sizeof *points);
        outline.points = memcpy(points, outline.points, outline.count * sizeof *points);
        actor->details->outline = outline;
        actor->details->outline_radius = outline_bounding_radius(&outline);
        ARRAY_PUSH(&store->outlined, actor);
    }
    *changes |= REPLICA_CHANGED_OUTLINE;
    return true;
}

static bool is_listed(const WireDetails *wire, uint32_t number)
{
    for (size_t i = 0; i < wire->n_properties; i++) {
        if (wire->properties[i]->name == number) {
            return true;
        }
    }
    return false;
}

static void drop_unlisted(Actor *actor, const WireDetails *wire, uint32_t *changes)
{
    ActorDetails *details = actor->details;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < details->properties.count; i++) {
        Property property = details->properties.items[i];
        if (is_listed(wire, property.number)) {
            details->properties.items[kept++] = property;
        } else {
            free_property(property);
            *changes |= REPLICA_CHANGED_PROPERTIES;
        }
    }
    details->properties.count = kept;
}

static bool apply_property(DetailStore *store, Actor *actor, const WireProperty *wire,
                           uint32_t *changes)
{
    Property property = {.name = find_name(store, wire->name),
                         .number = wire->name,
                         .is_shown = wire->shown,
                         .is_new = true};
    if (!property.name || !codec_read_value(wire->value, &property.value)) {
        return false;
    }
    ActorDetails *details = actor->details;
    uint32_t at = 0;
    while (at < details->properties.count && details->properties.items[at].number != wire->name) {
        at++;
    }
    if (at == WIRE_PROPERTIES_AT_MOST) {
        return false;
    }
    if (at == details->properties.count) {
        ARRAY_RESIZE(&details->properties, at + 1);
        details->properties.items[at].name = memory_copy_text(property.name);
    } else if (value_equal(details->properties.items[at].value, property.value)) {
        return true;
    }
    value_free(details->properties.items[at].value);
    if (property.value.type == VALUE_TEXT) {
        property.value.text = memory_copy_text(property.value.text);
    }
    property.name = details->properties.items[at].name;
    details->properties.items[at] = property;
    *changes |= REPLICA_CHANGED_PROPERTIES;
    return true;
}

static bool apply_opened(DetailStore *store, Actor *actor, const WireDetails *wire,
                         uint32_t *changes)
{
    if (wire->n_properties > WIRE_PROPERTIES_AT_MOST) {
        return false;
    }
    if (!actor->details) {
        actor->details = MEMORY_NEW(ActorDetails);
    }
    if (wire->complete) {
        drop_unlisted(actor, wire, changes);
    }
    for (size_t i = 0; i < wire->n_properties; i++) {
        if (!apply_property(store, actor, wire->properties[i], changes)) {
            return false;
        }
    }
    return !wire->outline || apply_outline(store, actor, wire->outline, changes);
}

bool details_apply(DetailStore *store, Actor *actor, const WireDetails *details, Arena *arena,
                   uint32_t *changes)
{
    if (details->parcel == 0) {
        return apply_opened(store, actor, details, changes);
    }
    uint32_t index = int_map_get(&store->parcel_indices, details->handle);
    HeldParcel *parcel = index == INT_MAP_ABSENT ? NULL : &store->parcels.items[index];
    if (!parcel || parcel->number != details->parcel) {
        return true; // it has been opened already
    }
    const WireDetails *opened = codec_unpack(&drover__v1__details__descriptor, parcel->packed.items,
                                             parcel->packed.count, arena);
    ARRAY_FREE(&parcel->packed);
    parcel->number = 0;
    return opened && apply_opened(store, actor, opened, changes);
}

bool details_hold_parcel(DetailStore *store, const WireParcel *parcel)
{
    if (!parcel->details || !details_learn_names(store, parcel->names, parcel->n_names)) {
        return false;
    }
    uint32_t index = int_map_get(&store->parcel_indices, parcel->details->handle);
    if (index == INT_MAP_ABSENT) {
        index = store->parcels.count;
        int_map_set(&store->parcel_indices, parcel->details->handle, index);
        ARRAY_RESIZE(&store->parcels, index + 1);
    }
    HeldParcel *held = &store->parcels.items[index];
    held->number = parcel->number;
    held->packed.count = 0;
    codec_pack(&parcel->details->base, &held->packed);
    return true;
}

void details_free(DetailStore *store)
{
    for (uint32_t i = 0; i < store->names.count; i++) {
        free(store->names.items[i].text);
    }
    for (uint32_t i = 0; i < store->parcels.count; i++) {
        ARRAY_FREE(&store->parcels.items[i].packed);
    }
    ARRAY_FREE(&store->outlined);
    int_map_free(&store->name_indices);
    ARRAY_FREE(&store->names);
    int_map_free(&store->parcel_indices);
    ARRAY_FREE(&store->parcels);
}
