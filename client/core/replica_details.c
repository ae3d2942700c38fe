// Actors' properties and outlines, the names that they use, and the parcels that bring large ones.

#include "common/limits.h"
#include "common/memory.h"
#include "core/replica_state.h"

const char *replica_name(const Replica *replica, uint32_t number)
{
    uint32_t index = int_map_get(&replica->name_indices, number);
    return index == INT_MAP_ABSENT ? NULL : replica->names.items[index].text;
}

const char *replica_kind(Replica *replica, uint32_t number)
{
    uint32_t index = int_map_get(&replica->name_indices, number);
    if (index != INT_MAP_ABSENT) {
        replica->names.items[index].is_kind = true;
    }
    return replica_name(replica, number);
}

static void forget_name(Replica *replica, uint32_t number)
{
    uint32_t index = int_map_get(&replica->name_indices, number);
    if (index != INT_MAP_ABSENT && !replica->names.items[index].is_kind) {
        free(replica->names.items[index].text);
        int_map_set(&replica->name_indices, replica->names.items[replica->names.count - 1].number,
                    index);
        int_map_remove(&replica->name_indices, number);
        ARRAY_SWAP_REMOVE(&replica->names, index);
    }
}

// A property has its own copy of its name, since it can outlast the name's number.
static void free_property(Property property)
{
    free((char *)property.name);
    value_free(property.value);
}

bool replica_learn_names(Replica *replica, WireName *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!codec_is_text(names[i]->text, LIMIT_TEXT_BYTES)) {
            return false;
        }
        if (!names[i]->text[0]) {
            forget_name(replica, names[i]->number);
        } else if (!replica_name(replica, names[i]->number)) {
            int_map_set(&replica->name_indices, names[i]->number, replica->names.count);
            ARRAY_PUSH(&replica->names,
                       (KnownName){memory_copy_text(names[i]->text), names[i]->number, false});
        }
    }
    return true;
}

static void remove_outline(Replica *replica, Actor *actor)
{
    Outline *outline = &actor->details->outline;
    for (uint32_t i = outline->count > 0 ? replica->outlined.count : 0; i > 0; i--) {
        if (replica->outlined.items[i - 1] == actor) {
            ARRAY_SWAP_REMOVE(&replica->outlined, i - 1);
            break;
        }
    }
    free((Vec2 *)outline->points);
    *outline = (Outline){0};
}

void replica_drop_details(Replica *replica, Actor *actor)
{
    ActorDetails *details = actor->details;
    if (!details) {
        return;
    }
    remove_outline(replica, actor);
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

static bool apply_outline(Replica *replica, Actor *actor, const WireOutline *wire)
{
    Outline outline;
    if (!codec_read_outline(wire, &outline)) {
        return false;
    }
    if (is_same_outline(&outline, &actor->details->outline)) {
        return true;
    }
    remove_outline(replica, actor);
    if (outline.count > 0) {
        Vec2 *points = memory_resize(NULL, outline.count, sizeof *points);
        outline.points = memcpy(points, outline.points, outline.count * sizeof *points);
        actor->details->outline = outline;
        actor->details->outline_radius = outline_bounding_radius(&outline);
        ARRAY_PUSH(&replica->outlined, actor);
    }
    replica_notice(replica, actor)->changes |= REPLICA_CHANGED_OUTLINE;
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

static void drop_unlisted(Replica *replica, Actor *actor, const WireDetails *wire)
{
    ActorDetails *details = actor->details;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < details->properties.count; i++) {
        Property property = details->properties.items[i];
        if (is_listed(wire, property.number)) {
            details->properties.items[kept++] = property;
        } else {
            free_property(property);
            replica_notice(replica, actor)->changes |= REPLICA_CHANGED_PROPERTIES;
        }
    }
    details->properties.count = kept;
}

static bool apply_property(Replica *replica, Actor *actor, const WireProperty *wire)
{
    Property property = {.name = replica_name(replica, wire->name),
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
    replica_notice(replica, actor)->changes |= REPLICA_CHANGED_PROPERTIES;
    return true;
}

static bool apply_opened(Replica *replica, Actor *actor, const WireDetails *wire)
{
    if (wire->n_properties > WIRE_PROPERTIES_AT_MOST) {
        return false;
    }
    if (!actor->details) {
        actor->details = MEMORY_NEW(ActorDetails);
    }
    if (wire->complete) {
        drop_unlisted(replica, actor, wire);
    }
    for (size_t i = 0; i < wire->n_properties; i++) {
        if (!apply_property(replica, actor, wire->properties[i])) {
            return false;
        }
    }
    return !wire->outline || apply_outline(replica, actor, wire->outline);
}

bool replica_apply_details(Replica *replica, const WireDetails *details, Arena *arena)
{
    Actor *actor = replica_at(replica, details->handle);
    if (!actor) {
        return true;
    }
    if (details->parcel == 0) {
        return apply_opened(replica, actor, details);
    }
    uint32_t index = int_map_get(&replica->parcel_indices, details->handle);
    HeldParcel *parcel = index == INT_MAP_ABSENT ? NULL : &replica->parcels.items[index];
    if (!parcel || parcel->number != details->parcel) {
        return true; // it has been opened already
    }
    const WireDetails *opened = codec_unpack(&drover__v1__details__descriptor, parcel->packed.items,
                                             parcel->packed.count, arena);
    ARRAY_FREE(&parcel->packed);
    parcel->number = 0;
    return opened && apply_opened(replica, actor, opened);
}

bool replica_hold_parcel(Replica *replica, const WireParcel *parcel)
{
    if (!parcel->details || !replica_learn_names(replica, parcel->names, parcel->n_names)) {
        return false;
    }
    uint32_t index = int_map_get(&replica->parcel_indices, parcel->details->handle);
    if (index == INT_MAP_ABSENT) {
        index = replica->parcels.count;
        int_map_set(&replica->parcel_indices, parcel->details->handle, index);
        ARRAY_RESIZE(&replica->parcels, index + 1);
    }
    HeldParcel *held = &replica->parcels.items[index];
    held->number = parcel->number;
    held->packed.count = 0;
    codec_pack(&parcel->details->base, &held->packed);
    return true;
}

const Outline *replica_outline(const ReplicaActor *actor)
{
    const ActorDetails *details = ((const Actor *)actor)->details;
    return details && details->outline.count > 0 ? &details->outline : NULL;
}

const Property *replica_properties(const ReplicaActor *actor, uint32_t *count)
{
    const ActorDetails *details = ((const Actor *)actor)->details;
    *count = details ? details->properties.count : 0;
    return details ? details->properties.items : NULL;
}

const Value *replica_property(const ReplicaActor *actor, const char *name)
{
    uint32_t count;
    const Property *properties = replica_properties(actor, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(properties[i].name, name) == 0) {
            return &properties[i].value;
        }
    }
    return NULL;
}
