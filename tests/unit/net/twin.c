#include "unit/net/twin.h"

#include <inttypes.h>

bool twin_sees(const Twin *twin, ActorId id)
{
    return id != NO_ACTOR && id_slot(id) < twin->relevant.count &&
           twin->relevant.items[id_slot(id)] == id;
}

static bool owns(const Twin *twin, const View *view, Slot slot)
{
    return twin->player != NO_PLAYER && view_detail(view, slot)->owner == twin->player;
}

static bool is_relevant(const Twin *twin, const View *view, Slot slot, const Vec2 *viewpoint)
{
    const ViewActor *actor = &view->actors.items[slot];
    const ViewDetail *detail = view_detail(view, slot);
    if (actor->always_relevant || owns(twin, view, slot)) {
        return true;
    }
    if (actor->owner_only) {
        return false;
    }
    if (detail->parent != NO_ACTOR) {
        return is_relevant(twin, view, id_slot(detail->parent), viewpoint);
    }
    if (actor->hidden || !viewpoint) {
        return false;
    }
    float reach = actor->cull_distance * (twin_sees(twin, view_id(view, slot)) ? 1.05f : 1);
    if (actor->components & (COMPONENT_BIT(COMPONENT_OBSTACLE) | COMPONENT_BIT(COMPONENT_PEN))) {
        reach += outline_bounding_radius(&detail->outline);
    }
    return vec2_distance_squared(*viewpoint, view->motions.items[slot].position) <= reach * reach;
}

// Asking again about an actor that has been updated gives the same answer, so order does not
// matter.
void twin_update(Twin *twin, const View *view, const Vec2 *viewpoint)
{
    ARRAY_RESIZE(&twin->relevant, view->actors.count);
    for (Slot slot = 0; slot < view->actors.count; slot++) {
        ActorId id = view_id(view, slot);
        twin->relevant.items[slot] =
            id != NO_ACTOR && is_relevant(twin, view, slot, viewpoint) ? id : NO_ACTOR;
    }
}

bool twin_check_actors(const Twin *twin, const View *view, const Replica *replica,
                       float tolerance_cm, Error *error)
{
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        if (!twin_sees(twin, replica_actor(replica, i)->id)) {
            return error_set(error, "actor %" PRIu64 " is a ghost", replica_actor(replica, i)->id);
        }
    }
    for (Slot slot = 0; slot < twin->relevant.count; slot++) {
        ActorId id = twin->relevant.items[slot];
        if (id == NO_ACTOR) {
            continue;
        }
        const ReplicaActor *actor = replica_find(replica, id);
        if (!actor) {
            return error_set(error, "actor %" PRIu64 " is missing", id);
        }
        Sample sample = replica_sample(replica, actor, (double)view->tick);
        float error_cm = vec2_distance(sample.position, view->motions.items[slot].position);
        if (!(error_cm <= tolerance_cm)) {
            return error_set(error, "actor %" PRIu64 " is %.1f cm out", id, error_cm);
        }
    }
    return true;
}

static bool has_appearance(const View *view, Slot slot, const Appearance *seen)
{
    const ViewActor *actor = &view->actors.items[slot];
    return strcmp(seen->kind, view->symbols.items[actor->kind]) == 0 &&
           seen->colour == actor->colour && seen->radius == actor->radius &&
           seen->max_speed == actor->max_speed && seen->look == actor->look &&
           seen->neighbour_radius == actor->neighbour_radius &&
           seen->cull_distance == actor->cull_distance && seen->components == actor->components;
}

static bool has_outline(const Outline *truth, const Outline *seen)
{
    if (!seen || truth->count == 0) {
        return !seen && truth->count == 0;
    }
    bool same = seen->count == truth->count && seen->thickness == truth->thickness &&
                seen->aligned == truth->aligned && seen->solid == truth->solid;
    for (uint32_t i = 0; same && i < truth->count; i++) {
        same = vec2_equal(seen->points[i], truth->points[i]);
    }
    return same;
}

static bool has_properties(const View *view, Slot slot, const ReplicaActor *actor, bool is_owner)
{
    const ViewDetail *detail = view_detail(view, slot);
    uint32_t expected_count = 0;
    for (uint32_t i = 0; i < detail->property_count; i++) {
        const ViewProperty *property = &detail->properties[i];
        if (is_owner || !property->owner_only) {
            const Value *seen = replica_property(actor, view->symbols.items[property->name]);
            if (!seen || !value_equal(*seen, property->value)) {
                return false;
            }
            expected_count++;
        }
    }
    uint32_t count;
    replica_properties(actor, &count);
    return count == expected_count;
}

bool twin_check_details(const Twin *twin, const View *view, const Replica *replica, Error *error)
{
    for (uint32_t i = 0; i < replica_actor_count(replica); i++) {
        const ReplicaActor *actor = replica_actor(replica, i);
        Slot slot = id_slot(actor->id);
        const ViewDetail *detail = view_detail(view, slot);
        const ReplicaActor *parent = replica_parent(replica, actor);
        ActorId expected_parent = twin_sees(twin, detail->parent) ? detail->parent : NO_ACTOR;
        bool is_owner = owns(twin, view, slot);
        const char *wrong = !has_appearance(view, slot, &actor->appearance)          ? "appearance"
                            : actor->appearance.owned != is_owner                    ? "owner"
                            : (parent ? parent->id : NO_ACTOR) != expected_parent    ? "parent"
                            : !has_outline(&detail->outline, replica_outline(actor)) ? "outline"
                            : !has_properties(view, slot, actor, is_owner)           ? "properties"
                                                                                     : NULL;
        if (wrong) {
            return error_set(error, "actor %" PRIu64 " has the wrong %s", actor->id, wrong);
        }
    }
    return true;
}

void twin_free(Twin *twin)
{
    ARRAY_FREE(&twin->relevant);
}
