// The replica's actors: adding them, finding them and taking them away.

#include "common/memory.h"
#include "core/replica_state.h"

enum {
    // Enough for the usual coming and going, without holding on to a crowd that has passed.
    SPARE_ACTORS_AT_MOST = 128,
    // All but the newest are known to have gone, and wait only to be told why.
    TENANTS_AT_MOST = 8,
};

Replica replica_create(ReplicaEvents events)
{
    return (Replica){.events = events,
                     .world = {.scene_name = "", .standing.team_count = 1},
                     .by_slot = slot_map_create()};
}

static Actor *newest_in_slot(const Replica *replica, Slot slot)
{
    return replica_at(replica, slot_map_get(&replica->by_slot, slot));
}

static void take_out_of_slot(Replica *replica, const Actor *actor)
{
    Slot slot = id_slot(actor->face.id);
    Actor *newer = newest_in_slot(replica, slot);
    if (newer != actor) {
        while (newer->older_in_slot != actor->handle) {
            newer = replica_at(replica, newer->older_in_slot);
        }
        newer->older_in_slot = actor->older_in_slot;
    } else if (actor->older_in_slot != SLOT_MAP_ABSENT) {
        slot_map_set(&replica->by_slot, slot, actor->older_in_slot);
    } else {
        slot_map_remove(&replica->by_slot, slot);
    }
}

static void make_room_in_slot(Replica *replica, Slot slot)
{
    Actor *tenant = newest_in_slot(replica, slot);
    for (int count = 1; tenant && count < TENANTS_AT_MOST; count++) {
        tenant = replica_at(replica, tenant->older_in_slot);
    }
    if (tenant) {
        replica_remove(replica, tenant, DEPARTURE_DESTROYED);
    }
}

Actor *replica_add(Replica *replica, uint32_t handle, ActorId id)
{
    make_room_in_slot(replica, id_slot(id));
    Actor *actor =
        replica->spare.count > 0 ? replica->spare.items[--replica->spare.count] : MEMORY_NEW(Actor);
    *actor = (Actor){.face = {.id = id, .appeared = replica->world.tick},
                     .handle = handle,
                     .index = replica->actors.count,
                     .older_in_slot = slot_map_get(&replica->by_slot, id_slot(id))};
    ARRAY_PUSH(&replica->actors, actor);
    if (handle >= replica->by_handle.count) {
        ARRAY_RESIZE(&replica->by_handle, handle + 1);
    }
    replica->by_handle.items[handle] = actor;
    slot_map_set(&replica->by_slot, id_slot(id), handle);
    replica_notice(replica, actor)->is_spawn = true;
    return actor;
}

void replica_remove(Replica *replica, Actor *actor, Departure reason)
{
    Notice *notice = actor->notice ? &replica->notices.items[actor->notice - 1] : NULL;
    if (replica->events.despawned && !(notice && notice->is_spawn)) {
        replica->events.despawned(replica->events.context, &actor->face, reason,
                                  replica->world.tick);
    }
    if (notice) {
        notice->actor = NULL;
    }
    if (actor->has_carried) {
        replica_let_off_riders(replica, actor);
    }
    replica_drop_details(replica, actor);

    take_out_of_slot(replica, actor);
    replica->by_handle.items[actor->handle] = NULL;
    replica->actors.items[replica->actors.count - 1]->index = actor->index;
    ARRAY_SWAP_REMOVE(&replica->actors, actor->index);
    if (replica->spare.count < SPARE_ACTORS_AT_MOST) {
        ARRAY_PUSH(&replica->spare, actor);
    } else {
        free(actor);
    }
}

Notice *replica_notice(Replica *replica, Actor *actor)
{
    if (!actor->notice) {
        ARRAY_PUSH(&replica->notices, (Notice){.actor = actor});
        actor->notice = replica->notices.count;
    }
    return &replica->notices.items[actor->notice - 1];
}

void replica_free(Replica *replica)
{
    replica->outlined.count = 0;
    for (uint32_t i = 0; i < replica->actors.count; i++) {
        replica_drop_details(replica, replica->actors.items[i]);
        free(replica->actors.items[i]);
    }
    for (uint32_t i = 0; i < replica->spare.count; i++) {
        free(replica->spare.items[i]);
    }
    for (uint32_t i = 0; i < replica->names.count; i++) {
        free(replica->names.items[i].text);
    }
    for (uint32_t i = 0; i < replica->parcels.count; i++) {
        ARRAY_FREE(&replica->parcels.items[i].packed);
    }
    ARRAY_FREE(&replica->walls);
    arena_free(&replica->scene_arena);
    ARRAY_FREE(&replica->actors);
    ARRAY_FREE(&replica->by_handle);
    ARRAY_FREE(&replica->outlined);
    ARRAY_FREE(&replica->spare);
    slot_map_free(&replica->by_slot);
    ARRAY_FREE(&replica->notices);
    int_map_free(&replica->name_indices);
    ARRAY_FREE(&replica->names);
    int_map_free(&replica->parcel_indices);
    ARRAY_FREE(&replica->parcels);
}

const ReplicaWorld *replica_world(const Replica *replica)
{
    return &replica->world;
}

uint32_t replica_actor_count(const Replica *replica)
{
    return replica->actors.count;
}

const ReplicaActor *replica_actor(const Replica *replica, uint32_t index)
{
    return &replica->actors.items[index]->face;
}

const ReplicaActor *replica_find(const Replica *replica, ActorId id)
{
    const Actor *actor = newest_in_slot(replica, id_slot(id));
    while (actor && actor->face.id != id) {
        actor = replica_at(replica, actor->older_in_slot);
    }
    return actor ? &actor->face : NULL;
}
