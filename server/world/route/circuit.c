// Sharing circuits, and picking the points that a random order draws from.
//
// A point's position is noted when it is first seen and then kept, so that a route's distances do
// not change under it. A route that starts after a point has moved gets a circuit of its own time.
//
// No full table of distances is made. The few nearest to a point are found the first time that any
// route on the circuit asks, and are then cached for all of them.

#include "world/route/circuit.h"

#include "world/actor/actor.h"
#include "world/state/symbols.h"

enum {
    // Past this the remembered lists are forgotten, and found again as they are needed.
    MOST_POOLED_STOPS = 1 << 22
};

typedef struct Candidate {
    Vec2 position;
    int32_t priority;
    uint32_t stop;
} Candidate;

struct HeapEntry {
    float distance_squared;
    int32_t priority;
    uint32_t stop;
};

// What has been worked out about a circuit. It holds for one version of the points.
struct CircuitCache {
    uint64_t version;
    Tick unmoved_until; // before this tick, there is no need to look whether a point has moved
    ARRAY(Candidate) candidates; // the highest priority first
    IntMap shortlists; // by what was asked: where in the pool its count is, then its stops
    ARRAY(uint32_t) pool;
};

static Circuits *circuits_of(const World *world)
{
    return world->states[COMPONENT_ROUTE];
}

static Circuit *circuit_at(const World *world, CircuitId id)
{
    return &circuits_of(world)->circuits.items[id];
}

uint32_t circuit_count(const World *world, CircuitId id)
{
    return BLOCK_COUNT(circuit_at(world, id)->stops, Stop);
}

static Stop *stops_to_write(const World *world, CircuitId id)
{
    return heap_at(&world->heap, circuit_at(world, id)->stops);
}

const Stop *circuit_stops(const World *world, CircuitId id)
{
    return stops_to_write(world, id);
}

uint32_t circuit_find(const World *world, CircuitId id, PointKey key, uint32_t hint)
{
    const Stop *stops = circuit_stops(world, id);
    uint32_t count = circuit_count(world, id);
    if (hint < count && stops[hint].key == key) {
        return hint;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (stops[i].key == key) {
            return i;
        }
    }
    return NO_STOP;
}

// A new circuit with one user and blank stops, which takes over from any other of those names.
static CircuitId add_circuit(World *world, uint64_t names_hash, uint32_t count)
{
    Circuits *all = circuits_of(world);
    CircuitId older = int_map_get(&all->newest, names_hash);
    if (older != INT_MAP_ABSENT) {
        circuit_at(world, older)->is_newest = false;
    }
    CircuitId id = all->circuits.count;
    if (all->unused.count > 0) {
        id = all->unused.items[--all->unused.count];
    } else {
        ARRAY_RESIZE(&all->circuits, id + 1);
        ARRAY_RESIZE(&all->caches, id + 1);
    }
    *circuit_at(world, id) = (Circuit){.names_hash = names_hash, .users = 1, .is_newest = true};
    heap_resize(&world->heap, &circuit_at(world, id)->stops, count * sizeof(Stop));
    int_map_set(&all->newest, names_hash, id);
    return id;
}

static uint64_t hash_names(NameList names)
{
    uint64_t hash = names.count;
    for (uint32_t i = 0; i < names.count; i++) {
        hash = hash_combine(hash, point_key(names.items[i]));
    }
    return hash;
}

static CircuitId take(World *world, NameList names, uint64_t names_hash)
{
    CircuitId id = int_map_get(&circuits_of(world)->newest, names_hash);
    if (id != INT_MAP_ABSENT) {
        circuit_at(world, id)->users++;
        return id;
    }
    id = add_circuit(world, names_hash, names.count);
    IntMap seen = {0};
    for (uint32_t i = 0; i < names.count; i++) {
        Stop stop = {.key = point_key(names.items[i]),
                     .name = symbol_intern(world, names.items[i])};
        stop.is_repeat = int_map_get(&seen, stop.key) != INT_MAP_ABSENT;
        int_map_set(&seen, stop.key, i);
        stops_to_write(world, id)[i] = stop;
    }
    int_map_free(&seen);
    return id;
}

CircuitId circuit_take(World *world, NameList names)
{
    return take(world, names, hash_names(names));
}

// A spawner's thousand actors should not each read through a thousand names.
CircuitId circuit_take_for_route(World *world, const ActorDef *def)
{
    Circuits *all = circuits_of(world);
    if (def->id >= world->scene->definitions.count) {
        return circuit_take(world, def->route.points);
    }
    ARRAY_RESIZE(&all->known, world->scene->definitions.count);
    if (all->known.items[def->id] == 0) {
        all->known.items[def->id] = hash_names(def->route.points);
    }
    return take(world, def->route.points, all->known.items[def->id]);
}

static void free_cache(CircuitCache *cache)
{
    ARRAY_FREE(&cache->candidates);
    ARRAY_FREE(&cache->pool);
    int_map_free(&cache->shortlists);
    *cache = (CircuitCache){0};
}

