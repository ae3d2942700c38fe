// Finds the ways in which definitions can lead back to themselves, or multiply past the limits.

#include <string.h>

#include "scene/checks/checks.h"

// A relation in which each actor leads to at most one other.
typedef struct Chain {
    const char *group, *key; // where a scene writes it
    const char *to_itself, *cycle;
    bool through_parents;
} Chain;

static const Node *link_of(const Chain *chain, const ActorDef *def)
{
    return node_get(node_get(def->source, chain->group), chain->key);
}

static const ActorDef *next_in(const Directory *directory, const Chain *chain, const ActorDef *def)
{
    const Draft *draft = &directory->binder->drafts.items[def->id];
    if (chain->through_parents && draft->parent) {
        return draft->parent;
    }
    const char *name = chain->through_parents ? def->attach.to : def->vehicle.follow;
    // Each of a spawner's actors can lead to another of them, though all have one definition.
    bool is_one_actor = name && name_map_get(&directory->actors, name) != NAME_ABSENT;
    return is_one_actor ? directory_find(directory, name) : NULL;
}

static void report_cycle(const Directory *directory, const Chain *chain, const ActorDef *start)
{
    enum {
        MOST_NAMED = 6
    };
    Problems *problems = directory->binder->problems;
    while (!link_of(chain, start)) {
        start = next_in(directory, chain, start);
    }
    Place place = link_of(chain, start)->place;
    const char *name = start->name ? start->name : "(unnamed)";
    const ActorDef *def = next_in(directory, chain, start);
    if (def == start) {
        problems_error(problems, place, "\"%s\" %s", name, chain->to_itself);
        return;
    }
    const char *names = name;
    for (int count = 1; def != start && count < MOST_NAMED; count++) {
        names =
            arena_format(&problems->arena, "%s -> %s", names, def->name ? def->name : "(unnamed)");
        def = next_in(directory, chain, def);
    }
    problems_error(problems, place, "%s: %s%s -> %s", chain->cycle, names,
                   def == start ? "" : " -> ...", name);
}

void check_cycles(const Directory *directory)
{
    static const Chain CHAINS[] = {
        {"attach", "to", "is attached to itself, which makes a cycle", "a cycle of attachments",
         true},
        {"vehicle", "follow", "cannot follow itself", "a cycle of leaders", false},
    };
    const Binder *binder = directory->binder;
    for (const Chain *chain = CHAINS; chain < CHAINS + 2; chain++) {
        ARRAY(uint32_t) walk_of = {0}; // which walk met each definition first, from 1
        ARRAY_RESIZE(&walk_of, binder->drafts.count);
        for (uint32_t walk = 1; walk <= binder->drafts.count; walk++) {
            const ActorDef *def = binder->drafts.items[walk - 1].def;
            while (def && walk_of.items[def->id] == 0) {
                walk_of.items[def->id] = walk;
                def = next_in(directory, chain, def);
            }
            if (def && walk_of.items[def->id] == walk) {
                report_cycle(directory, chain, def);
            }
        }
        ARRAY_FREE(&walk_of);
    }
}

// What making one actor of a definition comes to. Both figures stop just past their limits.
typedef struct Brood {
    uint32_t actors, generations;
    bool is_counting;
} Brood;

typedef struct Census {
    Problems *problems;
    IntMap index; // of broods, by the address of a definition or of a list of children
    ARRAY(Brood) broods;
} Census;

static uint32_t capped(uint64_t actors)
{
    return actors > LIMIT_ACTORS ? LIMIT_ACTORS + 1 : (uint32_t)actors;
}

static Brood count_actor(Census *census, const ActorDef *def, uint32_t depth);

static Brood count_list(Census *census, ActorList list, uint32_t depth)
{
    uint32_t index = int_map_get(&census->index, (uintptr_t)list.items);
    if (list.count == 0 || index != INT_MAP_ABSENT) {
        return list.count == 0 ? (Brood){0} : census->broods.items[index];
    }
    Brood all = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        Brood one = count_actor(census, list.items[i], depth);
        if (depth == 0 && all.actors <= LIMIT_ACTORS && all.actors + one.actors > LIMIT_ACTORS) {
            problems_error(census->problems, list.items[i]->place,
                           "with this actor and what it makes, the scene is past the limit of %d "
                           "actors",
                           LIMIT_ACTORS);
        }
        all.actors = capped((uint64_t)all.actors + one.actors);
        all.generations = one.generations > all.generations ? one.generations : all.generations;
    }
    int_map_set(&census->index, (uintptr_t)list.items, census->broods.count);
    ARRAY_PUSH(&census->broods, all);
    return all;
}

static Brood count_actor(Census *census, const ActorDef *def, uint32_t depth)
{
    const SpawnerDef *spawner = &def->spawner;
    bool spawns = spawner->actor && spawner->at_start && spawner->count > 0 &&
                  !(def->inactive & COMPONENT_BIT(COMPONENT_SPAWNER));
    if (!spawns && def->children.count == 0) {
        return (Brood){.actors = 1};
    }
    uint32_t index = int_map_get(&census->index, (uintptr_t)def);
    if (index != INT_MAP_ABSENT) {
        if (census->broods.items[index].is_counting) {
            problems_error(census->problems, def->place,
                           "the kind \"%s\" spawns itself without end; set \"at_start\" to false",
                           def->kind ? def->kind : "");
        }
        return census->broods.items[index];
    }
    index = census->broods.count;
    int_map_set(&census->index, (uintptr_t)def, index);
    ARRAY_PUSH(&census->broods, (Brood){.is_counting = true});

    Brood brood = {.generations = LIMIT_NESTING};
    if (depth < LIMIT_NESTING) {
        brood = count_list(census, def->children, depth + 1);
        Brood made = spawns ? count_actor(census, spawner->actor, depth + 1) : (Brood){0};
        // A batch that is spread over time may be gone as fast as it comes.
        uint64_t at_once = spawner->interval > 0 ? 1 : spawner->count;
        brood.actors = capped(1 + brood.actors + at_once * made.actors);
        brood.generations =
            made.generations > brood.generations ? made.generations : brood.generations;
    }
    if (++brood.generations > LIMIT_NESTING) {
        problems_error(census->problems, def->place,
                       "children and spawners are nested past the limit of %d deep", LIMIT_NESTING);
        brood.generations = 0;
    }
    census->broods.items[index] = brood;
    return brood;
}

void check_population(Binder *binder, ActorList actors)
{
    Census census = {.problems = binder->problems};
    ARRAY_RESERVE(&census.broods, 1);
    count_list(&census, actors, 0);
    const Scene *scene = binder->scene;
    for (uint32_t i = 0; binder->files && i < scene->section_count; i++) {
        count_list(&census, scene->sections[i].actors, 0);
    }
    for (uint32_t i = 0; binder->files && i < scene->kinds.count; i++) {
        const ActorDef *kind = scene->kinds.items[i];
        if (count_actor(&census, kind, 0).actors > LIMIT_ACTORS) {
            problems_error(binder->problems, kind->place,
                           "one actor of the kind \"%s\" comes to more than the limit of %d actors",
                           kind->kind, LIMIT_ACTORS);
        }
    }
    int_map_free(&census.index);
    ARRAY_FREE(&census.broods);
}
