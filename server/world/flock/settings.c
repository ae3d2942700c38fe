#include "world/flock/settings.h"

#include "base/hash.h"
#include "scene/bind.h"
#include "world/state/symbols.h"

enum {
    TAGS_IN_SETTINGS = sizeof(HeededTags) / sizeof(Symbol)
};

// The settings that a FlockDef and Traits both have, under the same names.
#define COPY_SETTINGS(to, from)                                                                    \
    ((to)->neighbour_radius = (from)->neighbour_radius,                                            \
     (to)->rest_distance = (from)->rest_distance, (to)->responsiveness = (from)->responsiveness,   \
     (to)->alignment = (from)->alignment, (to)->damping = (from)->damping,                         \
     (to)->cruise_speed = (from)->cruise_speed, (to)->foresight = (from)->foresight,               \
     (to)->fear = (from)->fear, (to)->fear_radius = (from)->fear_radius,                           \
     (to)->count_herders = (from)->count_herders)

void settings_read_flock(World *world, const FlockDef *def, Traits *traits)
{
    COPY_SETTINGS(traits, def);
    traits->group = symbol_intern(world, def->group);
}

static void intern_tags(World *world, NameList names, Symbol tags[LIMIT_HEEDED_TAGS])
{
    assert(names.count <= LIMIT_HEEDED_TAGS);
    for (uint32_t i = 0; i < LIMIT_HEEDED_TAGS; i++) {
        tags[i] = i < names.count ? symbol_intern(world, names.items[i]) : NO_SYMBOL;
    }
}

HeededTags settings_read_tags(World *world, const FlockDef *def)
{
    HeededTags tags;
    intern_tags(world, def->fears, tags.feared);
    intern_tags(world, def->follows, tags.followed);
    return tags;
}

void settings_change_flock(World *world, const Node *keys, Traits *traits, HeededTags *tags)
{
    FlockDef def = {.group = symbol_text(world, traits->group)};
    COPY_SETTINGS(&def, traits);
    Arena arena = {0};
    scene_change_flock(keys, &arena, &def);
    settings_read_flock(world, &def, traits);
    if (node_get(keys, "fears")) {
        intern_tags(world, def.fears, tags->feared);
    }
    if (node_get(keys, "follows")) {
        intern_tags(world, def.follows, tags->followed);
    }
    arena_free(&arena);
}

static bool has_tags(const HeededTags *tags)
{
    return tags->feared[0] != NO_SYMBOL || tags->followed[0] != NO_SYMBOL;
}

uint32_t settings_tagged_count(const SettingsPool *pool)
{
    return pool->tags.count / TAGS_IN_SETTINGS;
}

const HeededTags *settings_tags(const SettingsPool *pool, uint32_t index)
{
    static const HeededTags NONE;
    return index < settings_tagged_count(pool) ? (const HeededTags *)pool->tags.items + index
                                               : &NONE;
}

static void store_tags(SettingsPool *pool, uint32_t index, const HeededTags *tags)
{
    if (index >= settings_tagged_count(pool) && has_tags(tags)) {
        ARRAY_RESIZE(&pool->tags, (index + 1) * TAGS_IN_SETTINGS);
    }
    if (index < settings_tagged_count(pool)) {
        ((HeededTags *)pool->tags.items)[index] = *tags;
    }
}

static uint64_t hash_settings(const BodySettings *settings, const HeededTags *tags)
{
    uint64_t hash = hash_bytes(0, settings, sizeof *settings);
    return has_tags(tags) ? hash_bytes(hash, tags, sizeof *tags) : hash;
}

static Traits traits_in_effect(const BodySettings *settings)
{
    Traits traits = settings->traits;
    if (!settings->flocks) {
        traits = (Traits){.radius = traits.radius,
                          .max_speed = traits.max_speed,
                          .foresight = traits.foresight,
                          .group = settings->is_herder ? GROUP_HERDERS : GROUP_NONE};
    }
    if (settings->hull_radius > 0 && settings->role == ROLE_PART) {
        traits.radius = settings->hull_radius;
    }
    return traits_stabilize(traits);
}

static void list_settings(SettingsPool *pool, uint32_t index)
{
    const BodySettings *settings = &pool->shared.items[index].settings;
    ARRAY_RESIZE(&pool->traits, pool->shared.count);
    pool->traits.items[index] = traits_in_effect(settings);
    int_map_set(&pool->by_hash, hash_settings(settings, settings_tags(pool, index)), index);
    pool->is_published = false;
}

