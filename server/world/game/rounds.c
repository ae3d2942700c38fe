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

static void enter_phase(World *world, RoundPhase phase, Tick ticks)
{
    world->standing.phase = phase;
    world->standing.started = world->tick;
    world->standing.ends = ticks ? world->tick + ticks : 0;
}

static void start_round(World *world)
{
    world->standing.round++;
    enter_phase(world, ROUND_PLAYING, ticks_from_seconds(world->scene->game.round_seconds));
    event_emit(world, EVENT_ROUND_START, NO_SLOT, NO_SLOT, NULL);
}

void round_end(World *world, const char *reason)
{
    if (world->standing.phase == ROUND_PLAYING) {
        enter_phase(world, ROUND_OVER, RESULT_TICKS);
        event_emit(world, EVENT_ROUND_END, NO_SLOT, NO_SLOT, reason);
    }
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
        Slot subject = actor_resolve(world, context->subject);
        const Player *player =
            subject == NO_SLOT ? NULL : player_find(world, actor_owner(world, subject));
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

static bool verb_end_round(World *world, const Action *action, Slot slot,
                           const ActionContext *context, Error *error)
{
    (void)action, (void)slot, (void)context, (void)error;
    round_end(world, "action");
    return true;
}

static bool rounds_restored(World *world, Error *error)
{
    NameList names = world->scene->game.teams;
    bool is_sound = world->standing.team_count == (names.count ? names.count : 1);
    for (uint32_t i = 0; i < LIMIT_TEAMS; i++) {
        const TeamStanding *team = &world->standing.teams[i];
        is_sound &=
            strncmp(team->name, i < names.count ? names.items[i] : "", sizeof team->name) == 0;
    }
    return is_sound || state_refuse(error, "teams");
}

const System ROUNDS_SYSTEM = {
    .id = SYSTEM_ROUNDS,
    .restored = rounds_restored,
    .scene_loading = rounds_scene_loading,
    .scene_loaded = rounds_scene_loaded,
    .joined = welcome,
    .phases[PHASE_DESPAWN] = watch_clock,
    .verbs = {[VERB_SAY] = verb_say, [VERB_SCORE] = verb_score, [VERB_END_ROUND] = verb_end_round},
};
