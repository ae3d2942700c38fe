// What bodies do about each other in one tick: flocking, contact, foresight, fear and following.
//
// Flocking is Reynolds's three rules ("Flocks, Herds, and Schools", 1987), and foresight is a kind
// of his unaligned collision avoidance ("Steering Behaviors for Autonomous Characters", 1999).
//
// A crowd knows nothing of the world, and keeps nothing from one tick to the next but its memory;
// what members coast on is the caller's. It is given circles, and answers with the velocity that
// each would take.

#pragma once

#include "crowd/band.h"
#include "crowd/simd.h"

#define IN_NO_BAND UINT32_MAX

// Something that flock members run from. A herder's has 1 for both factors.
typedef struct Threat {
    Vec2 position;
    float reach;    // times each member's fear_radius
    float strength; // times each member's fear
    uint32_t id;    // a member that heeds a band with this id goes by the band alone; or IN_NO_BAND
} Threat;

// The largest of each among some bodies.
typedef struct Extremes {
    float radius, max_speed, foresight;
} Extremes;

typedef struct Crowd Crowd;

// Steers the bodies of one row of the grid.
typedef void Kernel(const Crowd *crowd, uint32_t row);

// Each build exists only where the compiler targets its processor family.
Kernel kernel_scalar, kernel_sse2, kernel_avx2, kernel_avx512, kernel_neon;

// Null unless it is available.
Kernel *kernel_for(Simd simd);

typedef struct CrowdInput {
    float height_cm; // of the world

    // The circles: links into `motions`, and entries that carry their own. Circles with one id are
    // parts of one body, and do not meet.
    const Motion *motions;
    const GridLink *links;
    uint32_t link_count;
    const GridEntry *entries;
    uint32_t entry_count;

    const Traits *traits;
    const Threat *threats;
    uint32_t threat_count;

    const Heeded *heeded; // for each of the traits; null if none heeds a band
    const Band *bands;    // sorted

    // By id: the acceleration that a member coasts on, or zero. The crowd reads and writes it. With
    // null, every body looks at its neighbours in every tick.
    Vec2 *held;
    const bool *may_coast; // for each of the traits, which then only links may have
    Tick tick;
} CrowdInput;

// A zeroed crowd is empty.
struct Crowd {
    Grid grid;

    // The answer, in the grid's order: a velocity that no top speed has limited yet, its heading
    // unless it is zero, and the gap to the nearest other body, up to CLEAR_GAP_CM. It lasts until
    // the next sort.
    float *vx, *vy, *heading, *gap_cm;

    // What the kernel reads.
    Kernel *kernel;
    const Grid *seen; // where bodies find each other: `grid`, unless it is thinned
    Thinning thinning;
    const Traits *traits;
    ARRAY(Extremes) row_extremes;
    float largest_radius;
    const Threat *threats;
    ARRAY(GridEntry) threat_entries;
    Grid threat_grid; // whose ids index `threats`
    float longest_threat;
    const Heeded *heeded;
    const Band *bands;
    Vec2 *held;
    const bool *may_coast;
    Tick tick;
};

// Sorts the circles into the grid, and works out the answer.
void crowd_steer(Crowd *crowd, const CrowdInput *input, Kernel *kernel, Workers *workers);
void crowd_free(Crowd *crowd);

// The workers, or null if there is too little to do to be worth waking them.
Workers *crowd_workers(const Crowd *crowd, Workers *workers);

// Whether no body of this row coasts in this tick. Rows take their turns in bands, so that a member
// seldom walks from one turn into another.
static inline bool crowd_all_look(const Crowd *crowd, uint32_t row)
{
    const uint32_t rows_in_a_band = 4;
    return !crowd->held || (crowd->tick + row / rows_in_a_band) % COASTING_TICKS == 0;
}

// The largest radius among the bodies that those of this row could meet.
float crowd_largest_radius_about(const Crowd *crowd, uint32_t row);

// Bodies on one spot part as if each stood here. No two ids have one place, and no two places are
// as far as SAME_SPOT_CM apart.
static inline Vec2 crowd_parting_spot(uint32_t id)
{
    // Each step can be undone, so different ids give different bits.
    uint32_t bits = id * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
    bits ^= bits >> 16;
    return vec2_scale((Vec2){(float)(int32_t)(bits & 0xFFFF), (float)(int32_t)(bits >> 16)},
                      0x1p-27f);
}

// One tick's motion over open ground. A velocity too small to change the position becomes zero, so
// that a body which has settled is exactly still.
static inline Motion crowd_advance(Vec2 position, Vec2 velocity, float max_speed)
{
    if (vec2_dot(velocity, velocity) > max_speed * max_speed) {
        velocity = vec2_limit(velocity, max_speed);
    }
    Vec2 next = vec2_add_scaled(position, velocity, TICK_SECONDS);
    return (Motion){next, vec2_equal(next, position) ? (Vec2){0, 0} : velocity};
}
