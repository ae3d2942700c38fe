// Scenes of traffic, as YAML in the arena. Every car is of the kind "car", with the given keys for
// its `vehicle`.

#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "geometry/vec2.h"

// From the middle of a two-way street to the middle of either lane. Cars keep right.
#define ROADS_LANE_CM 200

typedef struct Roads {
    Arena *arena;
    char *text;
    size_t size, capacity;
    uint32_t car_count;
} Roads;

Roads roads_begin(Arena *arena, float side_cm, const char *keys);
__attribute__((format(printf, 2, 3))) void roads_write(Roads *roads, const char *format, ...);
// Adds "car0", "car1" and so on. It faces the first of its points.
void roads_add_car(Roads *roads, Vec2 at, const Vec2 *points, uint32_t count, bool looped);

typedef struct Town {
    uint32_t streets; // each way
    float block_cm;
    uint32_t cars;
    uint64_t seed;
} Town;

// Each car goes round its own rectangle of up to three blocks a side, one way or the other.
const char *roads_town(Arena *arena, Town town, const char *keys);
// One lane, with cars at uneven spacings.
const char *roads_eight(Arena *arena, uint32_t cars, uint64_t seed, const char *keys);
