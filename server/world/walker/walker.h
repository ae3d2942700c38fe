// Takes a body to a goal by the shortest way, round obstacles and other bodies, and taking turns
// with other walkers where there is no room to pass.
//
// Every actor with a route that is neither a vehicle nor a herder is a walker, from its `register`
// step on; for other actors these calls do nothing. A walker moves only while its route is active,
// and keeps its goal meanwhile. None of the calls runs actions or scripts.

#pragma once

#include "world/state/core.h"

typedef enum WalkState {
    WALK_STANDING, // it has no goal
    WALK_GOING,
    WALK_BLOCKED, // there is no way: it goes as near as it can, and carries on when one opens
    WALK_ARRIVED, // and stands, until it is given another goal
} WalkState;

// It has arrived once no wall lies between it and `goal`, and either its centre comes within
// `reach` or it joins the crowd that stands at `place`: the actor that the goal belongs to, or
// NO_ACTOR. Each time that it finds itself blocked, it emits EVENT_BLOCKED, naming the place. To
// follow a place that moves, call this again whenever it has; a call that changes nothing costs
// next to nothing.
void walker_go(World *world, Slot slot, Vec2 goal, float reach, ActorId place);

// Drops its goal and stands, at a place or with NO_ACTOR at none. A walker that arrives stands at
// its goal's place with no call. One that stands gives way when pressed, and leaves a narrow
// passage to let another by; a flock member just flocks.
void walker_stand(World *world, Slot slot, ActorId place);

// Arrivals are found in PHASE_ATTACH, so PHASE_OVERLAP sees them in the tick of the last step.
WalkState walker_state(const World *world, Slot slot);
