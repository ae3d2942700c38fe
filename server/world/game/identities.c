// An identity comes with a player's join, and each herder that they are given takes a copy. One who
// joins with none, such as a bot, is known by their name.

#include "world/game/identities.h"

#include <stdio.h>

#include "base/text.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/game/players.h"

STATE_TYPES_BEGIN
typedef struct PlayerIdentity {
    PlayerId player;
    char text[LIMIT_IDENTITY_BYTES + 1];
} PlayerIdentity;

typedef struct HerderIdentity {
    Slot slot;
    char text[LIMIT_IDENTITY_BYTES + 1];
} HerderIdentity;
STATE_TYPES_END

typedef struct Identities {
    ARRAY(PlayerIdentity) players;
    TABLE(HerderIdentity) herders;
} Identities;

static uint32_t find(const Identities *identities, PlayerId player)
{
    uint32_t at = 0;
    while (at < identities->players.count && identities->players.items[at].player != player) {
        at++;
    }
    return at;
}

// This comes before the players' own hook, so the identity is there for their first herder.
static void take_input(World *world, const Input *input)
{
    Identities *identities = world->states[SYSTEM_IDENTITIES];
    if (input->type == INPUT_JOIN && input->join.identity && input->player != NO_PLAYER &&
        !player_find(world, input->player)) {
        PlayerIdentity identity = {.player = input->player};
        text_copy(identity.text, sizeof identity.text, input->join.identity);
        ARRAY_PUSH(&identities->players, identity);
    } else if (input->type == INPUT_LEAVE) {
        uint32_t at = find(identities, input->player);
        if (at < identities->players.count) {
            ARRAY_SWAP_REMOVE(&identities->players, at);
        }
    }
}

static void mark_herder(World *world, const Player *player)
{
    Identities *identities = world->states[SYSTEM_IDENTITIES];
    uint32_t at = find(identities, player->id);
    if (at < identities->players.count) {
        HerderIdentity *row = TABLE_ADD(&identities->herders, id_slot(player->herder));
        memcpy(row->text, identities->players.items[at].text, sizeof row->text);
    }
}

const char *herder_identity(World *world, Slot slot, char text[LIMIT_IDENTITY_BYTES + 1])
{
    Identities *identities = world->states[SYSTEM_IDENTITIES];
    const HerderIdentity *row = TABLE_FIND(&identities->herders, slot);
    if (row) {
        return memcpy(text, row->text, sizeof row->text);
    }
    Value name, bot;
    if (!property_get(world, slot, "herder.name", &name) || name.type != VALUE_TEXT ||
        !property_get(world, slot, "herder.bot", &bot) || bot.type != VALUE_BOOLEAN) {
        return NULL;
    }
    snprintf(text, LIMIT_IDENTITY_BYTES + 1, "%s:%s", bot.boolean ? "bot" : "name", name.text);
    return text;
}

static const StateRule PLAYER_RULES[] = {{RULE_TEXT(PlayerIdentity, text)}, {0}};
static const StateRule HERDER_RULES[] = {{RULE_TEXT(HerderIdentity, text)}, {0}};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Identities, players), .rules = PLAYER_RULES},
    {STATE_TABLE(2, Identities, herders), .rules = HERDER_RULES,
     .only_for = COMPONENT_BIT(COMPONENT_HERDER)},
    {0},
};

const System IDENTITIES_SYSTEM = {
    .id = SYSTEM_IDENTITIES,
    .size = sizeof(Identities),
    .fields = FIELDS,
    .input = take_input,
    .possessed = mark_herder,
};
