// @colyseus/schema in a Node process, which replicates the ticks that it is handed and is idle in
// between. colyseus/peer.js says how it is set up.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include "geometry/vec2.h"

#define COLYSEUS_FOLDER BENCH_SOURCE "/tests/bench/colyseus"

typedef struct ColyseusWork {
    bool reckons; // it has drover's dead reckoning added
    uint32_t actors, viewpoints, turn_ticks;
    float cull_distance_cm;
} ColyseusWork;

// What a turn of ticks came to, over all clients.
typedef struct ReplicationCost {
    double seconds, bytes;
    double visible;  // actors, summed over the ticks
    double error_cm; // the largest that a client saw
} ReplicationCost;

typedef struct ColyseusPeer {
    pid_t process;
    FILE *link; // null if it could not start
    size_t trace_size;
} ColyseusPeer;

bool colyseus_is_installed(void);
ColyseusPeer colyseus_start(const ColyseusWork *work);
// The trace has each tick's actors and then its viewpoints. False if the peer has failed.
bool colyseus_take_turn(ColyseusPeer *peer, const Vec2 *trace, ReplicationCost *cost);
void colyseus_stop(ColyseusPeer *peer);
