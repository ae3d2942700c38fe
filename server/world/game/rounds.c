#include "world/game/rounds.h"

#include "base/text.h"
#include "world/actor/actions.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/lifecycle/level.h"

enum {
    RESULT_TICKS = 10 * TICKS_PER_SECOND
};

// What scripts have set for this round.
typedef struct Rounds {
    Tick ticks; // of a round that has yet to start, or NO_CLOCK; 0 for the scene's
    bool has_set_goal;
} Rounds;

static Rounds *rounds_of(const World *world)
{
    return world->states[SYSTEM_ROUNDS];
}

static void enter_phase(World *world, RoundPhase phase, Tick ticks)
{
    world->standing.phase = phase;
    world->standing.started = world->tick;
    world->standing.ends = ticks ? world->tick + ticks : 0;
}

static void start_round(World *world)
{
    world->standing.round++;
    Tick ticks = rounds_of(world)->ticks;
    ticks = ticks ? ticks : ticks_from_seconds(world->scene->game.round_seconds);
    enter_phase(world, ROUND_PLAYING, ticks == NO_CLOCK ? 0 : ticks);
    event_emit(world, EVENT_ROUND_START, NO_SLOT, NO_SLOT, NULL);
}

void round_end(World *world, const char *reason)
{
    if (world->standing.phase == ROUND_PLAYING) {
        enter_phase(world, ROUND_OVER, RESULT_TICKS);
        event_emit(world, EVENT_ROUND_END, NO_SLOT, NO_SLOT, reason);
    }
}

void round_set_clock(World *world, Tick ticks)
{
    assert(ticks > 0);
    Standing *standing = &world->standing;
    if (standing->phase == ROUND_WAITING) {
        rounds_of(world)->ticks = ticks;
    } else if (standing->phase != ROUND_NONE && ticks != NO_CLOCK) {
        standing->ends = world->tick + ticks;
    } else if (standing->phase == ROUND_PLAYING) {
        standing->ends = 0;
    }
}

void round_set_goal(World *world, uint32_t count)
{
    rounds_of(world)->has_set_goal = true;
    world->standing.goal = count;
}

bool round_has_set_goal(const World *world)
{
    return rounds_of(world)->has_set_goal;
}

static void welcome(World *world, const Player *player)
{
    uint32_t count;
    const Player *players = players_list(world, &count);
    bool only_bots_played = count > 1 && !player->is_bot;
    for (uint32_t i = 0; i < count && only_bots_played; i++) {
        only_bots_played = players[i].is_bot || players[i].id == player->id;
    }
    if (world->standing.phase == ROUND_WAITING) {
        if (!level_restart_is_due(world)) {
            start_round(world);
        }
    } else if (world->standing.phase != ROUND_NONE && only_bots_played) {
        world->standing.round = 0; // the bots' rounds do not count
        level_restart_soon(world);
    }
}

void team_add_score(World *world, uint32_t team, int32_t points)
{
    int64_t score = (int64_t)world->standing.teams[team].score + points;
    world->standing.teams[team].score = (int32_t)(score > INT32_MAX   ? INT32_MAX
                                                  : score < INT32_MIN ? INT32_MIN
                                                                      : score);
}

static void watch_clock(World *world)
{
    if (world->standing.ends == 0 || world->tick < world->standing.ends) {
        return;
    }
    if (world->standing.phase == ROUND_OVER) {
        level_restart_soon(world);
    }
    round_end(world, "time");
}

static void rounds_scene_loading(World *world)
{
    const GameDef *game = &world->scene->game;
    Standing before = world->standing;
    memset(&world->standing, 0, sizeof world->standing); // it has padding, and is hashed
    world->standing.round = before.round;
    *rounds_of(world) = (Rounds){0};
    world->standing.team_count = game->teams.count ? game->teams.count : 1;
    for (uint32_t i = 0; i < game->teams.count; i++) {
        TeamStanding *team = &world->standing.teams[i];
        text_copy(team->name, sizeof team->name, game->teams.items[i]);
    }
    players_deal_teams(world, &before);
    enter_phase(world, game->present ? ROUND_WAITING : ROUND_NONE, 0);
}

