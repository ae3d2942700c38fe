// Sharing circuits, and keeping their survey of where the points are.
//
// A point's position is noted when it is first seen and then kept, so that a route's distances do
// not change under it. A route that starts after a point has moved gets a circuit of its own time.

#include "world/actor/actor.h"
#include "world/route/circuit_state.h"
#include "world/state/symbols.h"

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
        ARRAY_RESIZE(&all->atlases, id + 1);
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

static void free_atlas(Atlas *atlas)
{
    ARRAY_FREE(&atlas->candidates);
    ARRAY_FREE(&atlas->pool);
    int_map_free(&atlas->shortlists);
    *atlas = (Atlas){0};
}

void circuit_release(World *world, CircuitId id)
{
    Circuits *all = circuits_of(world);
    Circuit *circuit = circuit_at(world, id);
    if (--circuit->users > 0) {
        return;
    }
    if (circuit->is_newest) {
        int_map_remove(&all->newest, circuit->names_hash);
    }
    heap_free(&world->heap, &circuit->stops);
    *circuit = (Circuit){0};
    free_atlas(&all->atlases.items[id]);
    ARRAY_PUSH(&all->unused, id);
}

// Notes where the points are that it has not seen before.
static void survey(World *world, CircuitId id)
{
    Stop *stops = stops_to_write(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        Slot point = point_find(world, stops[i].key);
        if (point != NO_SLOT && stops[i].surveyed != actor_id(world, point)) {
            stops[i].surveyed = actor_id(world, point);
            stops[i].position = actor_position(world, point);
        }
    }
}

static bool has_moved(World *world, CircuitId id)
{
    Atlas *atlas = &circuits_of(world)->atlases.items[id];
    if (world->tick < atlas->unmoved_until) {
        return false;
    }
    const Stop *stops = circuit_stops(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        Slot point = actor_resolve(world, stops[i].surveyed);
        if (point != NO_SLOT && !vec2_equal(stops[i].position, actor_position(world, point))) {
            return true;
        }
    }
    atlas->unmoved_until = world->tick + 1;
    survey(world, id);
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
            stop.surveyed = NO_ACTOR;
            stops_to_write(world, renewed)[i] = stop;
        }
        survey(world, renewed);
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

Atlas *circuit_atlas(World *world, CircuitId id)
{
    Atlas *atlas = &circuits_of(world)->atlases.items[id];
    if (atlas->edition == points_edition(world)) {
        return atlas;
    }
    atlas->edition = points_edition(world);
    atlas->candidates.count = atlas->pool.count = 0;
    int_map_clear(&atlas->shortlists);
    survey(world, id);

    const Stop *stops = circuit_stops(world, id);
    for (uint32_t i = 0; i < circuit_count(world, id); i++) {
        Slot point = stops[i].is_repeat ? NO_SLOT : point_find(world, stops[i].key);
        if (point != NO_SLOT && actor_is_active(world, point, COMPONENT_CONTROL_POINT)) {
            int32_t priority = actor_def(world, point)->control_point.priority;
            ARRAY_PUSH(&atlas->candidates, (Candidate){stops[i].position, priority, i});
        }
    }
    if (atlas->candidates.count > 1) {
        qsort(atlas->candidates.items, atlas->candidates.count, sizeof(Candidate),
              compare_candidates);
    }
    return atlas;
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
    ARRAY_RESIZE(&all->atlases, all->circuits.count);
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
    for (uint32_t i = 0; i < all->atlases.count; i++) {
        free_atlas(&all->atlases.items[i]);
    }
    ARRAY_FREE(&all->atlases);
    ARRAY_FREE(&all->known);
    ARRAY_FREE(&all->nearest);
    ARRAY_FREE(&all->picked);
    int_map_free(&all->newest);
}
