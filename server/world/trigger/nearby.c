// Bodies have a grid already. The other actors get one here, from the first time that anyone asks.

#include "world/trigger/nearby.h"

#include "geometry/box_grid.h"
#include "world/actor/actor.h"
#include "world/flock/bodies.h"

typedef struct Listed {
    Slot slot;
    Vec2 position;
} Listed;

typedef struct Nearby {
    bool is_built;
    BoxGrid grid;
    TABLE(Listed) listed;
} Nearby;

typedef struct Search {
    const World *world;
    Vec2 centre;
} Search;

static GridItem item_of(Listed listed)
{
    return (GridItem){.bounds = {listed.position, listed.position}, .owner = listed.slot};
}

static void unlist(World *world, Slot slot)
{
    Nearby *nearby = world->states[SYSTEM_NEARBY];
    const Listed *listed = TABLE_FIND(&nearby->listed, slot);
    if (listed) {
        box_grid_remove(&nearby->grid, item_of(*listed));
        TABLE_REMOVE(&nearby->listed, slot);
    }
}

static void relist(World *world, Slot slot, uint32_t changes)
{
    Nearby *nearby = world->states[SYSTEM_NEARBY];
    if (nearby->is_built && changes & (CHANGE_SPAWNED | CHANGE_MOVED) &&
        actor_at(world, slot)->stage == STAGE_PLAYING && !actor_is_body(world, slot)) {
        unlist(world, slot);
        Listed *listed = TABLE_ADD(&nearby->listed, slot);
        listed->position = actor_position(world, slot);
        box_grid_add(&nearby->grid, item_of(*listed));
    }
}

static void drop_grid(World *world)
{
    Nearby *nearby = world->states[SYSTEM_NEARBY];
    if (nearby->is_built) {
        box_grid_free(&nearby->grid);
    }
    TABLE_FREE(&nearby->listed);
    *nearby = (Nearby){0};
}

static bool collect(void *found, const GridItem *item)
{
    ARRAY_PUSH((SlotList *)found, item->owner);
    return false;
}

static int compare_distances(const void *a, const void *b, void *context)
{
    const Search *search = context;
    Slot first = *(const Slot *)a;
    Slot second = *(const Slot *)b;
    float to_first = vec2_distance_squared(search->centre, actor_position(search->world, first));
    float to_second = vec2_distance_squared(search->centre, actor_position(search->world, second));
    if (to_first != to_second) {
        return to_first < to_second ? -1 : 1;
    }
    return actor_at(search->world, first)->birth < actor_at(search->world, second)->birth ? -1 : 1;
}

void actors_within(World *world, Vec2 centre, float radius, SlotList *found)
{
    Nearby *nearby = world->states[SYSTEM_NEARBY];
    if (!nearby->is_built) {
        nearby->is_built = true;
        nearby->grid = box_grid_make(world->scene->size);
        for (Slot slot = 0; slot < world->actors.count; slot++) {
            relist(world, slot, CHANGE_SPAWNED);
        }
    }
    uint32_t first = found->count;
    bodies_in_circle(world, centre, radius, found);
    box_grid_search(&nearby->grid, box_grow((Box){centre, centre}, radius), collect, found);

    uint32_t kept = first;
    for (uint32_t i = first; i < found->count; i++) {
        Slot slot = found->items[i];
        if (actor_is_live(world, slot) && !actor_is_referee(world, slot) &&
            vec2_distance_squared(centre, actor_position(world, slot)) <= radius * radius) {
            found->items[kept++] = slot;
        }
    }
    found->count = kept;
    if (kept > first + 1) {
        qsort_r(found->items + first, kept - first, sizeof(Slot), compare_distances,
                &(Search){world, centre});
    }
}

const System NEARBY_SYSTEM = {
    .id = SYSTEM_NEARBY,
    .size = sizeof(Nearby),
    .close = drop_grid,
    .scene_loading = drop_grid,
    .changed = relist,
    .forget = unlist,
};
