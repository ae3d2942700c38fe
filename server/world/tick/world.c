// Opening a world, the tick, and the state that is in World itself.

#include "world/world.h"

#include "base/memory.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/actor/lookup.h"
#include "world/actor/timers.h"
#include "world/flock/flock.h"
#include "world/lifecycle/level.h"
#include "world/lifecycle/lifecycle.h"
#include "world/lifecycle/removal.h"
#include "world/state/state.h"
#include "world/tick/operator.h"
#include "world/tick/publish.h"
#include "world/tick/upgrade.h"

WorldOptions world_default_options(const Scene *scene)
{
    return (WorldOptions){.seed = scene->seed, .simd = simd_choose()};
}

static World *open_world(const Scene *scene, const WorldOptions *options)
{
    World *world = MEMORY_NEW(World);
    world->scene = scene;
    world->options = *options;
    world->publisher = publisher_create();
    ARRAY_RESERVE(&world->heap.words, 1); // so that even an empty block has an address
    for (const System *const *system = SYSTEMS; *system; system++) {
        state_open(world, *system);
    }
    SYSTEMS_CALL(open, world)
    return world;
}

static void run_phase(World *world, Phase phase)
{
    for (const System *const *system = SYSTEMS; *system; system++) {
        if ((*system)->phases[phase]) {
            (*system)->phases[phase](world);
            events_deliver(world);
        }
    }
}

World *world_create(const Scene *scene, const WorldOptions *options)
{
    World *world = open_world(scene, options);
    world->seed = options->seed;
    level_load(world);

    // Tick 0 is whole but for motion: spawners have spawned, and overlaps have begun.
    timers_run(world);
    run_phase(world, PHASE_OBSTACLES);
    for (Phase phase = PHASE_ATTACH; phase < PHASE_COUNT; phase++) {
        run_phase(world, phase);
    }
    return world;
}

World *world_restore(const Scene *scene, const WorldOptions *options, const void *saved,
                     size_t size, Error *error)
{
    World *world = open_world(scene, options);
    if (!state_read(world, saved, size, error) || !state_admit(world, error)) {
        world_destroy(world);
        return NULL;
    }
    world_upgrade(world);
    return world;
}

void world_destroy(World *world)
{
    if (!world) {
        return;
    }
    SYSTEMS_CALL(close, world)
    for (const System *const *system = SYSTEMS; *system; system++) {
        state_free(world, *system);
    }
    publisher_destroy(world->publisher, &world->pending);
    ARRAY_FREE(&world->tables);
    arena_free(&world->scratch);
    free(world);
}

static bool is_allowed(const World *world, const Input *input)
{
    if (input->type != INPUT_CALL) {
        return true;
    }
    Slot slot = actor_resolve(world, input->call.actor);
    return slot != NO_SLOT && actor_is_live(world, slot) && input->player != NO_PLAYER &&
           actor_owner(world, slot) == input->player;
}

static void apply_input(World *world, const Input *input)
{
    if (input->type == INPUT_ACTION) {
        operator_act(world, input);
        return;
    }
    for (const System *const *system = SYSTEMS; input->type == INPUT_CALL && *system; system++) {
        if ((*system)->take_call && (*system)->take_call(world, input)) {
            return;
        }
    }
    SYSTEMS_CALL(input, world, input)
}

void world_step(World *world, const Input *inputs, uint32_t input_count)
{
    arena_reset(&world->scratch);
    world->tick++;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        run_phase(world, phase);
        for (uint32_t i = 0; phase == PHASE_INPUTS && i < input_count; i++) {
            if (is_allowed(world, &inputs[i])) {
                apply_input(world, &inputs[i]);
                events_deliver(world);
            }
        }
        if (world->options.phase_ended) {
            world->options.phase_ended(world->options.context, phase);
        }
    }
}

void world_replace_scene(World *world, const Scene *scene)
{
    world->next_scene = scene;
    world->next_scripts = NULL;
    level_restart_soon(world);
}

void world_forget_rounds(World *world)
{
    assert(world->next_scene);
    world->standing.round = 0;
}

void world_replace_scripts(World *world, const Scene *edited)
{
    assert(!world->next_scene);
    world->next_scripts = edited;
}

void world_shut_down(World *world)
{
    actors_remove_all(world, END_SHUTDOWN);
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

static bool verb_play(World *world, const Action *action, Slot slot, const ActionContext *context,
                      Error *error)
{
    (void)context, (void)error;
    event_play_sound(world, slot, action->sound);
    return true;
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
    ARRAY_RESIZE(&world->pending.changes, count);
    for (Slot slot = 0; slot < count; slot++) {
        if (!is_settled(actor_at(world, slot))) {
            return state_refuse(error, "actors");
        }
        world->pending.changes.items[slot] = CHANGE_SPAWNED;
        ARRAY_PUSH(&world->pending.changed, slot);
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
    {RULE_WHOLE(Standing, result.outcome, 0, OUTCOME_PLAYER_WON)},
    {RULE_TEXT(Standing, result.text)},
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
    .verbs = {[VERB_SET] = verb_set, [VERB_PLAY] = verb_play},
};
