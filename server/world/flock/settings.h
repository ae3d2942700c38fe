// The settings of bodies, each set stored once however many bodies have it. A flock of a million
// shares one set, and a member whose settings are changed moves to another.

#pragma once

#include "base/int_map.h"
#include "crowd/traits.h"
#include "world/state/system.h"

typedef enum Role {
    ROLE_ABSENT, // not yet in play
    ROLE_FREE,   // moved by the crowd's rules
    ROLE_DRIVEN, // one circle, moved by something else or by nothing
    ROLE_PART,   // driven, and one of several circles that count as one body
} Role;

STATE_TYPES_BEGIN
typedef struct BodySettings {
    Traits traits; // as set, whether or not it flocks now
    float hull_radius, hull_half_length;
    uint16_t role;
    bool flocks, is_herder;
} BodySettings;

typedef struct SharedSettings {
    BodySettings settings;
    uint32_t users;
} SharedSettings;

// Each list ends early with NO_SYMBOL.
typedef struct HeededTags {
    Symbol feared[LIMIT_HEEDED_TAGS], followed[LIMIT_HEEDED_TAGS];
} HeededTags;
STATE_TYPES_END

// A zeroed pool is empty. The first three arrays are state.
typedef struct SettingsPool {
    ARRAY(SharedSettings) shared;
    ARRAY(uint32_t) unused;
    ARRAY(Symbol) tags; // a HeededTags for each of `shared`, as far as the last that has had any

    ARRAY(Traits) traits; // what each comes to for the kernel
    IntMap by_hash;
    bool is_published; // no set has come or gone since
    bool keeps_unused; // while a sorted crowd may still refer to them
} SettingsPool;

// Copies the flock settings, leaving the radius and the top speed as they are.
void settings_read_flock(World *world, const FlockDef *def, Traits *traits);
HeededTags settings_read_tags(World *world, const FlockDef *def);
// Applies a `set` action's flock keys.
void settings_change_flock(World *world, const Node *keys, Traits *traits, HeededTags *tags);

// Each index that is acquired is released once.
uint32_t settings_acquire(SettingsPool *pool, const BodySettings *settings, const HeededTags *tags);
void settings_release(SettingsPool *pool, uint32_t index);

// Brings the view's summary of the flock up to date.
void settings_publish(SettingsPool *pool, ViewFlock *flock);
const HeededTags *settings_tags(const SettingsPool *pool, uint32_t index);
// How many of the settings, from the first, may have any tags.
uint32_t settings_tagged_count(const SettingsPool *pool);

extern const StateRule SETTINGS_RULES[]; // for a SharedSettings
// Works out the rest from the state.
void settings_rebuild(SettingsPool *pool);
// Frees what is not state.
void settings_close(SettingsPool *pool);
