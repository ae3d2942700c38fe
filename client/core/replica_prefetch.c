// Asks for all the memory that a frame is about to touch.
//
// A process with a thousand replicas finds none of them in its cache, and applying a frame is a
// long chain of waits. Here the same waits overlap, in three rounds, each led by what the last has
// fetched. Nothing is changed and nothing is trusted: the frame has not been checked yet.

#include "common/memory.h"
#include "core/replica_state.h"

enum {
    // Beyond this, what was fetched first would be gone again before its turn.
    MOST_OF_EACH = 64
};

typedef struct Handles {
    uint32_t items[MOST_OF_EACH];
    uint32_t count;
} Handles;

static void want_handle(const Replica *replica, uint64_t handle, Handles *handles)
{
    if (handle < replica->by_handle.count && handles->count < MOST_OF_EACH) {
        memory_prefetch(&replica->by_handle.items[handle]);
        handles->items[handles->count++] = (uint32_t)handle;
    }
}

// From the field at this offset to its end.
static void want_actor(const Actor *actor, size_t offset)
{
    if (actor) {
        memory_prefetch_span((const char *)actor + offset, sizeof *actor - offset);
        memory_prefetch((const char *)(actor + 1) - 1);
    }
}

// The last `count` of these, which are the next to be taken.
static void want_last(const Actors *actors, size_t count)
{
    for (uint32_t i = 1; i <= count && i <= actors->count && i <= MOST_OF_EACH; i++) {
        want_actor(actors->items[actors->count - i], 0);
    }
}

void replica_prefetch(const Replica *replica, const WireFrame *frame)
{
    Handles gone, moved;
    gone.count = moved.count = 0;
    for (size_t i = 0; i < frame->n_despawns; i++) {
        want_handle(replica, frame->despawns[i] >> WIRE_DEPARTURE_BITS, &gone);
    }
    for (size_t i = 0; i + 4 <= frame->n_spawns && i / 4 < MOST_OF_EACH; i += 4) {
        slot_map_prefetch(&replica->by_slot, frame->spawns[i + 1]);
    }
    int64_t handle = 0;
    for (size_t i = 0; i < frame->n_moves; i += 5 + (frame->moves[i] & 1)) {
        handle += (frame->moves[i] - (frame->moves[i] & 1)) / 2;
        want_handle(replica, (uint64_t)handle, &moved);
    }

    Actor *const *by_handle = replica->by_handle.items;
    for (uint32_t i = 0; i < gone.count; i++) {
        want_actor(by_handle[gone.items[i]], 0);
    }
    want_last(&replica->actors, gone.count);
    want_last(&replica->spare,
              frame->n_spawns / 4 > gone.count ? frame->n_spawns / 4 - gone.count : 0);
    for (uint32_t i = 0; i < moved.count; i++) {
        want_actor(by_handle[moved.items[i]], offsetof(Actor, older_in_slot));
    }

    for (uint32_t i = 0; i < gone.count; i++) {
        const Actor *actor = by_handle[gone.items[i]];
        if (actor) {
            slot_map_prefetch(&replica->by_slot, id_slot(actor->face.id));
            memory_prefetch(&replica->actors.items[actor->index]);
        }
    }
}