static void rounds_scene_loaded(World *world)
{
    uint32_t count;
    players_list(world, &count);
    if (world->standing.phase == ROUND_WAITING && count > 0) {
        start_round(world);
    }
}

static bool verb_say(World *world, const Action *action, Slot slot, const ActionContext *context,
                     Error *error)
{
    (void)slot, (void)context, (void)error;
    Value text = value_text(action->text);
    Call call = {.name = "say", .arguments = &text, .argument_count = 1, .reliable = true};
    event_call_clients(world, &call, false);
    return true;
}

// Null unless a player owns that actor.
static const Player *player_behind(const World *world, ActorId actor)
{
    Slot slot = actor_resolve(world, actor);
    return slot == NO_SLOT ? NULL : player_find(world, actor_owner(world, slot));
}

// With no team named, it is the only one, or that of the player who set the action off.
static bool verb_score(World *world, const Action *action, Slot slot, const ActionContext *context,
                       Error *error)
{
    (void)slot;
    uint32_t team = 0;
    if (action->score.team && !team_find(world, action->score.team, &team)) {
        return error_set(error, "there is no team \"%s\"", action->score.team);
    }
    if (!action->score.team && world->standing.team_count > 1) {
        const Player *player = player_behind(world, context->subject);
        if (!player) {
            return error_set(error, "this score needs a team, since no player set it off");
        }
        team = player->team;
    }
    if (world->standing.phase != ROUND_OVER) {
        team_add_score(world, team, action->score.points);
    }
    return true;
}

// In a round that is over already, it changes what the result says. Among teams, a plain win is
// that of the player who set it off, if one did.
static bool verb_end_round(World *world, const Action *action, Slot slot,
                           const ActionContext *context, Error *error)
{
    (void)slot;
    const Winner *won = &action->end_round.won;
    const Player *player = player_behind(world, won->herder ? won->herder : context->subject);
    if (won->herder && !player) {
        return error_set(error, "the actor that has won must be a player's herder");
    }
    uint32_t team =
        won->is_won && player && world->standing.team_count > 1 ? player->team : NO_TEAM;
    if (won->team && !team_find(world, won->team, &team)) {
        return error_set(error, "there is no team \"%s\"", won->team);
    }
    round_end(world, "action");
    if (world->standing.phase != ROUND_OVER) {
        return true;
    }
    RoundResult *result = &world->standing.result;
    if (action->end_round.text) {
        memset(result->text, 0, sizeof result->text); // all of it is hashed
        text_copy(result->text, sizeof result->text, action->end_round.text);
    }
    if (won->herder) {
        result->outcome = OUTCOME_PLAYER_WON;
        result->winner = player->id;
    } else if (won->is_given) {
        result->outcome = team != NO_TEAM ? OUTCOME_TEAM_WON
                          : won->is_won   ? OUTCOME_WON
                                          : OUTCOME_LOST;
        result->winner = team != NO_TEAM ? team : 0;
    }
    return true;
}

static bool rounds_restored(World *world, Error *error)
{
    NameList names = world->scene->game.teams;
    bool is_sound = world->standing.team_count == (names.count ? names.count : 1);
    const RoundResult *result = &world->standing.result;
    is_sound &= result_is_sound(result->outcome, result->winner, world->standing.team_count);
    for (uint32_t i = 0; i < LIMIT_TEAMS; i++) {
        const TeamStanding *team = &world->standing.teams[i];
        is_sound &=
            strncmp(team->name, i < names.count ? names.items[i] : "", sizeof team->name) == 0;
    }
    return is_sound || state_refuse(error, "teams");
}

static const StateField FIELDS[] = {
    {STATE_VALUE(1, Rounds, ticks)},
    {STATE_VALUE(2, Rounds, has_set_goal), .rules = FLAG_RULES},
    {0},
};

const System ROUNDS_SYSTEM = {
    .id = SYSTEM_ROUNDS,
    .size = sizeof(Rounds),
    .fields = FIELDS,
    .restored = rounds_restored,
    .scene_loading = rounds_scene_loading,
    .scene_loaded = rounds_scene_loaded,
    .joined = welcome,
    .phases[PHASE_DESPAWN] = watch_clock,
    .verbs = {[VERB_SAY] = verb_say, [VERB_SCORE] = verb_score, [VERB_END_ROUND] = verb_end_round},
};
