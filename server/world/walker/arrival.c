// Finds the walkers that have got where they were going.
//
// Only a few fit within a goal's reach, so one that touches another that is already there has
// arrived too. Blocked walkers gather round the nearest spot in the same way. To spare most walkers
// a search for who they touch, each tick first measures how far every such gathering extends.

#include "world/flock/bodies.h"
#include "world/flock/crowd.h"
#include "world/walker/walker_state.h"

static const float END_OF_PATH_CM = 1;
static const float HINDERED_SHARE = 0.3f;

static bool is_gathered(const Walker *walker)
{
    return walker->place != NO_ACTOR && (!walker_has_goal(walker) || walker->is_halted);
}

// Names the gathering that it is in, or would join.
static uint64_t gathering_of(const Walker *walker)
{
    return walker->place * 2 + (walker->state == WALK_BLOCKED);
}

static float distance_from_place(const World *world, const Walker *walker)
{
    Slot place = actor_resolve(world, walker->place);
    return place == NO_SLOT
               ? 0
               : vec2_distance(actor_position(world, walker->slot), actor_position(world, place));
}

static void measure_gatherings(const World *world, Walkers *walkers)
{
    int_map_clear(&walkers->gatherings);
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        const Walker *walker = &walkers->rows.items[i];
        if (is_gathered(walker)) {
            float rim = distance_from_place(world, walker) + actor_at(world, walker->slot)->radius;
            uint32_t extent_cm = (uint32_t)(rim + TOUCH_GAP_CM) + 1;
            uint32_t known = int_map_get(&walkers->gatherings, gathering_of(walker));
            if (known == INT_MAP_ABSENT || extent_cm > known) {
                int_map_set(&walkers->gatherings, gathering_of(walker), extent_cm);
            }
        }
    }
}

static bool touches_gathering(World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    uint32_t extent_cm = int_map_get(&walkers->gatherings, gathering_of(walker));
    float radius = actor_at(world, walker->slot)->radius;
    if (extent_cm == INT_MAP_ABSENT ||
        distance_from_place(world, walker) - radius > (float)extent_cm) {
        return false;
    }
    Vec2 position = actor_position(world, walker->slot);
    walkers->nearby.count = 0;
    bodies_in_circle(world, position, radius + bodies_largest_radius(world) + TOUCH_GAP_CM,
                     &walkers->nearby);
    for (uint32_t i = 0; i < walkers->nearby.count; i++) {
        const Walker *other = TABLE_FIND(&walkers->rows, walkers->nearby.items[i]);
        if (other && is_gathered(other) && gathering_of(other) == gathering_of(walker) &&
            vec2_distance(position, actor_position(world, other->slot)) <=
                radius + actor_at(world, other->slot)->radius + TOUCH_GAP_CM) {
            return true;
        }
    }
    return false;
}

static bool is_at_end_of_path(const World *world, const Walker *walker)
{
    WalkerPath path = walker_path(world, walker);
    const Actor *actor = actor_at(world, walker->slot);
    // Those that vie for the spot keep each other off it, and a flock member is never still.
    float speed = vec2_length(world->motions.items[walker->slot].velocity);
    bool is_hindered = speed < HINDERED_SHARE * actor->max_speed ||
                       actor_is_active(world, walker->slot, COMPONENT_FLOCK);
    float near_cm = END_OF_PATH_CM + (is_hindered ? 2 * actor->radius : 0);
    return path.count > 0 && vec2_distance(actor_position(world, walker->slot),
                                           path.points[path.count - 1]) <= near_cm;
}

void walkers_find_arrivals(World *world)
{
    Walkers *walkers = walkers_of(world);
    measure_gatherings(world, walkers);
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        Walker *walker = &walkers->rows.items[i];
        if (!walker_has_goal(walker) || !walker_is_free(world, walker)) {
            continue;
        }
        if (vec2_distance(actor_position(world, walker->slot), walker->goal) <= walker->reach ||
            (walker->state == WALK_GOING && touches_gathering(world, walker))) {
            walker_stand(world, walker->slot, walker->place);
            walker->state = WALK_ARRIVED;
        } else if (walker->state == WALK_BLOCKED && !walker->is_halted) {
            walker->is_halted =
                is_at_end_of_path(world, walker) || touches_gathering(world, walker);
        }
    }
}
