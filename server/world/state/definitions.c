#include "world/state/definitions.h"

#include "base/int_map.h"
#include "scene/bind.h"

// A made id is this bit, then which recipe, then which of the definitions that the recipe gives.
#define MADE_BIT (1U << 31)
enum {
    PART_BITS = 12,
    MOST_RECIPES = 1 << (31 - PART_BITS),
};

STATE_TYPES_BEGIN
typedef struct Recipe {
    Block text; // empty while the entry is free
    uint32_t holders;
    uint32_t is_action;
} Recipe;
STATE_TYPES_END

typedef struct Bound {
    Arena arena;
    ActorList actors;
    const Action *action;
} Bound;

typedef struct Definitions {
    ARRAY(Recipe) recipes;
    ARRAY(uint32_t) free_recipes;
    ARRAY(uint32_t) unheld; // to free at the end of the tick, unless held again by then
    ARRAY(Bound) bound;     // one for each recipe
    IntMap by_text;
} Definitions;

static uint32_t recipe_of(DefId id)
{
    return (id & ~MADE_BIT) >> PART_BITS;
}

static DefId first_id(uint32_t recipe)
{
    return MADE_BIT | recipe << PART_BITS;
}

const ActorDef *definition_actor(const World *world, DefId id)
{
    const Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    if (!(id & MADE_BIT)) {
        return world->scene->definitions.items[id];
    }
    return definitions->bound.items[recipe_of(id)].actors.items[id - first_id(recipe_of(id))];
}

const ActorDef *actor_def(const World *world, Slot slot)
{
    return definition_actor(world, world->definitions.items[slot]);
}

const Action *definition_action(const World *world, DefId id)
{
    const Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    return definitions->bound.items[recipe_of(id)].action;
}

// For a restored world, in which a free recipe has nothing bound. Null if there is no such recipe.
static const Bound *find_bound(const World *world, DefId id)
{
    const Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    bool exists = id & MADE_BIT && recipe_of(id) < definitions->bound.count;
    return exists ? &definitions->bound.items[recipe_of(id)] : NULL;
}

bool definition_is_actor(const World *world, DefId id)
{
    const Bound *bound = find_bound(world, id);
    return bound ? id - first_id(recipe_of(id)) < bound->actors.count
                 : id < world->scene->definitions.count;
}

bool definition_is_action(const World *world, DefId id)
{
    const Bound *bound = find_bound(world, id);
    return bound && bound->action;
}

static bool bind_text(const World *world, uint32_t recipe, const char *text, bool is_action,
                      Bound *bound, Error *error)
{
    const Node *keys = node_parse(&bound->arena, text, error);
    if (!keys) {
        return false;
    }
    if (is_action) {
        Action *action = ARENA_NEW(&bound->arena, Action, 1);
        bound->action = action;
        return scene_bind_action(world->scene, keys, true, &bound->arena, action, error);
    }
    // Nothing new can be made of the players' kind, but a herder's script can add to its herder.
    const ActorDef *herder = world->scene->herder;
    const Node *kind = node_get(keys, "kind");
    bool is_herder = kind && kind->type == NODE_SCALAR && strcmp(kind->text, herder->kind) == 0;
    return scene_bind_actor(world->scene, is_herder ? herder : NULL, keys, first_id(recipe),
                            &bound->arena, &bound->actors, error) &&
           (bound->actors.count <= 1U << PART_BITS ||
            error_set(error, "an actor made while the world runs can have at most %d parts",
                      1 << PART_BITS));
}

static bool make(World *world, const Node *keys, bool is_action, DefId *id, Error *error)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    const char *text = node_print(&world->scratch, keys);
    uint64_t key = hash_text(text) + is_action;
    uint32_t recipe = int_map_get(&definitions->by_text, key);
    if (recipe != INT_MAP_ABSENT) {
        *id = first_id(recipe);
        return true;
    }

    uint32_t free_count = definitions->free_recipes.count;
    recipe =
        free_count ? definitions->free_recipes.items[free_count - 1] : definitions->recipes.count;
    if (recipe >= MOST_RECIPES) {
        return error_set(error, "more than %d different actors and actions are in use",
                         MOST_RECIPES);
    }
    Bound bound = {0};
    if (!bind_text(world, recipe, text, is_action, &bound, error)) {
        arena_free(&bound.arena);
        return false;
    }
    if (free_count) {
        definitions->free_recipes.count--;
    } else {
        ARRAY_RESIZE(&definitions->recipes, recipe + 1);
        ARRAY_RESIZE(&definitions->bound, recipe + 1);
    }
    definitions->bound.items[recipe] = bound;
    definitions->recipes.items[recipe].is_action = is_action;
    heap_store(&world->heap, &definitions->recipes.items[recipe].text, text, strlen(text) + 1);
    int_map_set(&definitions->by_text, key, recipe);
    ARRAY_PUSH(&definitions->unheld, recipe);
    *id = first_id(recipe);
    return true;
}

