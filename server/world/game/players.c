// Players, their teams, and the player_start component, which is where their herders appear.

#include "world/game/players.h"

#include <stdio.h>

#include "base/int_map.h"
#include "base/text.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/actor/timers.h"
#include "world/ground/spread.h"
#include "world/lifecycle/lifecycle.h"

enum {
    RESPAWN_TICKS = 2 * TICKS_PER_SECOND
};

typedef struct Players {
    ARRAY(Player) list;
    uint32_t unnamed_count;
    SlotList owned;
    IntMap leaving; // the slots of herders that are ending play, once scripts have been told
} Players;

typedef struct PlayerStarts {
    SlotSet rows;
    uint64_t picks;
} PlayerStarts;

// Where the player is in the list, or would go.
static uint32_t place_of(const Players *players, PlayerId id)
{
    uint32_t low = 0;
    for (uint32_t high = players->list.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (players->list.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Player *player_find(const World *world, PlayerId id)
{
    const Players *players = world->states[SYSTEM_PLAYERS];
    uint32_t at = place_of(players, id);
    return at < players->list.count && players->list.items[at].id == id ? &players->list.items[at]
                                                                        : NULL;
}

Player *players_list(const World *world, uint32_t *count)
{
    const Players *players = world->states[SYSTEM_PLAYERS];
    *count = players->list.count;
    return players->list.items;
}

bool team_find(const World *world, const char *name, uint32_t *team)
{
    for (uint32_t i = 0; name && *name && i < world->standing.team_count; i++) {
        if (strcmp(world->standing.teams[i].name, name) == 0) {
            *team = i;
            return true;
        }
    }
    return false;
}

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

// Sets the spawn's place and heading: at a start of the player's team, or else one for anybody, or
// else anywhere that is free. False if nowhere is.
static bool pick_start(World *world, const Player *player, Spawn *spawn)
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

static void give_herder(World *world, Player *player)
{
    Spawn spawn = spawn_from_def(world, world->scene->herder);
    spawn.owner = player->id;
    Error error = {"there is no free spot for a herder"};
    Slot slot =
        pick_start(world, player, &spawn) ? actor_spawn_deferred(world, &spawn, &error) : NO_SLOT;
    if (slot == NO_SLOT) {
        event_refuse(world, NO_SLOT, (Place){0}, error.message);
        timer_set(world, RESPAWN_TICKS, SYSTEM_PLAYERS, NO_ACTOR, player->id);
        return;
    }
    player->herder = actor_id(world, slot);
    property_show(world, slot, "herder.name", value_text(player->name));
    property_show(world, slot, "herder.team", value_number(player->team));
    property_show(world, slot, "herder.bot", value_boolean(player->is_bot));
    SYSTEMS_CALL(possessed, world, player)
    actor_finish_spawn(world, slot, &error);
    event_emit(world, EVENT_HERDER_JOIN, slot, NO_SLOT, NULL);
}

static uint32_t smallest_of(const World *world, const uint32_t sizes[LIMIT_TEAMS])
{
    uint32_t smallest = 0;
    for (uint32_t team = 1; team < world->standing.team_count; team++) {
        smallest = sizes[team] < sizes[smallest] ? team : smallest;
    }
    return smallest;
}

static uint32_t smallest_team(const World *world)
{
    const Players *players = world->states[SYSTEM_PLAYERS];
    uint32_t sizes[LIMIT_TEAMS] = {0};
    for (uint32_t i = 0; i < players->list.count; i++) {
        sizes[players->list.items[i].team]++;
    }
    return smallest_of(world, sizes);
}

void players_deal_teams(World *world, const Standing *before)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    uint32_t sizes[LIMIT_TEAMS] = {0};
    for (uint32_t i = 0; i < players->list.count; i++) {
        Player *player = &players->list.items[i];
        if (team_find(world, before->teams[player->team].name, &player->team)) {
            sizes[player->team]++;
        } else {
            player->team = NO_TEAM;
        }
    }
    for (uint32_t i = 0; i < players->list.count; i++) {
        Player *player = &players->list.items[i];
        if (player->team == NO_TEAM) {
            player->team = smallest_of(world, sizes);
            sizes[player->team]++;
        }
    }
}

static void join(World *world, const Input *input)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    if (input->player == NO_PLAYER || player_find(world, input->player)) {
        return;
    }
    Player player = {.id = input->player, .is_bot = input->join.is_bot};
    if (!team_find(world, input->join.team, &player.team)) {
        player.team = smallest_team(world);
    }
    if (input->join.name && *input->join.name) {
        text_copy(player.name, sizeof player.name, input->join.name);
    } else {
        snprintf(player.name, sizeof player.name, "Player %u", ++players->unnamed_count);
    }

    uint32_t at = place_of(players, player.id);
    ARRAY_PUSH(&players->list, player);
    Player *list = players->list.items;
    memmove(list + at + 1, list + at, (players->list.count - 1 - at) * sizeof *list);
    list[at] = player;

    give_herder(world, &list[at]);
    event_emit(world, EVENT_JOIN, actor_resolve(world, list[at].herder), NO_SLOT, player.name);
    SYSTEMS_CALL(joined, world, &list[at])
}

static void take_herder_away(World *world, Slot herder)
{
    event_emit(world, EVENT_HERDER_LEAVE, herder, NO_SLOT, NULL);
    events_deliver(world);
    actor_destroy(world, herder, END_DESTROYED);
}

// One who is waiting for a herder goes on waiting.
static void change_team(World *world, Player *player, const char *name)
{
    uint32_t team;
    if (!team_find(world, name, &team) || team == player->team) {
        return;
    }
    Slot herder = actor_resolve(world, player->herder);
    bool has_herder = herder != NO_SLOT && !actor_at(world, herder)->doom;
    if (has_herder) {
        take_herder_away(world, herder);
    }
    player->team = team;
    if (has_herder) {
        player->herder = NO_ACTOR;
        give_herder(world, player);
    }
}

// Their herder goes with them. Whatever else they own stays, and belongs to nobody.
static void leave(World *world, Player *player)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    Slot herder = actor_resolve(world, player->herder);
    event_emit(world, EVENT_LEAVE, herder, NO_SLOT, player->name);
    if (herder != NO_SLOT) {
        take_herder_away(world, herder);
    }
    players->owned.count = 0;
    actors_owned_by(world, player->id, &players->owned);
    for (uint32_t i = 0; i < players->owned.count; i++) {
        actor_set_owner(world, players->owned.items[i], NO_PLAYER);
    }
    ARRAY_REMOVE(&players->list, player - players->list.items);
}