void circuit_release(World *world, CircuitId id)
{
    Circuits *all = circuits_of(world);
    Circuit *circuit = circuit_at(world, id);
    assert(circuit->users > 0);
    if (--circuit->users > 0) {
        return;
    }
    if (circuit->is_newest) {
        int_map_remove(&all->newest, circuit->names_hash);
    }
    heap_free(&world->heap, &circuit->stops);
    *circuit = (Circuit){0};
    free_cache(&all->caches.items[id]);
    ARRAY_PUSH(&all->unused, id);
}

// Caches the positions of the points that it has not seen before.
static void locate_points(World *world, CircuitId id)
{
    Stop *stops = stops_to_write(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        Slot point = point_find(world, stops[i].key);
        if (point != NO_SLOT && stops[i].located != actor_id(world, point)) {
            stops[i].located = actor_id(world, point);
            stops[i].position = actor_position(world, point);
        }
    }
}

static bool has_moved(World *world, CircuitId id)
{
    CircuitCache *cache = &circuits_of(world)->caches.items[id];
    if (world->tick < cache->unmoved_until) {
        return false;
    }
    const Stop *stops = circuit_stops(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        Slot point = actor_resolve(world, stops[i].located);
        if (point != NO_SLOT && !vec2_equal(stops[i].position, actor_position(world, point))) {
            return true;
        }
    }
    cache->unmoved_until = world->tick + 1;
    locate_points(world, id);
    return false;
}

CircuitId circuit_renew(World *world, CircuitId id)
{
    uint64_t names_hash = circuit_at(world, id)->names_hash;
    CircuitId renewed = int_map_get(&circuits_of(world)->newest, names_hash);
    if (renewed != INT_MAP_ABSENT && !has_moved(world, renewed)) {
        circuit_at(world, renewed)->users++;
    } else {
        renewed = add_circuit(world, names_hash, circuit_count(world, id));
        for (uint32_t i = 0; i < circuit_count(world, id); i++) {
            Stop stop = circuit_stops(world, id)[i];
            stop.located = NO_ACTOR;
            stops_to_write(world, renewed)[i] = stop;
        }
        locate_points(world, renewed);
    }
    circuit_release(world, id);
    return renewed;
}

static int compare_candidates(const void *a, const void *b)
{
    const Candidate *left = a, *right = b;
    if (left->priority != right->priority) {
        return left->priority > right->priority ? -1 : 1;
    }
    return (left->stop > right->stop) - (left->stop < right->stop);
}

// Brought up to date.
static CircuitCache *circuit_cache(World *world, CircuitId id)
{
    CircuitCache *cache = &circuits_of(world)->caches.items[id];
    if (cache->version == points_version(world)) {
        return cache;
    }
    cache->version = points_version(world);
    cache->candidates.count = cache->pool.count = 0;
    int_map_clear(&cache->shortlists);
    locate_points(world, id);

    const Stop *stops = circuit_stops(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        Slot point = stops[i].is_repeat ? NO_SLOT : point_find(world, stops[i].key);
        if (point != NO_SLOT && actor_is_active(world, point, COMPONENT_CONTROL_POINT)) {
            int32_t priority = actor_def(world, point)->control_point.priority;
            ARRAY_PUSH(&cache->candidates, (Candidate){stops[i].position, priority, i});
        }
    }
    if (cache->candidates.count > 1) {
        qsort(cache->candidates.items, cache->candidates.count, sizeof(Candidate),
              compare_candidates);
    }
    return cache;
}

static const StateRule STOP_RULES[] = {
    {RULE_LENGTHS(Stop, position)},
    {RULE_SYMBOL(Stop, name)},
    {0},
};

const StateRule CIRCUIT_RULES[] = {
    {RULE_BLOCK(Circuit, stops, Stop, UINT32_MAX, STOP_RULES)},
    {0},
};

static bool is_unused(const World *world, CircuitId id)
{
    return circuit_at(world, id)->users == 0;
}

// Circuits with one hash stand in for each other, so it must be the true one.
static bool is_sound(const World *world, CircuitId id)
{
    uint64_t hash = circuit_count(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        hash = hash_combine(hash, circuit_stops(world, id)[i].key);
    }
    const Circuit *circuit = circuit_at(world, id);
    return is_unused(world, id) ? !circuit->is_newest : circuit->names_hash == hash;
}

bool circuits_restored(World *world)
{
    Circuits *all = circuits_of(world);
    ARRAY_RESIZE(&all->caches, all->circuits.count);
    for (CircuitId id = 0; id < all->circuits.count; id++) {
        if (!is_sound(world, id)) {
            return false;
        }
        if (circuit_at(world, id)->is_newest) {
            int_map_set(&all->newest, circuit_at(world, id)->names_hash, id);
        }
    }
    return state_lists_exactly(world, all->unused.items, all->unused.count, all->circuits.count,
                               is_unused);
}

