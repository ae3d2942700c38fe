// The replica's actors: adding them, finding them and taking them away.

#include "common/hash.h"
#include "common/memory.h"
#include "core/replica_state.h"

enum {
    // Enough for the usual coming and going, without holding on to a crowd that has passed.
    SPARE_ACTORS_AT_MOST = 32
};

static uint32_t *chain_of(const Replica *replica, ActorId id)
{
    return &replica->by_id.items[hash_mix(id) & (replica->by_id.count - 1)];
}

static void link_by_id(Replica *replica, Actor *actor)
{
    uint32_t *chain = chain_of(replica, actor->face.id);
    actor->next_by_id = *chain;
    *chain = actor->handle + 1;
}

static void make_room_by_id(Replica *replica)
{
    if (replica->actors.count < replica->by_id.count) {
        return;
    }
    uint32_t chain_count = replica->by_id.count ? 2 * replica->by_id.count : 64;
    replica->by_id.count = 0;
    ARRAY_RESIZE(&replica->by_id, chain_count);
    for (uint32_t i = 0; i < replica->actors.count; i++) {
        link_by_id(replica, replica->actors.items[i]);
    }
}

Actor *replica_add(Replica *replica, uint32_t handle, ActorId id)
{
    make_room_by_id(replica);
    Actor *actor =
        replica->spare.count > 0 ? replica->spare.items[--replica->spare.count] : MEMORY_NEW(Actor);
    *actor = (Actor){.face = {.id = id, .appeared = replica->world.tick},
                     .handle = handle,
                     .index = replica->actors.count};
    ARRAY_PUSH(&replica->actors, actor);
    if (handle >= replica->by_handle.count) {
        ARRAY_RESIZE(&replica->by_handle, handle + 1);
    }
    replica->by_handle.items[handle] = actor;
    link_by_id(replica, actor);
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

    uint32_t *link = chain_of(replica, actor->face.id);
    while (*link != actor->handle + 1) {
        link = &replica->by_handle.items[*link - 1]->next_by_id;
    }
    *link = actor->next_by_id;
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
        free(replica->names.items[i]);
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
    ARRAY_FREE(&replica->by_id);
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
    for (uint32_t link = replica->by_id.count ? *chain_of(replica, id) : 0; link != 0;) {
        const Actor *actor = replica->by_handle.items[link - 1];
        if (actor->face.id == id) {
            return &actor->face;
        }
        link = actor->next_by_id;
    }
    return NULL;
}
