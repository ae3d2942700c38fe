// Runs all the checks of a loaded scene. Those that are here find cycles of attachment or of
// following, actions whose target lacks the component, and actors outside the world.

#include "scene/checks/checks.h"

#include "scene/bind.h"
#include "scene/keys/tables.h"
#include "scene/scene.h"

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

static void check_cycles(const Directory *directory)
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

static void check_action(const Directory *directory, const Action *action)
{
    Problems *problems = directory->binder->problems;
    ComponentId needs = verb_component(action->verb);
    if (needs == COMPONENT_COUNT) {
        return;
    }
    for (uint32_t i = 0; i < action->actors.count; i++) {
        const ActorDef *target = directory_find(directory, action->actors.items[i]);
        if (target && surely_lacks(target, needs)) {
            problems_warn(
                problems, action->place, "\"%s\" does nothing to \"%s\": it has no \"%s\"",
                VERB_NAMES[action->verb], action->actors.items[i], COMPONENT_NAMES[needs]);
        }
    }
    const ActorDef *maker =
        action->spawned_by ? directory_find(directory, action->spawned_by) : NULL;
    if (maker && maker->spawner.actor && surely_lacks(maker->spawner.actor, needs)) {
        problems_warn(problems, action->place,
                      "\"%s\" does nothing to what \"%s\" makes: that has no \"%s\"",
                      VERB_NAMES[action->verb], action->spawned_by, COMPONENT_NAMES[needs]);
    }
}

static void check_list(void *directory, ActionList actions)
{
    for (uint32_t i = 0; i < actions.count; i++) {
        check_action(directory, &actions.items[i]);
    }
}

static void check_targets(const Directory *directory)
{
    scene_visit_actions(directory->binder->scene, check_list, (void *)directory);
}

// An obstacle may well lie off the map, and a timer has no need of a place.
static void check_position(Binder *binder, const Draft *draft)
{
    const ComponentSet needs_ground =
        BODY_COMPONENTS | COMPONENT_BIT(COMPONENT_SPAWNER) | COMPONENT_BIT(COMPONENT_PEN) |
        COMPONENT_BIT(COMPONENT_PLAYER_START) | COMPONENT_BIT(COMPONENT_CONTROL_POINT);
    const ActorDef *def = draft->def;
    const Node *at = node_get(def->source, "at");
    Vec2 size = binder->scene->size;
    if (at && draft->role == ROLE_PLACED && !draft->parent && !def->attach.to && size.x > 0 &&
        def->components & needs_ground && !box_contains((Box){{0, 0}, size}, def->at)) {
        problems_warn(binder->problems, at->place, "this is outside the world, which is %g by %g",
                      size.x, size.y);
    }
}

void check_scene(Binder *binder)
{
    Directory directory = {.binder = binder};
    for (uint32_t i = 0; i < binder->drafts.count; i++) {
        const Draft *draft = &binder->drafts.items[i];
        if (draft->def->name) {
            directory_add(&directory, draft);
        }
        check_position(binder, draft);
    }
    for (uint32_t i = 0; i < binder->references.count; i++) {
        if (binder->references.items[i].referent == DEFINES_TAG) {
            name_map_set(&directory.tags, binder->references.items[i].name->text, 0);
        }
    }
    check_references(&directory);
    check_script_tags(&directory);
    check_fixed_names(binder);
    check_cycles(&directory);
    check_routes(&directory);
    check_targets(&directory);
    check_population(binder, binder->scene->actors);
    name_map_free(&directory.actors);
    name_map_free(&directory.tags);
}
