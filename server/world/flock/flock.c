// A member keeps nothing here: it is a body whose temper says that it flocks.

#include "world/flock/flock.h"

#include "scene/bind.h"
#include "world/actor/actor.h"
#include "world/flock/bodies.h"
#include "world/flock/body_state.h"
#include "world/state/symbols.h"

// A bark, beside a herder's mere presence.
static const float BARK_REACH = 2, BARK_STRENGTH = 3;

// The settings that a FlockDef and Traits both have, under the same names.
#define COPY_SETTINGS(to, from)                                                                    \
    ((to)->neighbour_radius = (from)->neighbour_radius,                                            \
     (to)->rest_distance = (from)->rest_distance, (to)->responsiveness = (from)->responsiveness,   \
     (to)->alignment = (from)->alignment, (to)->damping = (from)->damping,                         \
     (to)->cruise_speed = (from)->cruise_speed, (to)->foresight = (from)->foresight,               \
     (to)->fear = (from)->fear, (to)->fear_radius = (from)->fear_radius,                           \
     (to)->count_herders = (from)->count_herders)

void flock_read_settings(World *world, const FlockDef *def, Traits *traits)
{
    COPY_SETTINGS(traits, def);
    traits->group = symbol_intern(world, def->group);
}

void flock_change(World *world, Slot slot, const Node *keys)
{
    if (!actor_is_body(world, slot)) {
        return;
    }
    Temper temper = body_temper(world, slot);
    FlockDef def = {.group = symbol_text(world, temper.traits.group)};
    COPY_SETTINGS(&def, &temper.traits);
    scene_change_flock(keys, &def);
    flock_read_settings(world, &def, &temper.traits);
    body_set_temper(world, slot, temper);
}

float flock_cruise_speed(World *world, Slot slot)
{
    return body_temper(world, slot).traits.cruise_speed;
}

float flock_neighbour_radius(const World *world, Slot slot)
{
    if (!actor_has(world, slot, COMPONENT_FLOCK)) {
        return 0;
    }
    const Temper *temper = body_find_temper(bodies_of(world), slot);
    return temper ? temper->traits.neighbour_radius
                  : actor_def(world, slot)->flock.neighbour_radius;
}

void flock_neighbours(World *world, Slot slot, SlotList *found)
{
    const Bodies *bodies = bodies_of(world);
    const Temper *own = body_find_temper(bodies, slot);
    if (!own || !own->flocks) {
        return;
    }
    uint32_t kept = found->count;
    bodies_in_circle(world, actor_position(world, slot), own->traits.neighbour_radius, found);
    for (uint32_t i = kept; i < found->count; i++) {
        const Temper *other = body_find_temper(bodies, found->items[i]);
        if (other && found->items[i] != slot &&
            (other->flocks ? other->traits.group == own->traits.group
                           : other->is_herder && own->traits.count_herders)) {
            found->items[kept++] = found->items[i];
        }
    }
    found->count = kept;
}

void flock_frighten(World *world, Slot slot, float seconds)
{
    Bodies *bodies = bodies_of(world);
    Tick ticks = ticks_from_seconds(seconds);
    TABLE_REMOVE(&bodies->scares, slot);
    if (ticks > 0) {
        Scare *scare = TABLE_ADD(&bodies->scares, slot);
        *scare = (Scare){slot, BARK_REACH, BARK_STRENGTH,
                         ticks < UINT32_MAX ? (uint32_t)ticks : UINT32_MAX};
    }
}

const System FLOCK_SYSTEM = {
    .id = COMPONENT_FLOCK,
    .serves = COMPONENT_BIT(COMPONENT_FLOCK),
    .start = bodies_refresh,
    .stop = bodies_refresh,
};
