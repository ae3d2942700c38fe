#include "world/game/rounds.h"

#include "base/text.h"
#include "world/actions.h"
#include "world/actor.h"
#include "world/details.h"
#include "world/events.h"
#include "world/lifecycle/level.h"

enum {
    RESULT_TICKS = 10 * TICKS_PER_SECOND
};

typedef struct Rounds {
    uint32_t loose; // flock members in play
} Rounds;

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

static void end_round(World *world, const char *reason)
{
    if (world->standing.phase == ROUND_PLAYING) {
        enter_phase(world, ROUND_OVER, RESULT_TICKS);
        event_emit(world, EVENT_ROUND_END, NO_SLOT, NO_SLOT, reason);
    }
}

void rounds_welcome(World *world, const Player *player)
{
    uint32_t count;
    const Player *players = players_list(world, &count);
    bool only_bots_played = count > 1 && !player->is_bot;
    for (uint32_t i = 0; i < count && only_bots_played; i++) {
        only_bots_played = players[i].is_bot || players[i].id == player->id;
    }

    // Sheep that wandered in or were lost while nobody was there should not decide the first round.
    const Rounds *rounds = world->states[SYSTEM_ROUNDS];
    if (world->standing.phase == ROUND_WAITING && world->standing.flock <= rounds->loose) {
        start_round(world);
    } else if (world->standing.phase == ROUND_WAITING ||
               (world->standing.phase != ROUND_NONE && only_bots_played)) {
        level_restart_soon(world);
    }
}

static void add_score(World *world, uint32_t team, int32_t points)
{
    int64_t score = (int64_t)world->standing.teams[team].score + points;
    world->standing.teams[team].score = (int32_t)(score > INT32_MAX   ? INT32_MAX
                                                  : score < INT32_MIN ? INT32_MIN
                                                                      : score);
}

void rounds_count_penned(World *world, uint32_t team)
{
    world->standing.penned++;
    world->totals.penned++;
    if (team != NO_TEAM) {
        add_score(world, team, 1);
    }
}

// A round's flock is every member that it has ever had. If the lost ones left it, the goal would
// fall with them; and if new ones took their places, it would not rise as it should.
static void member_began(World *world, Slot slot)
{
    (void)slot;
    Rounds *rounds = world->states[SYSTEM_ROUNDS];
    rounds->loose++;
    world->standing.flock += world->standing.flock < UINT32_MAX;
}

static void member_left(World *world, Slot slot)
{
    Rounds *rounds = world->states[SYSTEM_ROUNDS];
    rounds->loose -= actor_at(world, slot)->stage == STAGE_PLAYING;
}

// After the despawns, so that a penned member is not also counted as loose.
static void rounds_update(World *world)
{
    const Rounds *rounds = world->states[SYSTEM_ROUNDS];
    Standing *standing = &world->standing;
    // With no game, no round ever ends to clear the count of the lost, so they are left out. A
    // checkpoint of 0.1.0 from before the first tick has counted nobody yet.
    uint32_t present = rounds->loose + standing->penned;
    if (standing->phase == ROUND_NONE || standing->flock < present) {
        standing->flock = present;
    }
    if (standing->phase != ROUND_NONE) {
        // The share is a float, so 0.9 of 200 is a hair away from 180.
        standing->goal =
            (uint32_t)ceil((double)world->scene->game.goal * standing->flock * (1 - 1e-7));
    }
    bool time_is_up = standing->ends != 0 && world->tick >= standing->ends;
    if (standing->phase == ROUND_OVER && time_is_up) {
        level_restart_soon(world);
    } else if (standing->goal > 0 && standing->penned >= standing->goal) {
        end_round(world, "goal");
    } else if (time_is_up) {
        end_round(world, "time");
    }
}

static void rounds_scene_loading(World *world)
{
    const GameDef *game = &world->scene->game;
    uint32_t round = world->standing.round;
    memset(&world->standing, 0, sizeof world->standing); // it has padding, and is hashed
    world->standing.round = round;
    world->standing.team_count = game->teams.count ? game->teams.count : 1;
    for (uint32_t i = 0; i < game->teams.count; i++) {
        TeamStanding *team = &world->standing.teams[i];
        text_copy(team->name, sizeof team->name, game->teams.items[i]);
    }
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
        add_score(world, team, action->score.points);
    }
    return true;
}

static bool verb_end_round(World *world, const Action *action, Slot slot,
                           const ActionContext *context, Error *error)
{
    (void)action, (void)slot, (void)context, (void)error;
    end_round(world, "action");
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

static const StateField FIELDS[] = {
    {STATE_VALUE(1, Rounds, loose)},
    {0},
};

const System ROUNDS_SYSTEM = {
    .id = SYSTEM_ROUNDS,
    .size = sizeof(Rounds),
    .fields = FIELDS,
    .restored = rounds_restored,
    .scene_loading = rounds_scene_loading,
    .scene_loaded = rounds_scene_loaded,
    .serves = COMPONENT_BIT(COMPONENT_FLOCK),
    .begin_play = member_began,
    .remove = member_left,
    .phases[PHASE_DESPAWN] = rounds_update,
    .verbs = {[VERB_SAY] = verb_say, [VERB_SCORE] = verb_score, [VERB_END_ROUND] = verb_end_round},
};
