// What a bot does when a level asks for more than herding: it goes to an objective, and may press
// something there.

#pragma once

#include "base/value.h"
#include "herding/herding.h"

typedef struct Objective {
    Vec2 position;
    float reach_cm, range_cm;
    uint32_t crew;
    bool is_for_drivers;
    const char *press; // "bark", "use", a button's name, or null; borrowed from the actor
} Objective;

typedef ARRAY(Objective) Objectives;

// An actor's property of that name, or null.
typedef const Value *PropertyFinder(const void *actor, const char *name);

// Adds the actor's objective, from what it shows, if that is open.
void objectives_add(Objectives *objectives, PropertyFinder *find, const void *actor, Vec2 position);

typedef struct BotMove {
    Steer steer;
    const char *press; // as an objective's
} BotMove;

// Works at the nearest objective that needs this bot, or else drives sheep.
BotMove objectives_play(Herding *herding, const HerdingSight *sight, const Objectives *objectives,
                        ChartCache *cache);

// The call that a press stands for. It borrows the text, and `argument` as room.
Call objectives_call(ActorId herder, const char *press, Value *argument);
