#include "crowd/sample.h"

#include "base/memory.h"
#include "base/random.h"

enum {
    SHEEP,
    LAMB,
    GOOSE,
    OX,
    WALKER,
    HERDER,
    HERDER_COUNT = 3,
};

// In the order of Traits: radius, max_speed, foresight, group, count_herders, neighbour_radius,
// rest_distance, responsiveness, alignment, damping, cruise_speed, fear, fear_radius.
static const Traits TRAITS[] = {
    [SHEEP] = {50, 600, 1.5f, 1, false, 750, 200, 2, 2, 0.5f, 200, 400, 1500},
    [LAMB] = {30, 700, 1, 1, true, 400, 120, 3, 1, 0.5f, 0, 600, 900},
    [GOOSE] = {20, 900, 0, 2, false, 1700, 300, 1, 3, 0.2f, 350, 0, 0},
    [OX] = {240, 300, 2.5f, 3, true, 900, 600, 0.5f, 0.5f, 1, 0, 100, 4000},
    [WALKER] = {.radius = 40, .max_speed = 300, .foresight = 1.5f, .group = GROUP_NONE},
    [HERDER] = {.radius = 60, .max_speed = 900, .group = GROUP_HERDERS},
};

static Vec2 random_point(Random *random, float low, float high)
{
    Vec2 point;
    point.x = random_between(random, low, high);
    point.y = random_between(random, low, high);
    return point;
}

// The left half is all sheep, which is the kernel's fast case.
static uint32_t choose_traits(Random *random, uint32_t id, bool is_on_left)
{
    static const uint32_t MIX[] = {SHEEP, SHEEP, SHEEP, LAMB, LAMB, GOOSE, GOOSE, WALKER, OX};
    if (id < HERDER_COUNT) {
        return HERDER;
    }
    return is_on_left ? SHEEP : MIX[random_below(random, COUNT_OF(MIX))];
}

static void follow_herders(Sample *sample)
{
    for (uint32_t i = 0; i < HERDER_COUNT; i++) {
        sample->threats[i] =
            (Threat){sample->motions[i].position, i ? 1 : 2, i ? 1 : 3, i ? i : IN_NO_BAND};
    }
    sample->second_circle = (GridEntry){sample->motions[0], 0, HERDER};
    sample->second_circle.motion.position.x += 70;
}

Sample *sample_create(uint64_t seed, uint32_t body_count, float spacing_cm)
{
    Sample *sample = MEMORY_NEW(Sample);
    sample->motions = memory_zeroed(body_count, sizeof(Motion));
    sample->links = memory_zeroed(body_count, sizeof(GridLink));
    float side_cm = sqrtf((float)body_count) * spacing_cm;
    Random random = random_stream(seed, 0);
    for (uint32_t id = 0; id < body_count; id++) {
        Motion *motion = &sample->motions[id];
        motion->position = random_point(&random, 0, side_cm);
        motion->velocity = id % 11 == 5 ? (Vec2){0, 0} : random_point(&random, -300, 300);
        if (id % 50 == 8 || id % 50 == 9) {
            motion->position = sample->motions[id - 1].position;
        }
        bool is_on_left = motion->position.x < side_cm / 2;
        sample->links[id] = (GridLink){id, choose_traits(&random, id, is_on_left)};
    }
    follow_herders(sample);
    sample->input = (CrowdInput){
        .height_cm = side_cm,
        .motions = sample->motions,
        .links = sample->links,
        .link_count = body_count,
        .entries = &sample->second_circle,
        .entry_count = 1,
        .traits = TRAITS,
        .threats = sample->threats,
        .threat_count = HERDER_COUNT,
    };
    return sample;
}

void sample_destroy(Sample *sample)
{
    free(sample->motions);
    free(sample->links);
    free(sample);
}

uint64_t sample_hash(uint32_t body_count, uint32_t ticks, Kernel *kernel, Workers *workers)
{
    Sample *sample = sample_create(1, body_count, 300);
    Crowd crowd = {0};
    uint64_t hash = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        crowd_steer(&crowd, &sample->input, kernel, workers);
        for (uint32_t i = 0; i < crowd.grid.count; i++) {
            sample->motions[crowd.grid.id[i]] = crowd_advance(
                (Vec2){crowd.grid.x[i], crowd.grid.y[i]}, (Vec2){crowd.vx[i], crowd.vy[i]},
                TRAITS[crowd.grid.traits[i]].max_speed);
        }
        follow_herders(sample);
        hash = hash_bytes(hash, sample->motions, body_count * sizeof(Motion));
        hash = hash_bytes(hash, crowd.heading, crowd.grid.count * sizeof(float));
        hash = hash_bytes(hash, crowd.gap_cm, crowd.grid.count * sizeof(float));
    }
    crowd_free(&crowd);
    sample_destroy(sample);
    return hash;
}
