#include "world/lifecycle/level.h"

#include "base/text.h"
#include "world/actor/actor.h"
#include "world/actor/events.h"
#include "world/lifecycle/lifecycle.h"
#include "world/lifecycle/removal.h"
#include "world/state/symbols.h"

// Loading and unloading from each other's callbacks could otherwise fill the world in one tick.
enum {
    MOST_LOADS_A_TICK = 1024
};

STATE_TYPES_BEGIN
// A world opens no file, so it only asks for another scene, in the view of one tick.
typedef struct SceneChange {
    Tick tick;
    char link[LIMIT_TEXT_BYTES + 8]; // empty if it has not asked
} SceneChange;
STATE_TYPES_END

typedef struct Level {
    ARRAY(Symbol) loaded;
    bool restart_is_due;
    SceneChange change;
    Tick counted_tick;
    uint32_t load_count;
} Level;

void level_load(World *world)
{
    Level *level = world->states[SYSTEM_LEVEL];
    level->loaded.count = 0;
    level->restart_is_due = false;
    SYSTEMS_CALL(scene_loading, world)
    ActorList actors = world->scene->actors;
    if (world->lifecycle.referee != NO_ACTOR) {
        assert(actors.items[0] == world->scene->game.referee);
        actors = (ActorList){actors.items + 1, actors.count - 1};
    }
    Error error;
    bool fits = actors_load(world, actors, NO_SYMBOL, &error);
    assert(fits); // the scene's actors were counted as it was checked
    SYSTEMS_CALL(scene_loaded, world)
    events_deliver(world);
}

void level_restart_soon(World *world)
{
    Level *level = world->states[SYSTEM_LEVEL];
    level->restart_is_due = true;
}

bool level_restart_is_due(const World *world)
{
    const Level *level = world->states[SYSTEM_LEVEL];
    return level->restart_is_due;
}

static void restart_if_due(World *world)
{
    if (level_restart_is_due(world)) {
        if (!world->next_scene) {
            actors_end_round(world);
        } else {
            actors_remove_all(world, END_UNLOADED);
            ((Level *)world->states[SYSTEM_LEVEL])->change = (SceneChange){0};
            world->scene = world->next_scene;
            world->next_scene = world->edited_scripts = NULL;
            world->pending.scene_was_replaced = true;
        }
        level_load(world);
    }
}

static uint32_t find_loaded(const Level *level, Symbol section)
{
    uint32_t index = 0;
    while (index < level->loaded.count && level->loaded.items[index] != section) {
        index++;
    }
    return index;
}

// An action that names no section of the scene is refused as its keys are read.
static const SectionDef *find_section(const Scene *scene, const char *name)
{
    uint32_t index = 0;
    while (strcmp(scene->sections[index].name, name) != 0) {
        index++;
        assert(index < scene->section_count);
    }
    return &scene->sections[index];
}

bool level_has_section(World *world, const char *section)
{
    Level *level = world->states[SYSTEM_LEVEL];
    return find_loaded(level, symbol_find(world, section)) < level->loaded.count;
}

static bool verb_load(World *world, const Action *action, Slot slot, const ActionContext *context,
                      Error *error)
{
    (void)slot, (void)context;
    Level *level = world->states[SYSTEM_LEVEL];
    Symbol name = symbol_intern(world, action->section);
    if (find_loaded(level, name) < level->loaded.count || actors_are_all_going(world)) {
        return true;
    }
    level->load_count = level->counted_tick == world->tick ? level->load_count + 1 : 1;
    level->counted_tick = world->tick;
    if (level->load_count > MOST_LOADS_A_TICK) {
        return error_set(error, "at most %d sections can load in a tick", MOST_LOADS_A_TICK);
    }
    ARRAY_PUSH(&level->loaded, name);
    if (!actors_load(world, find_section(world->scene, action->section)->actors, name, error)) {
        level->loaded.count--;
        return false;
    }
    return true;
}

static bool verb_unload(World *world, const Action *action, Slot slot, const ActionContext *context,
                        Error *error)
{
    (void)slot, (void)context, (void)error;
    Level *level = world->states[SYSTEM_LEVEL];
    Symbol name = symbol_find(world, action->section);
    uint32_t index = find_loaded(level, name);
    if (index == level->loaded.count) {
        return true;
    }
    ARRAY_SWAP_REMOVE(&level->loaded, index);
    world->effort += world->actors.count / 8;
    for (Slot member = 0; member < world->actors.count; member++) {
        if (actor_at(world, member)->section == name) {
            actor_destroy(world, member, END_UNLOADED);
        }
    }
    return true;
}

static bool verb_change_scene(World *world, const Action *action, Slot slot,
                              const ActionContext *context, Error *error)
{
    (void)slot, (void)context, (void)error;
    Level *level = world->states[SYSTEM_LEVEL];
    level->change = (SceneChange){.tick = world->tick};
    text_copy(level->change.link, sizeof level->change.link, action->scene.text);
    return true;
}

static void publish_change(World *world, View *view)
{
    const SceneChange *change = &((const Level *)world->states[SYSTEM_LEVEL])->change;
    text_copy(view->next_scene, sizeof view->next_scene,
              change->tick == world->tick ? change->link : "");
}

static const StateRule CHANGE_RULES[] = {{RULE_TEXT(SceneChange, link)}, {0}};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Level, loaded), .rules = SYMBOL_RULES},
    {STATE_VALUE(2, Level, restart_is_due), .rules = FLAG_RULES},
    {STATE_VALUE(3, Level, change), .rules = CHANGE_RULES},
    {0},
};

const System LEVEL_SYSTEM = {
    .id = SYSTEM_LEVEL,
    .size = sizeof(Level),
    .fields = FIELDS,
    .phases[PHASE_INPUTS] = restart_if_due,
    .verbs = {[VERB_LOAD] = verb_load,
              [VERB_UNLOAD] = verb_unload,
              [VERB_CHANGE_SCENE] = verb_change_scene},
    .publish = publish_change,
};
