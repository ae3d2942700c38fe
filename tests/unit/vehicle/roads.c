#include "unit/vehicle/roads.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "geometry/trig.h"

Roads roads_begin(Arena *arena, float side_cm, const char *keys)
{
    Roads roads = {.arena = arena, .text = arena_copy_text(arena, "")};
    roads_write(&roads, "world: {size: [%.0f, %.0f]}\nkinds: {car: {vehicle: {%s}}}\nactors:\n",
                side_cm, side_cm, keys);
    return roads;
}

void roads_write(Roads *roads, const char *format, ...)
{
    enum {
        LONGEST = 1024
    };
    if (roads->size + LONGEST > roads->capacity) {
        roads->capacity = 2 * roads->capacity + LONGEST;
        roads->text =
            memcpy(ARENA_NEW(roads->arena, char, roads->capacity), roads->text, roads->size);
    }
    va_list arguments;
    va_start(arguments, format);
    // This file is built twice, and the analyser loses track of va_start the second time.
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized)
    vsnprintf(&roads->text[roads->size], LONGEST, format, arguments);
    va_end(arguments);
    roads->size += strlen(&roads->text[roads->size]);
}

void roads_add_car(Roads *roads, Vec2 at, const Vec2 *points, uint32_t count, bool looped)
{
    uint32_t car = roads->car_count++;
    for (uint32_t i = 0; i < count; i++) {
        roads_write(roads, "- {name: p%u_%u, at: [%.1f, %.1f], control_point: {}}\n", car, i,
                    points[i].x, points[i].y);
    }
    roads_write(roads,
                "- {name: car%u, kind: car, at: [%.1f, %.1f], heading: %.3f,\n"
                "   route: {order: {type: sequential, looped: %s}, points: [",
                car, at.x, at.y, trig_heading(vec2_subtract(points[0], at)),
                looped ? "true" : "false");
    for (uint32_t i = 0; i < count; i++) {
        roads_write(roads, "%sp%u_%u", i > 0 ? ", " : "", car, i);
    }
    roads_write(roads, "]}}\n");
}

// The corners in the order that they are driven.
static void pick_loop(Town town, Random *random, Vec2 corners[4])
{
    float low[2], high[2];
    bool is_clockwise = random_below(random, 2);
    float inset_cm = is_clockwise ? ROADS_LANE_CM : -ROADS_LANE_CM;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t blocks = 1 + random_below(random, town.streets > 3 ? 3 : town.streets - 1);
        uint32_t first = random_below(random, town.streets - blocks);
        low[axis] = 3000 + (float)first * town.block_cm + inset_cm;
        high[axis] = 3000 + (float)(first + blocks) * town.block_cm - inset_cm;
    }
    const Vec2 clockwise[4] = {
        {low[0], low[1]}, {high[0], low[1]}, {high[0], high[1]}, {low[0], high[1]}};
    uint32_t start = random_below(random, 4);
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = clockwise[(start + (is_clockwise ? i : 4 - i)) % 4];
    }
}

const char *roads_town(Arena *arena, Town town, const char *keys)
{
    Roads roads = roads_begin(arena, 6000 + (float)(town.streets - 1) * town.block_cm, keys);
    Random random = random_stream(town.seed, 0);
    Vec2 *starts = ARENA_NEW(arena, Vec2, town.cars);
    for (uint32_t tries = 0; roads.car_count < town.cars; tries++) {
        assert(tries < 1000 * town.cars && "the town is too small for so many cars");
        Vec2 corners[4];
        pick_loop(town, &random, corners);
        Vec2 back = vec2_direction_or(vec2_subtract(corners[3], corners[0]), (Vec2){0, 0});
        Vec2 at =
            vec2_add_scaled(corners[0], back, random_between(&random, 1100, town.block_cm - 1100));
        bool is_free = true;
        for (uint32_t i = 0; i < roads.car_count; i++) {
            Vec2 apart = vec2_unrotate(vec2_subtract(starts[i], at), back);
            is_free &= fabsf(apart.x) > 700 || fabsf(apart.y) > 300;
        }
        if (is_free) {
            starts[roads.car_count] = at;
            roads_add_car(&roads, at, corners, 4, true);
        }
    }
    return roads.text;
}

const char *roads_eight(Arena *arena, uint32_t cars, uint64_t seed, const char *keys)
{
    enum {
        CORNERS = 6
    };
    static const Vec2 EIGHT[CORNERS] = {{9000, 3000},  {9000, 15000}, {15000, 15000},
                                        {15000, 9000}, {3000, 9000},  {3000, 3000}};
    const float length_cm = 48000;
    Roads roads = roads_begin(arena, 18000, keys);
    Random random = random_stream(seed, 0);
    for (uint32_t car = 0; car < cars; car++) {
        // With 12 or 24 cars, none starts on the crossing or on a corner.
        float along_cm = (float)car * length_cm / (float)cars + random_between(&random, 700, 1300);
        uint32_t side = 0;
        for (; along_cm > vec2_distance(EIGHT[side], EIGHT[(side + 1) % CORNERS]); side++) {
            along_cm -= vec2_distance(EIGHT[side], EIGHT[(side + 1) % CORNERS]);
        }
        Vec2 points[CORNERS];
        for (uint32_t i = 0; i < CORNERS; i++) {
            points[i] = EIGHT[(side + 1 + i) % CORNERS];
        }
        Vec2 at =
            vec2_lerp(EIGHT[side], points[0], along_cm / vec2_distance(EIGHT[side], points[0]));
        roads_add_car(&roads, at, points, CORNERS, true);
    }
    return roads.text;
}
