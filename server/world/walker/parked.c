// Parked bodies stay out of the navigation mesh, which vehicles share and which would change each
// time that one stopped. Instead a walker remembers those that it has found in its way, and they
// are obstacles in its own searches alone.

#include "world/walker/parked.h"

#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"

enum {
    CHECK_EVERY_TICKS = TICKS_PER_SECOND / 2,
    CHECKS_TO_PARK = 4,
};

// A body that stays within this of where it stopped is at rest.
static const float CREEP_CM = 10;
static const float LEAST_HULL_CM = 1;
static const float SIGHT_CM = 1000;
// A path that was planned round a hull may graze it.
static const float GRAZE_CM = 2;

typedef struct Census {
    World *world;
    bool *is_seen; // by slot
} Census;

static void check_body(void *context, Slot slot, Edge hull)
{
    const Census *census = context;
    Walkers *walkers = walkers_of(census->world);
    hull.radius = float_max(hull.radius, LEAST_HULL_CM);
    Resting *row = TABLE_FIND(&walkers->resting, slot);
    if (row && vec2_distance(row->hull.a, hull.a) <= CREEP_CM &&
        vec2_distance(row->hull.b, hull.b) <= CREEP_CM && row->hull.radius == hull.radius) {
        row->checks += row->checks < CHECKS_TO_PARK;
    } else if (vec2_length(census->world->motions.items[slot].velocity) < CREEP_CM) {
        row = TABLE_ENSURE(&walkers->resting, slot);
        *row = (Resting){.slot = slot, .hull = hull};
    } else {
        return;
    }
    census->is_seen[slot] = true;
}

void parked_update(World *world)
{
    Walkers *walkers = walkers_of(world);
    if (world->tick % CHECK_EVERY_TICKS != 1 || walkers->rows.count + walkers->resting.count == 0) {
        return;
    }
    Census census = {world, ARENA_NEW(&world->scratch, bool, world->actors.count)};
    if (walkers->rows.count > 0) {
        bodies_visit_driven(world, check_body, &census);
    }
    for (uint32_t i = walkers->resting.count; i-- > 0;) {
        if (!census.is_seen[walkers->resting.items[i].slot]) {
            TABLE_REMOVE(&walkers->resting, walkers->resting.items[i].slot);
        }
    }
    parked_index(world);
}

// Null unless the body is parked.
static const Edge *hull_of(const Walkers *walkers, Slot slot)
{
    const Resting *row = TABLE_FIND(&walkers->resting, slot);
    return row && row->checks >= CHECKS_TO_PARK ? &row->hull : NULL;
}

const Edge *parked_hull(const World *world, Slot body)
{
    return hull_of(walkers_of(world), body);
}

void parked_index(World *world)
{
    Walkers *walkers = walkers_of(world);
    box_grid_free(&walkers->parked);
    walkers->parked = box_grid_make(world->scene->size);
    for (uint32_t i = 0; i < walkers->resting.count; i++) {
        Slot slot = walkers->resting.items[i].slot;
        const Edge *hull = hull_of(walkers, slot);
        if (hull) {
            box_grid_add(&walkers->parked, (GridItem){edge_bounds(*hull), slot, 0});
        }
    }
}

static bool collect_slot(void *context, const GridItem *item)
{
    Walkers *walkers = context;
    if (hull_of(walkers, item->owner)) { // or else it has been destroyed since
        ARRAY_PUSH(&walkers->avoided, item->owner);
    }
    return false;
}

// Appends them to `avoided`, in the order of their slots.
static void find_parked(Walkers *walkers, Box box)
{
    if (box_grid_may_overlap(&walkers->parked, box)) {
        uint32_t first = walkers->avoided.count;
        box_grid_search(&walkers->parked, box, collect_slot, walkers);
        body_search_tidy(&walkers->avoided, first);
    }
}

Barriers parked_barriers(const World *world, Box box, Slot walker, Edges *scratch)
{
    Walkers *walkers = walkers_of(world);
    Vec2 size = ground_barriers(world_ground(world), box, walker, scratch).world_size;
    walkers->avoided.count = 0;
    find_parked(walkers, box);
    for (uint32_t i = 0; i < walkers->avoided.count; i++) {
        ARRAY_PUSH(scratch, *hull_of(walkers, walkers->avoided.items[i]));
    }
    return (Barriers){size, scratch->items, scratch->count};
}

