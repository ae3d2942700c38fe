#include "world/flock/tempers.h"

#include "common/hash.h"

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
    return traits;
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

bool tempers_rebuild(Tempers *tempers)
{
    for (uint32_t i = 0; i < tempers->shared.count; i++) {
        if (tempers->shared.items[i].users > 0) {
            list_temper(tempers, i);
        }
    }
    for (uint32_t i = 0; i < tempers->unused.count; i++) {
        if (tempers->unused.items[i] >= tempers->shared.count) {
            return false;
        }
    }
    return true;
}

void tempers_close(Tempers *tempers)
{
    ARRAY_FREE(&tempers->traits);
    int_map_free(&tempers->by_hash);
}
