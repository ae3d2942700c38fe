#include "world/game/player_start.h"

#include "world/actor.h"
#include "world/game/rounds.h"
#include "world/spawner/spread.h"

typedef struct PlayerStart {
    Slot slot;
} PlayerStart;

typedef struct PlayerStarts {
    TABLE(PlayerStart) rows;
    uint64_t picks;
} PlayerStarts;

// 2 for the team's own, 1 for one that names no team, 0 for one that is of no use to it.
static int fitness(const World *world, Slot start, uint32_t team)
{
    uint32_t own;
    if (!actor_is_live(world, start) || !actor_is_active(world, start, COMPONENT_PLAYER_START)) {
        return 0;
    }
    return !team_find(world, actor_def(world, start)->player_start.team, &own) ? 1
           : own == team                                                       ? 2
                                                                               : 0;
}

bool player_start_pick(World *world, const Player *player, Spawn *spawn)
{
    PlayerStarts *starts = world->states[COMPONENT_PLAYER_START];
    Random random = world_random(world, ++starts->picks, COMPONENT_PLAYER_START);

    // Each of the fittest replaces the choice with a chance of one in those seen so far.
    Slot chosen = NO_SLOT;
    int best = 1;
    uint32_t equals = 0;
    for (uint32_t i = 0; i < starts->rows.count; i++) {
        int fit = fitness(world, starts->rows.items[i].slot, player->team);
        if (fit > best) {
            best = fit;
            equals = 0;
        }
        if (fit == best && random_below(&random, ++equals) == 0) {
            chosen = starts->rows.items[i].slot;
        }
    }

    Spread spread = {.size = world->scene->size};
    if (chosen != NO_SLOT) {
        spread = actor_def(world, chosen)->player_start.spread;
        spawn->heading = world->headings.items[chosen];
    }
    return spread_pick_free(world, chosen, spread, spawn->def->radius, &random, &spawn->at);
}

static void start_add(World *world, Slot slot, const ActorDef *def)
{
    (void)def;
    PlayerStarts *starts = world->states[COMPONENT_PLAYER_START];
    (void)TABLE_ADD(&starts->rows, slot);
}

static void start_remove(World *world, Slot slot)
{
    PlayerStarts *starts = world->states[COMPONENT_PLAYER_START];
    TABLE_REMOVE(&starts->rows, slot);
}

static const StateField FIELDS[] = {
    {STATE_TABLE(1, PlayerStarts, rows), .for_each = COMPONENT_BIT(COMPONENT_PLAYER_START)},
    {STATE_VALUE(2, PlayerStarts, picks)},
    {0},
};

const System PLAYER_START_SYSTEM = {
    .id = COMPONENT_PLAYER_START,
    .size = sizeof(PlayerStarts),
    .fields = FIELDS,
    .serves = COMPONENT_BIT(COMPONENT_PLAYER_START),
    .add = start_add,
    .remove = start_remove,
};
