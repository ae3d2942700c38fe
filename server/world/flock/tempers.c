#include "world/flock/tempers.h"

#include "base/hash.h"
#include "crowd/traits.h"

static uint64_t hash_temper(const Temper *temper)
{
    return hash_bytes(0, temper, sizeof *temper);
}

static Traits traits_in_effect(const Temper *temper)
{
    Traits traits = temper->traits;
    if (!temper->flocks) {
        traits = (Traits){.radius = traits.radius,
                          .max_speed = traits.max_speed,
                          .foresight = traits.foresight,
                          .group = temper->is_herder ? GROUP_HERDERS : GROUP_NONE};
    }
    if (temper->hull_radius > 0 && temper->role == ROLE_PART) {
        traits.radius = temper->hull_radius;
    }
    return traits_stabilize(traits);
}

static void list_temper(Tempers *tempers, uint32_t index)
{
    const Temper *temper = &tempers->shared.items[index].temper;
    ARRAY_RESIZE(&tempers->traits, tempers->shared.count);
    tempers->traits.items[index] = traits_in_effect(temper);
    int_map_set(&tempers->by_hash, hash_temper(temper), index);
}

uint32_t tempers_take(Tempers *tempers, const Temper *temper)
{
    // Tempers are told apart as worlds are: by a 64-bit hash.
    uint32_t index = int_map_get(&tempers->by_hash, hash_temper(temper));
    if (index == INT_MAP_ABSENT) {
        if (tempers->unused.count > 0 && !tempers->keeps_unused) {
            index = tempers->unused.items[--tempers->unused.count];
        } else {
            index = tempers->shared.count;
            ARRAY_RESIZE(&tempers->shared, index + 1);
        }
        tempers->shared.items[index].temper = *temper;
        list_temper(tempers, index);
    }
    tempers->shared.items[index].users++;
    return index;
}

void tempers_release(Tempers *tempers, uint32_t index)
{
    SharedTemper *shared = &tempers->shared.items[index];
    if (--shared->users == 0) {
        int_map_remove(&tempers->by_hash, hash_temper(&shared->temper));
        ARRAY_PUSH(&tempers->unused, index);
    }
}

// The ranges are those of a scene's keys.
const StateRule TEMPER_RULES[] = {
    {RULE_FLOATS(SharedTemper, temper.traits.radius, 0, 1e4)},
    {RULE_FLOATS(SharedTemper, temper.traits.max_speed, 0, 1e5)},
    {RULE_FLOATS(SharedTemper, temper.traits.foresight, 0, 60)},
    {RULE_SYMBOL(SharedTemper, temper.traits.group)},
    {RULE_FLAG(SharedTemper, temper.traits.count_herders)},
    {RULE_FLOATS(SharedTemper, temper.traits.neighbour_radius, 1, 1e5)},
    {RULE_FLOATS(SharedTemper, temper.traits.rest_distance, 0, 1e5)},
    {RULE_FLOATS(SharedTemper, temper.traits.responsiveness, 0, 1000)},
    {RULE_FLOATS(SharedTemper, temper.traits.alignment, 0, 1000)},
    {RULE_FLOATS(SharedTemper, temper.traits.damping, 0, 1000)},
    {RULE_FLOATS(SharedTemper, temper.traits.cruise_speed, 0, 1e5)},
    {RULE_FLOATS(SharedTemper, temper.traits.fear, 0, 1e5)},
    {RULE_FLOATS(SharedTemper, temper.traits.fear_radius, 0, 1e5)},
    {RULE_FLOATS(SharedTemper, temper.hull_radius, 0, 1000)},
    {RULE_FLOATS(SharedTemper, temper.hull_half_length, 0, 1000)},
    {RULE_WHOLE(SharedTemper, temper.role, 0, ROLE_PART)},
    {RULE_FLAG(SharedTemper, temper.flocks)},
    {RULE_FLAG(SharedTemper, temper.is_herder)},
    {0},
};

void tempers_rebuild(Tempers *tempers)
{
    for (uint32_t i = 0; i < tempers->shared.count; i++) {
        if (tempers->shared.items[i].users > 0) {
            list_temper(tempers, i);
        }
    }
}

void tempers_close(Tempers *tempers)
{
    ARRAY_FREE(&tempers->traits);
    int_map_free(&tempers->by_hash);
}