static bool detour_has(const World *world, Slot walker, Slot body)
{
    const Detour *detour = TABLE_FIND(&walkers_of(world)->detours, walker);
    for (uint32_t i = 0; detour && i < BLOCK_COUNT(detour->bodies, Slot); i++) {
        if (((const Slot *)heap_at(&world->heap, detour->bodies))[i] == body) {
            return true;
        }
    }
    return false;
}

// One that is bound for a body, and will have arrived on touching it, does not go round it.
static bool is_bound_for(const World *world, const Walker *walker, Slot body)
{
    float radii = hull_of(walkers_of(world), body)->radius + actor_at(world, walker->slot)->radius;
    return actor_id(world, body) == walker->place && walker->reach >= radii;
}

static bool is_news(const World *world, const Walker *walker, Slot body)
{
    return !detour_has(world, walker->slot, body) && !is_bound_for(world, walker, body);
}

// The first parked body within sight on its path that it has not planned round, or NO_SLOT.
static Slot find_body_ahead(const World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    WalkerPath path = walker_path(world, walker);
    float radius = actor_at(world, walker->slot)->radius, left_cm = SIGHT_CM;
    Edge leg = {.b = actor_position(world, walker->slot), .radius = radius};
    for (uint32_t i = walker->next; i < path.count && left_cm > 0; i++) {
        Vec2 step = vec2_subtract(path.points[i], leg.b);
        leg = (Edge){leg.b, vec2_add(leg.b, vec2_limit(step, left_cm)), radius};
        left_cm -= vec2_length(step);
        walkers->avoided.count = 0;
        find_parked(walkers, edge_bounds(leg));
        for (uint32_t j = 0; j < walkers->avoided.count; j++) {
            Slot body = walkers->avoided.items[j];
            if (edge_gap(leg, *hull_of(walkers, body)) < -GRAZE_CM &&
                is_news(world, walker, body)) {
                return body;
            }
        }
    }
    return NO_SLOT;
}

// Its neighbours come with it, or a row of cars would be found one search at a time.
static void add_with_neighbours(Walkers *walkers, const World *world, const Walker *walker,
                                Slot body)
{
    SlotList *list = &walkers->avoided;
    uint32_t first = list->count, kept = first;
    find_parked(walkers, box_grow(edge_bounds(*hull_of(walkers, body)), SIGHT_CM));
    for (uint32_t i = first; i < list->count && kept - first < DETOUR_MOST_BODIES / 2; i++) {
        if (list->items[i] != body && is_news(world, walker, list->items[i])) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
    ARRAY_PUSH(list, body);
}

bool detour_review(World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    Detour *detour = TABLE_FIND(&walkers->detours, walker->slot);
    Slot ahead = walkers->parked.item_count > 0 ? find_body_ahead(world, walker) : NO_SLOT;
    uint32_t count = detour ? BLOCK_COUNT(detour->bodies, Slot) : 0;
    SlotList *list = &walkers->avoided;
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Slot body = ((const Slot *)heap_at(&world->heap, detour->bodies))[i];
        if (hull_of(walkers, body)) {
            ARRAY_PUSH(list, body);
        }
    }
    if (ahead == NO_SLOT && list->count == count) {
        return false;
    }
    if (ahead != NO_SLOT) {
        add_with_neighbours(walkers, world, walker, ahead);
    }
    uint32_t too_many = list->count > DETOUR_MOST_BODIES ? list->count - DETOUR_MOST_BODIES : 0;
    ARRAY_SHIFT(list, too_many);
    detour = TABLE_ENSURE(&walkers->detours, walker->slot);
    heap_store(&world->heap, &detour->bodies, list->items, list->count * sizeof(Slot));
    return true;
}

void detour_list_hulls(const World *world, Slot walker, Edges *hulls)
{
    const Walkers *walkers = walkers_of(world);
    const Detour *detour = TABLE_FIND(&walkers->detours, walker);
    hulls->count = 0;
    for (uint32_t i = 0; detour && i < BLOCK_COUNT(detour->bodies, Slot); i++) {
        const Edge *hull =
            hull_of(walkers, ((const Slot *)heap_at(&world->heap, detour->bodies))[i]);
        if (hull) {
            ARRAY_PUSH(hulls, *hull);
        }
    }
}

void detour_end(World *world, Slot walker)
{
    Walkers *walkers = walkers_of(world);
    Detour *detour = TABLE_FIND(&walkers->detours, walker);
    if (detour) {
        heap_free(&world->heap, &detour->bodies);
        TABLE_REMOVE(&walkers->detours, walker);
    }
}
