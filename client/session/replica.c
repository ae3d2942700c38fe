#include "session/replica.h"

#include "session/courses.h"
#include "session/replica_writer.h"

const ReplicaWorld *replica_world(const Replica *replica)
{
    return &replica->world;
}

uint32_t replica_actor_count(const Replica *replica)
{
    return replica->table.actors.count;
}

const ReplicaActor *replica_actor(const Replica *replica, uint32_t index)
{
    return &replica->table.actors.items[index]->base;
}

uint32_t replica_prefetch_actors(const Replica *replica)
{
    for (uint32_t i = 0; i < replica->table.actors.count; i++) {
        memory_prefetch(replica->table.actors.items[i]);
    }
    return replica->table.actors.count;
}

const ReplicaActor *replica_find(const Replica *replica, ActorId id)
{
    return (const ReplicaActor *)actor_table_find(&replica->table, id);
}

Sample replica_sample(const Replica *replica, const ReplicaActor *actor, double tick)
{
    return courses_sample(&replica->table, (const Actor *)actor, tick, 1);
}

Sample replica_sample_smooth(const Replica *replica, const ReplicaActor *actor, double tick)
{
    return courses_sample(&replica->table, (const Actor *)actor, tick, REPLICA_DELAY_TICKS);
}

const ReplicaActor *replica_parent(const Replica *replica, const ReplicaActor *actor)
{
    return (const ReplicaActor *)courses_parent(&replica->table, (const Actor *)actor);
}

bool replica_moves_with(const Replica *replica, const ReplicaActor *actor, ActorId carrier)
{
    for (int depth = 0; actor && depth < LIMIT_NESTING; depth++) {
        if (actor->id == carrier) {
            return true;
        }
        actor = replica_parent(replica, actor);
    }
    return false;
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

uint32_t replica_prefetch_outlined(const Replica *replica)
{
    const Actors *outlined = &replica->details.outlined;
    for (uint32_t i = 0; i < outlined->count; i++) {
        memory_prefetch_between(outlined->items[i], outlined->items[i]->courses + 1);
    }
    for (uint32_t i = 0; i < outlined->count; i++) {
        memory_prefetch(&outlined->items[i]->details->outline.solid);
    }
    return outlined->count;
}

const ReplicaActor *replica_outlined(const Replica *replica, uint32_t index)
{
    return &replica->details.outlined.items[index]->base;
}

void replica_gather_edges(const Replica *replica, Box box, double tick, ActorId body, Edges *edges)
{
    for (uint32_t i = 0; i < replica->walls.count; i++) {
        const WallChunk *chunk = &replica->walls.items[i];
        uint32_t edge_count = box_overlaps(chunk->bounds, box) ? chunk->edge_count : 0;
        for (uint32_t j = 0; j < edge_count; j++) {
            if (box_overlaps(edge_bounds(chunk->edges[j]), box)) {
                ARRAY_PUSH(edges, chunk->edges[j]);
            }
        }
    }
    for (uint32_t i = 0, count = replica_prefetch_outlined(replica); i < count; i++) {
        const Actor *actor = replica->details.outlined.items[i];
        const ActorDetails *details = actor->details;
        if (!details->outline.solid || replica_moves_with(replica, &actor->base, body)) {
            continue;
        }
        Sample at = replica_sample(replica, &actor->base, tick);
        if (box_contains(box_grow(box, details->outline_radius), at.position)) {
            outline_append_edges(&details->outline, at.position, at.heading, edges);
        }
    }
}
