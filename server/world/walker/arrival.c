// Finds the walkers that have got where they were going.
//
// Only a few fit within a goal's reach, so one that touches another that is already there has
// arrived too, if it is within the disc that so many would fill. Without that bound, a file of
// walkers would arrive from one to the next, however long it was. Blocked walkers gather round the
// nearest spot by touch alone. To spare most walkers a search for who they touch, each tick first
// measures every such gathering.

#include "crowd/crowd.h"
#include "world/flock/bodies.h"
#include "world/ground/world_ground.h"
#include "world/trigger/steps.h"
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

static Gathering *find_gathering(const Walkers *walkers, const Walker *walker)
{
    uint32_t index = int_map_get(&walkers->gathering_indices, gathering_of(walker));
    return index == INT_MAP_ABSENT ? NULL : &walkers->gatherings.items[index];
}

static void measure_gatherings(const World *world, Walkers *walkers)
{
    int_map_clear(&walkers->gathering_indices);
    walkers->gatherings.count = 0;
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        const Walker *walker = &walkers->rows.items[i];
        if (!is_gathered(walker)) {
            continue;
        }
        Gathering *gathering = find_gathering(walkers, walker);
        if (!gathering) {
            uint32_t index = walkers->gatherings.count;
            int_map_set(&walkers->gathering_indices, gathering_of(walker), index);
            ARRAY_RESIZE(&walkers->gatherings, index + 1);
            gathering = &walkers->gatherings.items[index];
        }
        float radius = actor_at(world, walker->slot)->radius;
        float rim_cm = distance_from_place(world, walker) + radius + TOUCH_GAP_CM + 1;
        gathering->extent_cm = float_max(gathering->extent_cm, rim_cm);
        gathering->radii_squared += radius * radius;
    }
}

static bool touches_gathering(World *world, const Walker *walker, const Gathering *gathering)
{
    Walkers *walkers = walkers_of(world);
    float radius = actor_at(world, walker->slot)->radius;
    if (!gathering || distance_from_place(world, walker) - radius > gathering->extent_cm) {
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

// The goal is where its place was when the walker was last told, which may be a tick ago.
static Reach reach_of(const World *world, const Walker *walker)
{
    Slot place = actor_resolve(world, walker->place);
    return (Reach){place == NO_SLOT ? walker->goal : actor_position(world, place), walker->reach,
                   place};
}

static bool joins_crowd(World *world, const Walker *walker)
{
    Walkers *walkers = walkers_of(world);
    const Gathering *crowd = find_gathering(walkers, walker);
    if (!crowd) {
        return false;
    }
    float radius = actor_at(world, walker->slot)->radius;
    float radii_squared = crowd->radii_squared + radius * radius;
    float disc_cm = walker->reach + reach_crowd_cm(radii_squared, false);
    Vec2 position = actor_position(world, walker->slot), goal = reach_of(world, walker).goal;
    if (walker_is_jammed(world, walker) &&
        ground_is_near(world_ground(world), box_grow((Box){goal, goal}, disc_cm))) {
        disc_cm = walker->reach + reach_crowd_cm(radii_squared, true);
    }
    return vec2_distance(position, goal) <= disc_cm && touches_gathering(world, walker, crowd) &&
           !reach_is_walled_off(world, walker->slot, position, goal, &walkers->edges);
}

// `steps_cm` is the most by which its step and its place's can have parted them.
static bool has_arrived(World *world, const Walker *walker, float steps_cm)
{
    float near_cm = walker->reach + steps_cm;
    bool is_near = vec2_distance_squared(actor_position(world, walker->slot), walker->goal) <=
                   near_cm * near_cm;
    return (is_near && reach_is_met(world, walker->slot, reach_of(world, walker),
                                    &walkers_of(world)->edges)) ||
           (walker->state == WALK_GOING && joins_crowd(world, walker));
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
    float steps_cm = walkers->rows.count > 0 ? 2 * steps_longest_cm(world) : 0;
    for (uint32_t i = 0; i < walkers->rows.count; i++) {
        Walker *walker = &walkers->rows.items[i];
        if (!walker_has_goal(walker) || !walker_is_free(world, walker)) {
            continue;
        }
        if (has_arrived(world, walker, steps_cm)) {
            walker_stand(world, walker->slot, walker->place);
            walker->state = WALK_ARRIVED;
        } else if (walker->state == WALK_BLOCKED && !walker->is_halted) {
            walker->is_halted = is_at_end_of_path(world, walker) ||
                                touches_gathering(world, walker, find_gathering(walkers, walker));
        }
    }
}
