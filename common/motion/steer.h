// What a player wants their herder to do for one tick.

#pragma once

#include <stdint.h>

#include "geometry/vec2.h"

enum {
    STEER_FULL = 127
};

// The wanted velocity, with STEER_FULL for top speed. Whole numbers, so that the server and the
// client's prediction start from the same bits.
typedef struct Steer {
    int8_t x, y;
} Steer;

// From a share of top speed along each axis; anything longer than 1 counts as 1.
static inline Steer steer_from_vector(Vec2 share)
{
    share = vec2_limit(share, 1);
    return (Steer){(int8_t)lrintf(share.x * STEER_FULL), (int8_t)lrintf(share.y * STEER_FULL)};
}

// Never longer than 1, whatever a client sent.
static inline Vec2 steer_to_vector(Steer steer)
{
    return vec2_limit((Vec2){(float)steer.x / STEER_FULL, (float)steer.y / STEER_FULL}, 1);
}