uint32_t settings_acquire(SettingsPool *pool, const BodySettings *settings, const HeededTags *tags)
{
    // Settings are told apart as worlds are: by a 64-bit hash.
    uint32_t index = int_map_get(&pool->by_hash, hash_settings(settings, tags));
    if (index == INT_MAP_ABSENT) {
        if (pool->unused.count > 0 && !pool->keeps_unused) {
            index = pool->unused.items[--pool->unused.count];
        } else {
            index = pool->shared.count;
            ARRAY_RESIZE(&pool->shared, index + 1);
        }
        pool->shared.items[index].settings = *settings;
        store_tags(pool, index, tags);
        list_settings(pool, index);
    }
    pool->shared.items[index].users++;
    return index;
}

void settings_release(SettingsPool *pool, uint32_t index)
{
    SharedSettings *shared = &pool->shared.items[index];
    assert(shared->users > 0);
    if (--shared->users == 0) {
        int_map_remove(&pool->by_hash,
                       hash_settings(&shared->settings, settings_tags(pool, index)));
        ARRAY_PUSH(&pool->unused, index);
        pool->is_published = false;
    }
}

static void widen(ViewFlock *flock, const FlockDef *member)
{
    if (!flock->has_members) {
        *flock = (ViewFlock){true, *member, *member};
    }
    for (const FlockNumber *number = FLOCK_NUMBERS; number->key; number++) {
        float value = flock_number(member, number);
        float *least = (float *)((char *)&flock->least + number->offset);
        float *most = (float *)((char *)&flock->most + number->offset);
        *least = float_min(*least, value);
        *most = float_max(*most, value);
    }
}

void settings_publish(SettingsPool *pool, ViewFlock *flock)
{
    if (pool->is_published) {
        return;
    }
    pool->is_published = true;
    *flock = (ViewFlock){0};
    for (uint32_t i = 0; i < pool->shared.count; i++) {
        const SharedSettings *shared = &pool->shared.items[i];
        if (shared->users > 0 && shared->settings.flocks) {
            FlockDef member = {.group = ""};
            COPY_SETTINGS(&member, &shared->settings.traits);
            widen(flock, &member);
        }
    }
}

// The ranges are those of a scene's keys.
const StateRule SETTINGS_RULES[] = {
    {RULE_FLOATS(SharedSettings, settings.traits.radius, 0, 1e4)},
    {RULE_FLOATS(SharedSettings, settings.traits.max_speed, 0, 1e5)},
    {RULE_FLOATS(SharedSettings, settings.traits.foresight, 0, 60)},
    {RULE_SYMBOL(SharedSettings, settings.traits.group)},
    {RULE_FLAG(SharedSettings, settings.traits.count_herders)},
    {RULE_FLOATS(SharedSettings, settings.traits.neighbour_radius, 1, 1e5)},
    {RULE_FLOATS(SharedSettings, settings.traits.rest_distance, 0, 1e5)},
    {RULE_FLOATS(SharedSettings, settings.traits.responsiveness, 0, 1000)},
    {RULE_FLOATS(SharedSettings, settings.traits.alignment, 0, 1000)},
    {RULE_FLOATS(SharedSettings, settings.traits.damping, 0, 1000)},
    {RULE_FLOATS(SharedSettings, settings.traits.cruise_speed, 0, 1e5)},
    {RULE_FLOATS(SharedSettings, settings.traits.fear, 0, 1e5)},
    {RULE_FLOATS(SharedSettings, settings.traits.fear_radius, 0, 1e5)},
    {RULE_FLOATS(SharedSettings, settings.hull_radius, 0, 1000)},
    {RULE_FLOATS(SharedSettings, settings.hull_half_length, 0, 1000)},
    {RULE_WHOLE(SharedSettings, settings.role, 0, ROLE_PART)},
    {RULE_FLAG(SharedSettings, settings.flocks)},
    {RULE_FLAG(SharedSettings, settings.is_herder)},
    {0},
};

void settings_rebuild(SettingsPool *pool)
{
    for (uint32_t i = 0; i < pool->shared.count; i++) {
        if (pool->shared.items[i].users > 0) {
            list_settings(pool, i);
        }
    }
}

void settings_close(SettingsPool *pool)
{
    ARRAY_FREE(&pool->traits);
    int_map_free(&pool->by_hash);
}
