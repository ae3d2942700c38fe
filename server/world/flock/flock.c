// A member keeps nothing here: it is a body whose settings say that it flocks.

#include "world/flock/flock.h"

#include "world/actor/actor.h"
#include "world/flock/bodies.h"
#include "world/flock/body_state.h"

void flock_change(World *world, Slot slot, const Node *keys)
{
    if (!actor_is_body(world, slot)) {
        return;
    }
    BodySettings settings = body_settings(world, slot);
    HeededTags tags = body_tags(world, slot);
    settings_change_flock(world, keys, &settings.traits, &tags);
    body_set_settings(world, slot, settings, tags);
}

float flock_cruise_speed(World *world, Slot slot)
{
    return body_settings(world, slot).traits.cruise_speed;
}

float flock_neighbour_radius(const World *world, Slot slot)
{
    if (!actor_has(world, slot, COMPONENT_FLOCK)) {
        return 0;
    }
    const BodySettings *settings = body_find_settings(bodies_of(world), slot);
    return settings ? settings->traits.neighbour_radius
                    : actor_def(world, slot)->flock.neighbour_radius;
}

bool flock_heeds(const World *world, Slot member, Slot body)
{
    const BodySettings *own = body_find_settings(bodies_of(world), member);
    const BodySettings *other = body_find_settings(bodies_of(world), body);
    return own && other && own->flocks &&
           (other->flocks ? other->traits.group == own->traits.group
                          : other->is_herder && own->traits.count_herders);
}

void flock_frighten(World *world, Slot slot, float seconds, float reach, float strength)
{
    Bodies *bodies = bodies_of(world);
    Tick ticks = ticks_from_seconds(seconds);
    TABLE_REMOVE(&bodies->timed_threats, slot);
    if (ticks > 0) {
        TimedThreat *timed = TABLE_ADD(&bodies->timed_threats, slot);
        *timed =
            (TimedThreat){slot, reach, strength, ticks < UINT32_MAX ? (uint32_t)ticks : UINT32_MAX};
    }
}

static void flock_publish(World *world, View *view)
{
    settings_publish(&bodies_of(world)->pool, &view->flock);
}

const System FLOCK_SYSTEM = {
    .id = COMPONENT_FLOCK,
    .serves = COMPONENT_BIT(COMPONENT_FLOCK),
    .start = bodies_refresh,
    .stop = bodies_refresh,
    .publish = flock_publish,
};
