// Picks the points that a random order draws from.
//
// No full table of distances is made. The few nearest to a point are found the first time that any
// route on the circuit asks, and are then remembered for all of them.

#include "world/route/circuit_state.h"

enum {
    // Past this the remembered lists are forgotten, and found again as they are needed.
    MOST_POOLED_STOPS = 1 << 22
};

// Of two that are as far, the one that the route lists first counts as the nearer.
static bool is_farther(const Nearness *a, const Nearness *b)
{
    return a->distance_squared != b->distance_squared ? a->distance_squared > b->distance_squared
                                                      : a->stop > b->stop;
}

// Puts a newcomer in place of the root of a heap that has its farthest on top.
static void replace_farthest(Nearness *heap, uint32_t count, Nearness newcomer)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_farther(&heap[child + 1], &heap[child]);
        if (!is_farther(&heap[child], &newcomer)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = newcomer;
}

// How many of the atlas's first candidates hold all those that have the highest priority, when the
// one at `from` is left out.
static uint32_t count_foremost(const Atlas *atlas, uint32_t from)
{
    const Candidate *candidates = atlas->candidates.items;
    uint32_t first = atlas->candidates.count > 0 && candidates[0].stop == from;
    uint32_t end = first;
    while (end < atlas->candidates.count &&
           candidates[end].priority == candidates[first].priority) {
        end++;
    }
    return end;
}

static void pick_all(Circuits *all, const Atlas *atlas, Shortlist wanted)
{
    uint32_t end = wanted.priority == PRIORITY_IGNORE ? atlas->candidates.count
                                                      : count_foremost(atlas, wanted.from);
    ARRAY_RESERVE(&all->picked, end);
    for (uint32_t i = 0; i < end; i++) {
        all->picked.items[all->picked.count] = atlas->candidates.items[i].stop;
        all->picked.count += atlas->candidates.items[i].stop != wanted.from;
    }
}

static void pick_nearest(Circuits *all, const Atlas *atlas, Shortlist wanted)
{
    ARRAY_RESIZE(&all->nearest, wanted.nearest);
    Nearness *heap = all->nearest.items;
    for (uint32_t i = 0; i < wanted.nearest; i++) {
        heap[i] = (Nearness){INFINITY, INT32_MIN, NO_STOP};
    }
    uint32_t end = wanted.priority == PRIORITY_ALWAYS ? count_foremost(atlas, wanted.from)
                                                      : atlas->candidates.count;
    for (uint32_t i = 0; i < end; i++) {
        Candidate candidate = atlas->candidates.items[i];
        Nearness nearness = {vec2_distance_squared(wanted.origin, candidate.position),
                             candidate.priority, candidate.stop};
        if (is_farther(&heap[0], &nearness) && candidate.stop != wanted.from) {
            replace_farthest(heap, wanted.nearest, nearness);
        }
    }

    int32_t least_priority = INT32_MIN;
    for (uint32_t i = 0; i < wanted.nearest && wanted.priority == PRIORITY_IN_RANGE; i++) {
        least_priority = heap[i].priority > least_priority ? heap[i].priority : least_priority;
    }
    for (uint32_t i = 0; i < wanted.nearest; i++) {
        if (heap[i].stop != NO_STOP && heap[i].priority >= least_priority) {
            ARRAY_PUSH(&all->picked, heap[i].stop);
        }
    }
}

static void remember(Atlas *atlas, uint64_t question, StopList answer)
{
    if (atlas->pool.count > MOST_POOLED_STOPS) {
        atlas->pool.count = 0;
        int_map_clear(&atlas->shortlists);
    }
    int_map_set(&atlas->shortlists, question, atlas->pool.count);
    ARRAY_PUSH(&atlas->pool, answer.count);
    for (uint32_t i = 0; i < answer.count; i++) {
        ARRAY_PUSH(&atlas->pool, answer.items[i]);
    }
}

StopList circuit_shortlist(World *world, CircuitId id, Shortlist wanted)
{
    Circuits *all = circuits_of(world);
    Atlas *atlas = circuit_atlas(world, id);
    const Stop *from = wanted.from == NO_STOP ? NULL : &circuit_stops(world, id)[wanted.from];
    if (from && from->is_repeat) {
        wanted.from = circuit_find(world, id, from->key, NO_STOP);
    }
    all->picked.count = 0;
    if (wanted.nearest == 0 || wanted.nearest >= atlas->candidates.count) {
        pick_all(all, atlas, wanted);
        return (StopList){all->picked.items, all->picked.count};
    }

    bool is_shared = from && from->surveyed != NO_ACTOR;
    uint64_t question = (uint64_t)wanted.from << 32 | wanted.nearest << 2 | wanted.priority;
    uint32_t at = is_shared ? int_map_get(&atlas->shortlists, question) : INT_MAP_ABSENT;
    if (at != INT_MAP_ABSENT) {
        return (StopList){&atlas->pool.items[at + 1], atlas->pool.items[at]};
    }
    wanted.origin = is_shared ? from->position : wanted.origin;
    pick_nearest(all, atlas, wanted);
    StopList picked = {all->picked.items, all->picked.count};
    if (is_shared) {
        remember(atlas, question, picked);
    }
    return picked;
}
