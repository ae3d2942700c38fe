// The goal of a round: to pen a share of the flock.

#include "world/actor/actor.h"
#include "world/game/rounds.h"
#include "world/lifecycle/level.h"

typedef struct Goal {
    uint32_t loose; // flock members in play
} Goal;

// A round's flock is every member that it has ever had. If the lost ones left it, the goal would
// fall with them; and if new ones took their places, it would not rise as it should.
static void member_began(World *world, Slot slot)
{
    (void)slot;
    Goal *goal = world->states[SYSTEM_GOAL];
    goal->loose++;
    world->standing.flock += world->standing.flock < UINT32_MAX;
}

static void member_left(World *world, Slot slot)
{
    Goal *goal = world->states[SYSTEM_GOAL];
    goal->loose -= actor_at(world, slot)->stage == STAGE_PLAYING;
}

// Sheep that wandered in or were lost while nobody was there should not decide the first round.
static void restart_if_any_left(World *world, const Player *player)
{
    (void)player;
    const Goal *goal = world->states[SYSTEM_GOAL];
    if (world->standing.phase == ROUND_WAITING && world->standing.flock > goal->loose) {
        level_restart_soon(world);
    }
}

// After the despawns, so that a penned member is not also counted as loose.
static void check_goal(World *world)
{
    const Goal *goal = world->states[SYSTEM_GOAL];
    Standing *standing = &world->standing;
    // With no game, no round ever ends to clear the count of the lost, so they are left out. A
    // checkpoint of 0.1.0 from before the first tick has counted nobody yet.
    uint32_t present = goal->loose + standing->penned;
    if (standing->phase == ROUND_NONE || standing->flock < present) {
        standing->flock = present;
    }
    if (standing->phase != ROUND_NONE && !round_has_set_goal(world)) {
        // The share is a float, so 0.9 of 200 is a hair away from 180.
        standing->goal =
            (uint32_t)ceil((double)world->scene->game.goal * standing->flock * (1 - 1e-7));
    }
    if (standing->goal > 0 && standing->penned >= standing->goal) {
        round_end(world, "goal");
    }
}

static const StateField FIELDS[] = {{STATE_VALUE(1, Goal, loose)}, {0}};

const System GOAL_SYSTEM = {
    .id = SYSTEM_GOAL,
    .size = sizeof(Goal),
    .fields = FIELDS,
    .serves = COMPONENT_BIT(COMPONENT_FLOCK),
    .begin_play = member_began,
    .remove = member_left,
    .joined = restart_if_any_left,
    .phases[PHASE_DESPAWN] = check_goal,
};
