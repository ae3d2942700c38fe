// What some bots of one room have seen of its walls and obstacles, as a navigation mesh. They pool
// it, because a mesh costs far more than all else that a bot has. Ground that none has seen counts
// as free.

#pragma once

#include "base/int_map.h"
#include "bot_script/bot_port.h"
#include "nav/nav.h"

typedef struct KnownObstacle {
    Slot slot;
    Vec2 position;
    float cull_distance;
    uint32_t survey; // the last that saw it
} KnownObstacle;

// Zeroed, nothing is known. Only one thread may use it at a time.
typedef struct KnownGround {
    Nav *nav;
    uint32_t version; // rises with each change

    uint64_t scene_digest;
    Tick since; // the scene had begun by then
    IntMap chunks;
    uint32_t wall_solids, surveys;
    ARRAY(KnownObstacle) obstacles;
    IntMap obstacle_indices; // by slot
    ListedActors listed;
} KnownGround;

// For a bot whose scene has been replaced since its turn at `last_tick`. The first to tell of it
// has the old one forgotten.
void known_ground_note_new_scene(KnownGround *ground, const BotView *view, Tick last_tick);
// Takes in what the bot sees now. The ground then has a Nav.
void known_ground_survey(KnownGround *ground, const BotView *view);
void known_ground_free(KnownGround *ground);