static void take_input(World *world, const Input *input)
{
    Player *player = player_find(world, input->player);
    if (input->type == INPUT_JOIN) {
        join(world, input);
    } else if (player && input->type == INPUT_LEAVE) {
        leave(world, player);
    } else if (player && input->type == INPUT_STEER) {
        player->steer = input->steer;
    } else if (player && input->type == INPUT_TEAM) {
        change_team(world, player, input->text);
    }
}

// However a herder goes, scripts hear of it once, while they and it are still in play.
static void announce_doomed_herders(World *world)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    for (uint32_t i = 0; i < players->list.count; i++) {
        Slot slot = actor_resolve(world, players->list.items[i].herder);
        if (slot != NO_SLOT && actor_at(world, slot)->doom &&
            int_map_get(&players->leaving, slot) == INT_MAP_ABSENT) {
            int_map_set(&players->leaving, slot, true);
            event_emit(world, EVENT_HERDER_LEAVE, slot, NO_SLOT, NULL);
        }
    }
}

// A herder that a scene destroys comes back, so that its player is not left with nothing.
static void note_herder_gone(World *world, Slot slot)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    int_map_remove(&players->leaving, slot);
    if (actor_at(world, slot)->doom - 1 >= END_UNLOADED) {
        return;
    }
    for (uint32_t i = 0; i < players->list.count; i++) {
        if (players->list.items[i].herder == actor_id(world, slot)) {
            timer_set(world, RESPAWN_TICKS, SYSTEM_PLAYERS, NO_ACTOR, players->list.items[i].id);
        }
    }
}

static void respawn(World *world, const Timer *timer)
{
    Player *player = player_find(world, timer->data);
    if (player && actor_resolve(world, player->herder) == NO_SLOT) {
        give_herder(world, player);
    }
}

static void players_scene_loaded(World *world)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    for (uint32_t i = 0; i < players->list.count; i++) {
        give_herder(world, &players->list.items[i]);
    }
}

static void players_publish(World *world, View *view)
{
    const Players *players = world->states[SYSTEM_PLAYERS];
    ARRAY_RESIZE(&view->players, players->list.count);
    for (uint32_t i = 0; i < players->list.count; i++) {
        const Player *player = &players->list.items[i];
        ActorId herder = view_has_actor(view, player->herder) ? player->herder : NO_ACTOR;
        ViewPlayer *shown = &view->players.items[i];
        *shown = (ViewPlayer){player->id, herder, player->team, .is_bot = player->is_bot};
        memcpy(shown->name, player->name, sizeof shown->name);
    }
}

static void players_close(World *world)
{
    Players *players = world->states[SYSTEM_PLAYERS];
    ARRAY_FREE(&players->owned);
    int_map_free(&players->leaving);
}

static bool players_restored(World *world, Error *error)
{
    const Players *players = world->states[SYSTEM_PLAYERS];
    for (uint32_t i = 0; i < players->list.count; i++) {
        const Player *player = &players->list.items[i];
        Slot herder = actor_resolve(world, player->herder);
        if (player->id <= (i > 0 ? player[-1].id : NO_PLAYER) ||
            player->team >= world->standing.team_count ||
            (herder != NO_SLOT && !actor_has(world, herder, COMPONENT_HERDER))) {
            return state_refuse(error, "players");
        }
    }
    return true;
}

static const StateRule PLAYER_RULES[] = {
    {RULE_ID(Player, herder)},
    {RULE_FLAG(Player, is_bot)},
    {RULE_TEXT(Player, name)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Players, list), .rules = PLAYER_RULES},
    {STATE_VALUE(2, Players, unnamed_count)},
    {0},
};

const System PLAYERS_SYSTEM = {
    .id = SYSTEM_PLAYERS,
    .size = sizeof(Players),
    .fields = FIELDS,
    .restored = players_restored,
    .close = players_close,
    .scene_loaded = players_scene_loaded,
    .serves = COMPONENT_BIT(COMPONENT_HERDER),
    .remove = note_herder_gone,
    .doomed = announce_doomed_herders,
    .input = take_input,
    .timer = respawn,
    .publish = players_publish,
};

static void start_add(World *world, Slot slot, const ActorDef *def)
{
    (void)def;
    PlayerStarts *starts = world->states[COMPONENT_PLAYER_START];
    (void)TABLE_ADD(&starts->rows, slot);
}

static const StateField START_FIELDS[] = {
    {STATE_TABLE(1, PlayerStarts, rows), .for_each = COMPONENT_BIT(COMPONENT_PLAYER_START)},
    {STATE_VALUE(2, PlayerStarts, picks)},
    {0},
};

const System PLAYER_START_SYSTEM = {
    .id = COMPONENT_PLAYER_START,
    .size = sizeof(PlayerStarts),
    .fields = START_FIELDS,
    .serves = COMPONENT_BIT(COMPONENT_PLAYER_START),
    .add = start_add,
};