void circuits_note_names(World *world, IntMap *names)
{
    Circuits *all = circuits_of(world);
    int_map_clear(&all->newest);
    for (CircuitId id = 0; id < all->circuits.count; id++) {
        Circuit *circuit = circuit_at(world, id);
        circuit->names_hash = circuit_count(world, id);
        for (uint32_t i = 0; i < circuit_count(world, id); i++) {
            Stop *stop = &stops_to_write(world, id)[i];
            int_map_set(names, stop->key, stop->name);
            stop->key = point_key(symbol_text(world, stop->name));
            circuit->names_hash = hash_combine(circuit->names_hash, stop->key);
        }
        if (circuit->is_newest) {
            int_map_set(&all->newest, circuit->names_hash, id);
        }
    }
}

void circuits_scene_loading(World *world)
{
    circuits_of(world)->known.count = 0;
}

void circuits_close(World *world)
{
    Circuits *all = circuits_of(world);
    for (uint32_t i = 0; i < all->caches.count; i++) {
        free_cache(&all->caches.items[i]);
    }
    ARRAY_FREE(&all->caches);
    ARRAY_FREE(&all->known);
    ARRAY_FREE(&all->nearest);
    ARRAY_FREE(&all->picked);
    int_map_free(&all->newest);
}

// Of two that are as far, the one that the route lists first counts as the nearer.
static bool is_farther(const HeapEntry *a, const HeapEntry *b)
{
    return a->distance_squared != b->distance_squared ? a->distance_squared > b->distance_squared
                                                      : a->stop > b->stop;
}

// Puts a newcomer in place of the root of a heap that has its farthest on top.
static void replace_farthest(HeapEntry *heap, uint32_t count, HeapEntry newcomer)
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

// How many of the cache's first candidates hold all those that have the highest priority, when the
// one at `from` is left out.
static uint32_t count_top_priority(const CircuitCache *cache, uint32_t from)
{
    const Candidate *candidates = cache->candidates.items;
    uint32_t first = cache->candidates.count > 0 && candidates[0].stop == from;
    uint32_t end = first;
    while (end < cache->candidates.count &&
           candidates[end].priority == candidates[first].priority) {
        end++;
    }
    return end;
}

static void pick_all(Circuits *all, const CircuitCache *cache, Shortlist wanted)
{
    uint32_t end = wanted.priority == PRIORITY_IGNORE ? cache->candidates.count
                                                      : count_top_priority(cache, wanted.from);
    ARRAY_RESERVE(&all->picked, end);
    for (uint32_t i = 0; i < end; i++) {
        all->picked.items[all->picked.count] = cache->candidates.items[i].stop;
        all->picked.count += cache->candidates.items[i].stop != wanted.from;
    }
}

static void pick_nearest(Circuits *all, const CircuitCache *cache, Shortlist wanted)
{
    ARRAY_RESIZE(&all->nearest, wanted.nearest);
    HeapEntry *heap = all->nearest.items;
    for (uint32_t i = 0; i < wanted.nearest; i++) {
        heap[i] = (HeapEntry){INFINITY, INT32_MIN, NO_STOP};
    }
    uint32_t end = wanted.priority == PRIORITY_ALWAYS ? count_top_priority(cache, wanted.from)
                                                      : cache->candidates.count;
    for (uint32_t i = 0; i < end; i++) {
        Candidate candidate = cache->candidates.items[i];
        HeapEntry entry = {vec2_distance_squared(wanted.origin, candidate.position),
                           candidate.priority, candidate.stop};
        if (is_farther(&heap[0], &entry) && candidate.stop != wanted.from) {
            replace_farthest(heap, wanted.nearest, entry);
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

static void cache_shortlist(CircuitCache *cache, uint64_t query, StopList answer)
{
    if (cache->pool.count > MOST_POOLED_STOPS) {
        cache->pool.count = 0;
        int_map_clear(&cache->shortlists);
    }
    int_map_set(&cache->shortlists, query, cache->pool.count);
    ARRAY_PUSH(&cache->pool, answer.count);
    for (uint32_t i = 0; i < answer.count; i++) {
        ARRAY_PUSH(&cache->pool, answer.items[i]);
    }
}

StopList circuit_shortlist(World *world, CircuitId id, Shortlist wanted)
{
    Circuits *all = circuits_of(world);
    CircuitCache *cache = circuit_cache(world, id);
    const Stop *from = wanted.from == NO_STOP ? NULL : &circuit_stops(world, id)[wanted.from];
    if (from && from->is_repeat) {
        wanted.from = circuit_find(world, id, from->key, NO_STOP);
    }
    all->picked.count = 0;
    if (wanted.nearest == 0 || wanted.nearest >= cache->candidates.count) {
        pick_all(all, cache, wanted);
        return (StopList){all->picked.items, all->picked.count};
    }

    bool is_shared = from && from->located != NO_ACTOR;
    uint64_t query = (uint64_t)wanted.from << 32 | wanted.nearest << 2 | wanted.priority;
    uint32_t at = is_shared ? int_map_get(&cache->shortlists, query) : INT_MAP_ABSENT;
    if (at != INT_MAP_ABSENT) {
        return (StopList){&cache->pool.items[at + 1], cache->pool.items[at]};
    }
    wanted.origin = is_shared ? from->position : wanted.origin;
    pick_nearest(all, cache, wanted);
    StopList picked = {all->picked.items, all->picked.count};
    if (is_shared) {
        cache_shortlist(cache, query, picked);
    }
    return picked;
}
