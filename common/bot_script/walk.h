// A bot's way to a goal: a shortest path over the known ground, and the steering that follows it.

#pragma once

#include "bot_script/known_ground.h"
#include "motion/steer.h"

typedef enum WalkState {
    WALK_UNDER_WAY,
    WALK_ARRIVED,
    WALK_BLOCKED, // it is as near as it can get, and waits for a way to open
} WalkState;

// Zeroed, it has no goal. Its fields are private.
typedef struct Walk {
    bool has_goal, reaches_goal;
    uint32_t next; // the point of the path that it is heading for
    uint32_t turns_since_plan, turns_since_review;
    uint32_t ground_version;
    Vec2 goal, planned_goal;
    Vec2 last_position, reviewed_position;
    ARRAY(Vec2) path;
} Walk;

// It may be called in every turn, and with a goal that moves. Returns the steps of any search.
uint32_t walk_set_goal(Walk *walk, Vec2 goal, const BotView *view, KnownGround *ground);
void walk_stop(Walk *walk);

// These two are for a walk that has a goal. Steer once in each turn.
WalkState walk_state(const Walk *walk, const BotView *view);
Steer walk_steer(Walk *walk, const BotView *view, KnownGround *ground);

void walk_free(Walk *walk);
