// Counts the actors that a definition comes to at once, with its children and what its spawner
// makes without being asked. Each is counted once, so a scene that multiplies is refused quickly.

#include <string.h>

#include "base/units.h"
#include "scene/checks/checks.h"
#include "scene/keys/tables.h"

// What making one actor of a definition comes to. Both figures stop just past their limits.
typedef struct Population {
    uint32_t actors, generations;
    bool is_counting;
} Population;

typedef struct Counter {
    Problems *problems;
    IntMap index; // of populations, by the address of a definition or of a list of children
    ARRAY(Population) populations;
} Counter;

static uint32_t capped(uint64_t actors)
{
    return actors > LIMIT_ACTORS ? LIMIT_ACTORS + 1 : (uint32_t)actors;
}

static bool is_at_work(const ActorDef *def, ComponentId component)
{
    return def->components & ~def->inactive & COMPONENT_BIT(component);
}

static bool has_tag(const ActorDef *def, const char *tag)
{
    bool found = strcmp(tag, "*") == 0;
    for (uint32_t i = 0; i < def->tags.count; i++) {
        found |= strcmp(def->tags.items[i], tag) == 0;
    }
    return found;
}

// Whether the list starts by telling its own holder to spawn. Only a route's has it as its subject.
static bool asks_for_batch(const ActorDef *def, ActionList list, bool is_subject)
{
    const Action *action = list.items;
    if (list.count == 0 || action->verb != VERB_SPAWN || action_pauses(action)) {
        return false;
    }
    return action->tag ? has_tag(def, action->tag)
                       : is_subject && !action->has_actors && !action->spawned_by;
}

static bool spawns_at_once(const ActorDef *def)
{
    const TriggerDef *trigger = &def->trigger;
    bool fires = is_at_work(def, COMPONENT_TRIGGER) && trigger->max_fires != 0 &&
                 trigger->after >= 0 && ticks_from_seconds(trigger->after) == 0;
    return def->spawner.actor && def->spawner.count > 0 && is_at_work(def, COMPONENT_SPAWNER) &&
           (def->spawner.at_start || (fires && asks_for_batch(def, trigger->tasks, false)) ||
            (is_at_work(def, COMPONENT_ROUTE) && asks_for_batch(def, def->route.begin, true)));
}

static Population count_actor(Counter *counter, const ActorDef *def, uint32_t depth);

static Population count_list(Counter *counter, ActorList list, uint32_t depth)
{
    uint32_t index = int_map_get(&counter->index, (uintptr_t)list.items);
    if (list.count == 0 || index != INT_MAP_ABSENT) {
        return list.count == 0 ? (Population){0} : counter->populations.items[index];
    }
    Population all = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        Population one = count_actor(counter, list.items[i], depth);
        if (depth == 0 && all.actors <= LIMIT_ACTORS && all.actors + one.actors > LIMIT_ACTORS) {
            problems_error(counter->problems, list.items[i]->place,
                           "with this actor and what it makes, the scene is past the limit of %d "
                           "actors",
                           LIMIT_ACTORS);
        }
        all.actors = capped((uint64_t)all.actors + one.actors);
        all.generations = one.generations > all.generations ? one.generations : all.generations;
    }
    int_map_set(&counter->index, (uintptr_t)list.items, counter->populations.count);
    ARRAY_PUSH(&counter->populations, all);
    return all;
}

static Population count_actor(Counter *counter, const ActorDef *def, uint32_t depth)
{
    const SpawnerDef *spawner = &def->spawner;
    bool spawns = spawns_at_once(def);
    if (!spawns && def->children.count == 0) {
        return (Population){.actors = 1};
    }
    uint32_t index = int_map_get(&counter->index, (uintptr_t)def);
    if (index != INT_MAP_ABSENT) {
        if (counter->populations.items[index].is_counting) {
            problems_error(
                counter->problems, def->place, "the kind \"%s\" spawns itself without end; %s",
                def->kind ? def->kind : "",
                spawner->at_start ? "set \"at_start\" to false" : "give its \"spawn\" a delay");
        }
        return counter->populations.items[index];
    }
    index = counter->populations.count;
    int_map_set(&counter->index, (uintptr_t)def, index);
    ARRAY_PUSH(&counter->populations, (Population){.is_counting = true});

    Population population = {.generations = LIMIT_NESTING};
    if (depth < LIMIT_NESTING) {
        population = count_list(counter, def->children, depth + 1);
        Population made =
            spawns ? count_actor(counter, spawner->actor, depth + 1) : (Population){0};
        // A batch that is spread over time may be gone as fast as it comes.
        uint64_t at_once = ticks_from_seconds(spawner->interval) > 0 ? 1 : spawner->count;
        population.actors = capped(1 + population.actors + at_once * made.actors);
        population.generations =
            made.generations > population.generations ? made.generations : population.generations;
    }
    if (++population.generations > LIMIT_NESTING) {
        problems_error(counter->problems, def->place,
                       "children and spawners are nested past the limit of %d deep", LIMIT_NESTING);
        population.generations = 0;
    }
    counter->populations.items[index] = population;
    return population;
}

void check_population(Binder *binder, ActorList actors)
{
    Counter counter = {.problems = binder->problems};
    ARRAY_RESERVE(&counter.populations, 1);
    count_list(&counter, actors, 0);
    const Scene *scene = binder->scene;
    for (uint32_t i = 0; binder->files && i < scene->section_count; i++) {
        count_list(&counter, scene->sections[i].actors, 0);
    }
    for (uint32_t i = 0; binder->files && i < scene->kinds.count; i++) {
        const ActorDef *kind = scene->kinds.items[i];
        if (count_actor(&counter, kind, 0).actors > LIMIT_ACTORS) {
            problems_error(binder->problems, kind->place,
                           "one actor of the kind \"%s\" comes to more than the limit of %d actors",
                           kind->kind, LIMIT_ACTORS);
        }
    }
    int_map_free(&counter.index);
    ARRAY_FREE(&counter.populations);
}
