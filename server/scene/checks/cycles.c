// Finds the ways in which definitions can lead back to themselves: by attachment, or by following.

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
