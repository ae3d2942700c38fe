// Walls come piece by piece, so they are placed in the mesh as obstacles are, under owners that no
// actor's slot can equal. Obstacles that are on the move are left out: they will be elsewhere by
// the time that a bot gets there.

#include "bot_script/known_ground.h"

#include "base/hash.h"
#include "base/units.h"

enum {
    FIRST_WALL_OWNER = 1 << SLOT_BITS,
    // A bot that is further behind than this is in a world that has started over.
    MOST_LAG_TICKS = 30 * TICKS_PER_SECOND,
};

// Within this share of its cull distance, an obstacle that is not seen is not there.
static const float SURELY_SEEN = 0.9f;

static uint64_t point_key(Vec2 point)
{
    uint64_t key;
    static_assert(sizeof key == sizeof point, "a point is two floats");
    memcpy(&key, &point, sizeof key);
    return key;
}

static uint64_t digest_scene(const BotView *view)
{
    return hash_combine(hash_text(view->scene_name), point_key(view->world_size));
}

static void start_over(KnownGround *ground, const BotView *view)
{
    uint32_t version = ground->version;
    known_ground_free(ground);
    *ground = (KnownGround){.nav = nav_create(view->world_size, NULL, 0),
                            .version = version + 1,
                            .scene_digest = digest_scene(view),
                            .since = view->tick};
}

void known_ground_note_new_scene(KnownGround *ground, const BotView *view, Tick last_tick)
{
    if (ground->nav && ground->since <= last_tick) {
        start_over(ground, view);
    }
}

static void add_walls(KnownGround *ground, const BotView *view)
{
    for (const WallChunk *chunk = view->walls; chunk && chunk < view->walls + view->wall_count;
         chunk++) {
        uint64_t key = hash_combine(point_key(chunk->bounds.min), point_key(chunk->bounds.max));
        if (int_map_get(&ground->chunks, key) != INT_MAP_ABSENT) {
            continue;
        }
        int_map_set(&ground->chunks, key, 0);
        for (uint32_t i = 0; i < chunk->solid_count; i++) {
            nav_place(ground->nav, FIRST_WALL_OWNER + ground->wall_solids++, &chunk->solids[i],
                      (Vec2){0, 0}, 0, NO_SLOT);
        }
    }
}

static bool is_in_the_way(const BotView *view, const SeenActor *actor)
{
    return actor->solid && actor->id != view->self.id &&
           vec2_equal(actor->motion.velocity, (Vec2){0, 0});
}

static void forget_obstacle(KnownGround *ground, uint32_t index)
{
    Slot slot = ground->obstacles.items[index].slot;
    nav_remove(ground->nav, slot);
    int_map_remove(&ground->obstacle_indices, slot);
    ARRAY_SWAP_REMOVE(&ground->obstacles, index);
    if (index < ground->obstacles.count) {
        int_map_set(&ground->obstacle_indices, ground->obstacles.items[index].slot, index);
    }
}

static void forget_missing_obstacles(KnownGround *ground, const BotView *view)
{
    for (uint32_t i = ground->obstacles.count; i-- > 0;) {
        const KnownObstacle *known = &ground->obstacles.items[i];
        float reach = known->cull_distance * SURELY_SEEN;
        if (known->survey != ground->surveys &&
            vec2_distance_squared(known->position, view->self.motion.position) <= reach * reach) {
            forget_obstacle(ground, i);
        }
    }
}

static void add_obstacles(KnownGround *ground, const BotView *view)
{
    ground->listed.count = 0;
    view->port->list(view->context, &(ActorFilter){.is_solid = true}, false, &ground->listed);
    for (uint32_t i = 0; i < ground->listed.count; i++) {
        SeenActor actor;
        if (!view->port->describe(view->context, ground->listed.items[i].id, &actor) ||
            !is_in_the_way(view, &actor)) {
            continue;
        }
        Slot slot = id_slot(actor.id);
        uint32_t index = int_map_get(&ground->obstacle_indices, slot);
        if (index == INT_MAP_ABSENT) {
            index = ground->obstacles.count;
            ARRAY_RESIZE(&ground->obstacles, index + 1);
            int_map_set(&ground->obstacle_indices, slot, index);
        }
        ground->obstacles.items[index] =
            (KnownObstacle){slot, actor.motion.position, actor.cull_distance, ground->surveys};
        nav_place(ground->nav, slot, actor.solid, actor.motion.position, actor.heading, NO_SLOT);
    }
}

void known_ground_survey(KnownGround *ground, const BotView *view)
{
    bool is_same_scene = ground->nav && ground->scene_digest == digest_scene(view);
    bool lags = view->tick < ground->since && view->tick + MOST_LAG_TICKS > ground->since;
    if (lags) {
        return; // it may still see the last scene
    }
    if (!is_same_scene || view->tick < ground->since) {
        start_over(ground, view);
    }
    add_walls(ground, view);
    ground->surveys++;
    add_obstacles(ground, view);
    forget_missing_obstacles(ground, view);
    ground->version += nav_has_changes(ground->nav);
    nav_forget_changes(ground->nav);
}

void known_ground_free(KnownGround *ground)
{
    nav_destroy(ground->nav);
    int_map_free(&ground->chunks);
    ARRAY_FREE(&ground->obstacles);
    int_map_free(&ground->obstacle_indices);
    ARRAY_FREE(&ground->listed);
}
