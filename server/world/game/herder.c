// The herder component: a body that its player steers. One that is stopped brakes to a stand.

#include "motion/herder.h"
#include "world/actor.h"
#include "world/details.h"
#include "world/events.h"
#include "world/flock/flock.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"
#include "world/script/script.h"

static const float BARK_SECONDS = 0.5f;

enum {
    BARK_COOL_DOWN_TICKS = 3 * TICKS_PER_SECOND
};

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

static void hear_bark(World *world, const Input *input)
{
    Player *player = player_asking_to_bark(world, input);
    if (!player) {
        return;
    }
    if (world->tick < player->next_bark) {
        // Not reliable, since it would be untrue by the time that it was sent again.
        Value reason = value_text("You are out of breath. Bark again in a moment.");
        event_call_clients(world, &(Call){player->herder, "denied", &reason, 1, false}, true);
        return;
    }
    Slot slot = id_slot(player->herder);
    player->next_bark = world->tick + BARK_COOL_DOWN_TICKS;
    flock_frighten(world, slot, BARK_SECONDS);
    property_show(world, slot, "herder.barks", value_number(++player->barks));
    event_call_clients(world, &(Call){.actor = player->herder, .name = "bark"}, false);
    script_hear_call(world, &input->call);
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
    .input = hear_bark,
    .phases[PHASE_MOVE] = move_herders,
};
