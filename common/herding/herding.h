// What a bot herder does. It goes only by what a client can see, so the same strategy plays inside
// the server and over the network. It is repeatable.

#pragma once

#include "base/random.h"
#include "base/units.h"
#include "geometry/edge.h"
#include "model/gate.h"
#include "motion/steer.h"

// A bot plays as well if it is asked only on one tick in this many, and its steer is held between.
enum {
    HERDING_PERIOD_TICKS = 3
};

typedef struct HerdingPen {
    OrientedBox floor;
    Vec2 gate; // from gate_outward()
    float gate_width;
} HerdingPen;

// Any actor with a solid outline: a rock, water, a hurdle, a pen's fence.
typedef struct HerdingObstacle {
    const Outline *outline;
    Vec2 position;
    float heading;
    float radius; // from outline_bounding_radius()
} HerdingObstacle;

typedef ARRAY(HerdingObstacle) HerdingObstacles;

// What the bot sees. Everything is borrowed for the call.
typedef struct HerdingSight {
    Tick tick;
    Vec2 world_size;
    Motion self;
    float max_speed;
    bool is_driving;     // then the motion is its vehicle's
    const Motion *sheep; // flock members
    uint32_t sheep_count;
    const Motion *herders; // all but itself
    uint32_t herder_count;
    const HerdingPen *pen; // the nearest of its own team's, or null
    const WallChunk *walls;
    uint32_t wall_count;
    const HerdingObstacle *obstacles;
    uint32_t obstacle_count;
} HerdingSight;

enum {
    CHART_CACHE_SIZE = 512
};

// Planning that the bots of one thread share. It saves time, and never changes what they do. A
// zeroed one is empty, and its fields are private.
typedef struct ChartCache {
    struct Chart *charts[CHART_CACHE_SIZE];
    Edges edges, outline_edges;
} ChartCache;

void chart_cache_free(ChartCache *cache);

// One bot's memory. It owns nothing, and its fields are private. Checkpoints hold its bytes.
typedef struct Herding {
    Random random;
    bool has_group;
    Vec2 group_centre;
    Tick choose_at;
    Vec2 stroll_goal;
    Tick stroll_until;
    Vec2 last_position;
    Tick last_moved;
} Herding;

// Give each bot a seed of its own.
Herding herding_start(uint64_t seed);

// Whether bytes from a file are fit to be a memory.
bool herding_is_sound(const Herding *herding);

// Drives sheep to the pen. With no pen or no sheep in sight, it wanders.
Steer herding_drive(Herding *herding, const HerdingSight *sight, ChartCache *cache);

// For a bot that has somewhere to go. True, with a steer, while it backs away from where it stuck.
bool herding_gets_unstuck(Herding *herding, const HerdingSight *sight, Steer *steer);

// Strolls from one random spot to the next. It does not look at sheep, herders or the pen.
Steer herding_wander(Herding *herding, const HerdingSight *sight);