const ActorDef *definition_make_actor(World *world, const ActorDef *base, const Node *keys,
                                      Error *error)
{
    // A recipe stands alone, so that it does not have to hold its base.
    if (base) {
        ActorList merged;
        if (!scene_bind_actor(world->scene, base, keys, 0, &world->scratch, &merged, error)) {
            return NULL;
        }
        keys = merged.items[0]->source;
    }
    DefId id = 0;
    return make(world, keys, false, &id, error) ? definition_actor(world, id) : NULL;
}

bool definition_make_action(World *world, const Node *keys, DefId *id, Error *error)
{
    return make(world, keys, true, id, error);
}

void definition_hold(World *world, DefId id)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    if (id & MADE_BIT) {
        definitions->recipes.items[recipe_of(id)].holders++;
    }
}

void definition_release(World *world, DefId id)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    assert(!(id & MADE_BIT) || definitions->recipes.items[recipe_of(id)].holders > 0);
    if (id & MADE_BIT && --definitions->recipes.items[recipe_of(id)].holders == 0) {
        ARRAY_PUSH(&definitions->unheld, recipe_of(id));
    }
}

static void forget(World *world, uint32_t index)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    Recipe *recipe = &definitions->recipes.items[index];
    if (recipe->text.size > 0) {
        int_map_remove(&definitions->by_text,
                       hash_text(heap_at(&world->heap, recipe->text)) + recipe->is_action);
        heap_free(&world->heap, &recipe->text);
        *recipe = (Recipe){0};
        arena_free(&definitions->bound.items[index].arena);
        ARRAY_PUSH(&definitions->free_recipes, index);
    }
}

static void forget_unheld(World *world)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    for (uint32_t i = 0; i < definitions->unheld.count; i++) {
        if (definitions->recipes.items[definitions->unheld.items[i]].holders == 0) {
            forget(world, definitions->unheld.items[i]);
        }
    }
    definitions->unheld.count = 0;
}

static void forget_all(World *world)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    for (uint32_t i = 0; i < definitions->recipes.count; i++) {
        forget(world, i);
    }
    definitions->unheld.count = 0;
}

static void definitions_close(World *world)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    for (uint32_t i = 0; i < definitions->bound.count; i++) {
        arena_free(&definitions->bound.items[i].arena);
    }
    ARRAY_FREE(&definitions->bound);
    int_map_free(&definitions->by_text);
}

static bool is_free(const World *world, uint32_t recipe)
{
    const Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    return definitions->recipes.items[recipe].text.size == 0;
}

static bool bind_recipes(World *world, Error *error)
{
    Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    ARRAY_RESIZE(&definitions->bound, definitions->recipes.count);
    for (uint32_t i = 0; i < definitions->recipes.count; i++) {
        Recipe *recipe = &definitions->recipes.items[i];
        recipe->holders = 0;
        if (is_free(world, i)) {
            continue;
        }
        const char *text = heap_at(&world->heap, recipe->text);
        if (!bind_text(world, i, text, recipe->is_action, &definitions->bound.items[i], error)) {
            return error_set(error, "the saved world has keys that are refused: %s",
                             error->message);
        }
        int_map_set(&definitions->by_text, hash_text(text) + recipe->is_action, i);
    }
    return true;
}

static bool hold_for_actors(World *world, Error *error)
{
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        DefId id = world->definitions.items[slot];
        if (actor_at(world, slot)->stage == STAGE_FREE) {
            continue;
        }
        if (!definition_is_actor(world, id) || actor_def(world, slot)->is_partial ||
            actor_at(world, slot)->components & ~actor_def(world, slot)->components) {
            return error_set(error, "the saved world is damaged, or is of another scene");
        }
        definition_hold(world, id);
    }
    return true;
}

static bool definitions_restored(World *world, Error *error)
{
    const Definitions *definitions = world->states[SYSTEM_DEFINITIONS];
    uint32_t count = definitions->recipes.count;
    bool is_sound = count <= MOST_RECIPES &&
                    state_lists_exactly(world, definitions->free_recipes.items,
                                        definitions->free_recipes.count, count, is_free);
    for (uint32_t i = 0; i < definitions->unheld.count; i++) {
        is_sound &= definitions->unheld.items[i] < count;
    }
    return is_sound ? bind_recipes(world, error) && hold_for_actors(world, error)
                    : state_refuse(error, "definitions");
}

static bool has_text(const void *recipe)
{
    return ((const Recipe *)recipe)->text.size > 0;
}

static const StateRule RECIPE_RULES[] = {
    {RULE_TEXT_BLOCK(Recipe, text, UINT32_MAX), .applies = has_text},
    {RULE_FLAG(Recipe, is_action)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Definitions, recipes), .rules = RECIPE_RULES},
    {STATE_ARRAY(2, Definitions, free_recipes)},
    {STATE_ARRAY(3, Definitions, unheld)},
    {0},
};

const System DEFINITIONS_SYSTEM = {
    .id = SYSTEM_DEFINITIONS,
    .size = sizeof(Definitions),
    .fields = FIELDS,
    .close = definitions_close,
    .restored = definitions_restored,
    .scene_loading = forget_all,
    .phases[PHASE_DESPAWN] = forget_unheld,
};
