// A herder's bark frightens the flock. Its script hears of a bark only if it has happened.

#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/flock/flock.h"
#include "world/game/players.h"
#include "world/script/script.h"

static const float BARK_SECONDS = 0.5f;
// Beside a herder's mere presence.
static const float BARK_REACH = 2, BARK_STRENGTH = 3;

enum {
    BARK_COOL_DOWN_TICKS = 3 * TICKS_PER_SECOND
};

static void show_barks(World *world, const Player *player)
{
    property_show(world, id_slot(player->herder), "herder.barks", value_number(player->barks));
}

static bool take_bark(World *world, const Input *input)
{
    Player *player = player_find(world, input->player);
    if (!player || input->call.actor != player->herder || strcmp(input->call.name, "bark") != 0) {
        return false;
    }
    bool is_allowed = world->scene->controls.can_bark;
    if (!is_allowed || world->tick < player->next_bark) {
        // Not reliable, since it would be untrue by the time that it was sent again.
        Value reason = value_text(is_allowed ? "You are out of breath. Bark again in a moment."
                                             : "There is no barking in this game.");
        event_call_clients(world, &(Call){player->herder, "denied", &reason, 1, false}, true);
        return true;
    }
    player->next_bark = world->tick + BARK_COOL_DOWN_TICKS;
    flock_frighten(world, id_slot(player->herder), BARK_SECONDS, BARK_REACH, BARK_STRENGTH);
    player->barks++;
    show_barks(world, player);
    event_call_clients(world, &(Call){.actor = player->herder, .name = "bark"}, false);
    script_hear_call(world, &input->call);
    script_announce(world, DEED_BARK, input->call.actor, NULL, 0);
    return true;
}

static void clear_barks(World *world)
{
    uint32_t count;
    Player *players = players_list(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        players[i].barks = 0;
    }
}

const System BARKS_SYSTEM = {
    .id = SYSTEM_BARKS,
    .scene_loading = clear_barks,
    .take_call = take_bark,
    .possessed = show_barks,
};
