#include "session/actor_table.h"

#include "base/memory.h"

enum {
    // Enough for the usual coming and going, without holding on to a crowd that has passed.
    SPARE_ACTORS_AT_MOST = 128,
    // All but the newest are known to have gone, and wait only to be told why.
    ACTORS_IN_A_SLOT_AT_MOST = 8,
    // Beyond this, what was fetched first would be gone again before its turn.
    PREFETCHED_AT_MOST = 64,
};

static_assert(offsetof(Actor, base) == 0, "a ReplicaActor is cast to its Actor");
static_assert(COURSES_KEPT < 8 && WIRE_HANDLE_LIMIT < 1 << 27, "an Actor's bit-fields hold these");

static Actor *newest_in_slot(const ActorTable *table, Slot slot)
{
    return actor_table_at(table, slot_map_get(&table->by_slot, slot));
}

static void take_out_of_slot(ActorTable *table, const Actor *actor)
{
    Slot slot = id_slot(actor->base.id);
    Actor *newer = newest_in_slot(table, slot);
    if (newer != actor) {
        while (newer->older_in_slot != actor->handle) {
            newer = actor_table_at(table, newer->older_in_slot);
        }
        newer->older_in_slot = actor->older_in_slot;
    } else if (actor->older_in_slot != SLOT_MAP_ABSENT) {
        slot_map_set(&table->by_slot, slot, actor->older_in_slot);
    } else {
        slot_map_remove(&table->by_slot, slot);
    }
}

Actor *actor_table_find(const ActorTable *table, ActorId id)
{
    Actor *actor = newest_in_slot(table, id_slot(id));
    while (actor && actor->base.id != id) {
        actor = actor_table_at(table, actor->older_in_slot);
    }
    return actor;
}

Actor *actor_table_to_evict(const ActorTable *table, Slot slot)
{
    Actor *actor = newest_in_slot(table, slot);
    for (int count = 1; actor && count < ACTORS_IN_A_SLOT_AT_MOST; count++) {
        actor = actor_table_at(table, actor->older_in_slot);
    }
    return actor;
}

Actor *actor_table_add(ActorTable *table, uint32_t handle, ActorId id, Tick tick)
{
    assert(handle < WIRE_HANDLE_LIMIT && !actor_table_at(table, handle));
    Actor *actor =
        table->spare.count > 0 ? table->spare.items[--table->spare.count] : MEMORY_NEW(Actor);
    *actor = (Actor){.base = {.id = id, .appeared = tick},
                     .handle = handle,
                     .index = table->actors.count,
                     .older_in_slot = slot_map_get(&table->by_slot, id_slot(id))};
    ARRAY_PUSH(&table->actors, actor);
    if (handle >= table->by_handle.count) {
        ARRAY_RESIZE(&table->by_handle, handle + 1);
    }
    table->by_handle.items[handle] = actor;
    slot_map_set(&table->by_slot, id_slot(id), handle);
    actor_table_notice(table, actor)->is_spawn = true;
    return actor;
}

void actor_table_remove(ActorTable *table, Actor *actor)
{
    assert(table->actors.items[actor->index] == actor && !actor->details);
    if (actor->notice) {
        table->notices.items[actor->notice - 1].actor = NULL;
    }
    take_out_of_slot(table, actor);
    table->by_handle.items[actor->handle] = NULL;
    table->actors.items[table->actors.count - 1]->index = actor->index;
    ARRAY_SWAP_REMOVE(&table->actors, actor->index);
    if (table->spare.count < SPARE_ACTORS_AT_MOST) {
        ARRAY_PUSH(&table->spare, actor);
    } else {
        free(actor);
    }
}

Notice *actor_table_notice(ActorTable *table, Actor *actor)
{
    if (!actor->notice) {
        ARRAY_PUSH(&table->notices, (Notice){.actor = actor});
        actor->notice = table->notices.count;
    }
    return &table->notices.items[actor->notice - 1];
}

void actor_table_free(ActorTable *table)
{
    for (uint32_t i = 0; i < table->actors.count; i++) {
        free(table->actors.items[i]);
    }
    for (uint32_t i = 0; i < table->spare.count; i++) {
        free(table->spare.items[i]);
    }
    ARRAY_FREE(&table->actors);
    ARRAY_FREE(&table->by_handle);
    ARRAY_FREE(&table->spare);
    slot_map_free(&table->by_slot);
    ARRAY_FREE(&table->notices);
}

typedef struct Handles {
    uint32_t items[PREFETCHED_AT_MOST];
    uint32_t count;
} Handles;

static void prefetch_handle(const ActorTable *table, uint64_t handle, Handles *handles)
{
    if (handle < table->by_handle.count && handles->count < PREFETCHED_AT_MOST) {
        memory_prefetch(&table->by_handle.items[handle]);
        handles->items[handles->count++] = (uint32_t)handle;
    }
}

// From the field at this offset to its end.
static void prefetch_actor(const Actor *actor, size_t offset)
{
    if (actor) {
        memory_prefetch_span((const char *)actor + offset, sizeof *actor - offset);
        memory_prefetch((const char *)(actor + 1) - 1);
    }
}

// The last `count` of these, which are the next to be taken.
static void prefetch_last(const Actors *actors, size_t count)
{
    for (uint32_t i = 1; i <= count && i <= actors->count && i <= PREFETCHED_AT_MOST; i++) {
        prefetch_actor(actors->items[actors->count - i], 0);
    }
}

// A process with a thousand replicas finds none of them in its cache, and applying a frame is a
// long chain of waits. Here they overlap, in three rounds, each led by what the last has fetched.
void actor_table_prefetch(const ActorTable *table, const WireFrame *frame)
{
    Handles gone, moved;
    gone.count = moved.count = 0;
    for (size_t i = 0; i < frame->n_despawns; i++) {
        prefetch_handle(table, frame->despawns[i] >> WIRE_DEPARTURE_BITS, &gone);
    }
    for (size_t i = 0; i + 4 <= frame->n_spawns && i / 4 < PREFETCHED_AT_MOST; i += 4) {
        slot_map_prefetch(&table->by_slot, frame->spawns[i + 1]);
    }
    int64_t handle = 0;
    for (size_t i = 0; i < frame->n_moves; i += 5 + (frame->moves[i] & 1)) {
        handle += (frame->moves[i] - (frame->moves[i] & 1)) / 2;
        prefetch_handle(table, (uint64_t)handle, &moved);
    }

    Actor *const *by_handle = table->by_handle.items;
    for (uint32_t i = 0; i < gone.count; i++) {
        prefetch_actor(by_handle[gone.items[i]], 0);
    }
    prefetch_last(&table->actors, gone.count);
    prefetch_last(&table->spare,
                  frame->n_spawns / 4 > gone.count ? frame->n_spawns / 4 - gone.count : 0);
    for (uint32_t i = 0; i < moved.count; i++) {
        prefetch_actor(by_handle[moved.items[i]], offsetof(Actor, older_in_slot));
    }

    for (uint32_t i = 0; i < gone.count; i++) {
        const Actor *actor = by_handle[gone.items[i]];
        if (actor) {
            slot_map_prefetch(&table->by_slot, id_slot(actor->base.id));
            memory_prefetch(&table->actors.items[actor->index]);
        }
    }
}
