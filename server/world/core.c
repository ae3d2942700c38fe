// The state that is in World itself, and the verbs that apply to any actor.

#include "world/core.h"

#include "world/actor.h"
#include "world/details.h"
#include "world/flock/flock.h"
#include "world/lifecycle/lifecycle.h"

static bool verb_start_or_stop(World *world, const Action *action, Slot slot,
                               const ActionContext *context, Error *error)
{
    (void)context, (void)error;
    actor_set_active(world, slot, action->components, action->verb == VERB_START);
    return true;
}

static bool verb_destroy(World *world, const Action *action, Slot slot,
                         const ActionContext *context, Error *error)
{
    (void)action, (void)context, (void)error;
    actor_destroy(world, slot, END_DESTROYED);
    return true;
}

static bool verb_set(World *world, const Action *action, Slot slot, const ActionContext *context,
                     Error *error)
{
    (void)context;
    const SetAction *set = &action->set;
    if (set->has_hidden || set->has_look || set->has_colour || set->has_max_speed || set->flock) {
        Actor *actor = actor_at(world, slot);
        actor->hidden = set->has_hidden ? set->hidden : actor->hidden;
        actor->look = set->has_look ? (uint8_t)set->look : actor->look;
        actor->colour = set->has_colour ? set->colour : actor->colour;
        actor->max_speed = set->has_max_speed ? set->max_speed : actor->max_speed;
        if (set->flock && actor_has(world, slot, COMPONENT_FLOCK)) {
            flock_change(world, slot, set->flock);
        }
        actor_note_change(world, slot, CHANGE_APPEARANCE);
    }
    if (set->has_tags) {
        actor_set_tags(world, slot, set->tags);
    }
    bool succeeded = true;
    for (uint32_t i = 0; i < set->properties.count; i++) {
        const PropertyDef *property = &set->properties.items[i];
        succeeded &= property_set(world, slot, property->name, property->value, error);
    }
    return succeeded;
}

// Between ticks no actor is half made, and a free slot holds only its generation.
static bool is_settled(const Actor *actor)
{
    return actor->stage == STAGE_FREE ? !actor->components && !actor->active && !actor->doom
                                      : actor->stage != STAGE_NEW && actor->generation != 0 &&
                                            !(actor->active & ~actor->components);
}

static bool core_restored(World *world, Error *error)
{
    uint32_t count = world->actors.count;
    if (count > LIMIT_ACTORS || world->motions.count != count || world->headings.count != count ||
        world->definitions.count != count) {
        return state_refuse(error, "actors");
    }
    ARRAY_RESIZE(&world->news.changes, count);
    for (Slot slot = 0; slot < count; slot++) {
        if (!is_settled(actor_at(world, slot))) {
            return state_refuse(error, "actors");
        }
        world->news.changes.items[slot] = CHANGE_SPAWNED;
        ARRAY_PUSH(&world->news.changed, slot);
    }
    return true;
}

static const StateRule TICK_RULES[] = {
    {RULE_KIND_WHOLE, "tick", .size = sizeof(Tick), .high = LAST_TICK},
    {0},
};

static const StateRule ACTOR_RULES[] = {
    {RULE_SYMBOL(Actor, name.base)},
    {RULE_SYMBOL(Actor, kind)},
    {RULE_SYMBOL(Actor, section)},
    {RULE_FLOATS(Actor, radius, 0, 1e4)},
    {RULE_FLOATS(Actor, max_speed, 0, 1e5)},
    {RULE_WHOLE(Actor, components, 0, (1 << COMPONENT_COUNT) - 1)},
    {RULE_WHOLE(Actor, stage, 0, STAGE_PLAYING)},
    {RULE_WHOLE(Actor, look, 0, LOOK_COUNT - 1)},
    {RULE_FLAG(Actor, hidden)},
    {RULE_WHOLE(Actor, doom, 0, END_REASON_COUNT)},
    {0},
};

static const StateRule MOTION_RULES[] = {
    {RULE_LENGTHS(Motion, position)},
    {RULE_LENGTHS(Motion, velocity)},
    {0},
};

static const StateRule STANDING_RULES[] = {
    {RULE_WHOLE(Standing, phase, 0, ROUND_OVER)},
    {RULE_WHOLE(Standing, started, 0, LAST_TICK)},
    {RULE_WHOLE(Standing, ends, 0, LAST_TICK)},
    {RULE_WHOLE(Standing, team_count, 1, LIMIT_TEAMS)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_VALUE(1, World, seed)},
    {STATE_VALUE(2, World, tick), .rules = TICK_RULES},
    {STATE_ARRAY(3, World, actors), .rules = ACTOR_RULES},
    {STATE_ARRAY(4, World, motions), .rules = MOTION_RULES},
    {STATE_ARRAY(5, World, headings), .rules = ANGLE_RULES},
    {STATE_ARRAY(6, World, definitions), .unhashed = true},
    {STATE_ARRAY(7, World, heap.words)},
    {STATE_VALUE(8, World, heap.free_lists)},
    {STATE_VALUE(9, World, standing), .rules = STANDING_RULES},
    {STATE_VALUE(10, World, totals)},
    {0},
};

const System CORE_SYSTEM = {
    .id = SYSTEM_CORE,
    .fields = FIELDS,
    .restored = core_restored,
    .verbs =
        {
            [VERB_START] = verb_start_or_stop,
            [VERB_STOP] = verb_start_or_stop,
            [VERB_DESTROY] = verb_destroy,
            [VERB_SET] = verb_set,
        },
};
