// The herder component: a body that its player steers. One that is stopped brakes to a stand.

#include "motion/herder.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"

typedef struct Herders {
    Edges scratch;
} Herders;

static void move_herders(World *world)
{
    Herders *herders = world->states[COMPONENT_HERDER];
    uint32_t count;
    const Player *players = players_list(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = actor_resolve(world, players[i].herder);
        if (slot == NO_SLOT || actor_is_carried(world, slot)) {
            continue;
        }
        const Actor *actor = actor_at(world, slot);
        Motion *motion = &world->motions.items[slot];
        Box reach = box_grow((Box){motion->position, motion->position},
                             herder_reach(*motion, actor->radius));
        Barriers barriers = ground_barriers(world_ground(world), reach, slot, &herders->scratch);
        Steer steer =
            actor_is_active(world, slot, COMPONENT_HERDER) ? players[i].steer : (Steer){0};
        *motion = herder_step(*motion, steer, actor->radius, actor->max_speed, &barriers);
    }
}

static void herders_close(World *world)
{
    Herders *herders = world->states[COMPONENT_HERDER];
    ARRAY_FREE(&herders->scratch);
}

const System HERDER_SYSTEM = {
    .id = COMPONENT_HERDER,
    .size = sizeof(Herders),
    .close = herders_close,
    .phases[PHASE_MOVE] = move_herders,
};
