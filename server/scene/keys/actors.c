// Makes definitions of kinds and actors.
//
// Every kind gets its place in memory first, so that a spawner can point at one that is not bound
// yet, even its own. A kind that is copied, for an actor or for another kind, is bound on demand;
// meeting one that is still being bound means that it contains itself.

#include <string.h>

#include "scene/keys/tables.h"

static const char HERDER[] = "herder";
static const Node NO_KEYS = {.type = NODE_MAP};

static Draft *draft_of(Binder *binder, const ActorDef *def)
{
    return &binder->drafts.items[def->id - binder->first_id];
}

static ActorDef *new_definition(Binder *binder, Draft draft)
{
    draft.def = ARENA_NEW(binder->arena, ActorDef, 1);
    draft.def->id = binder->first_id + binder->drafts.count;
    ARRAY_PUSH(&binder->drafts, draft);
    return draft.def;
}

static const ActorDef *blank(Binder *binder)
{
    if (!binder->blank) {
        ActorDef *def = ARENA_NEW(binder->arena, ActorDef, 1);
        bind_defaults(binder, ACTOR_KEYS, def);
        def->source = &NO_KEYS;
        binder->blank = def;
    }
    return binder->blank;
}

static int compare_name_with_kind(const void *name, const void *kind)
{
    return strcmp(name, (*(const ActorDef *const *)kind)->kind);
}

const ActorDef *find_kind(const Scene *scene, const char *name)
{
    const ActorDef *const *found = bsearch(name, scene->kinds.items, scene->kinds.count,
                                           sizeof *found, compare_name_with_kind);
    return found ? *found : NULL;
}

static const ActorDef *look_up_kind(Binder *binder, const Node *name)
{
    if (!check_name(binder, "kind", name)) {
        return NULL;
    }
    if (strcmp(name->text, HERDER) == 0) {
        problems_error(binder->problems, name->place,
                       "the kind \"herder\" is the players' own; nothing else can be made of it");
        return NULL;
    }
    const ActorDef *kind = find_kind(binder->scene, name->text);
    if (!kind) {
        ActorList kinds = binder->scene->kinds;
        Suggestion suggestion = {.typed = name->text};
        for (uint32_t i = 0; i < kinds.count; i++) {
            if (!binder_offer(binder, &suggestion, kinds.items[i]->kind)) {
                break;
            }
        }
        problems_error(binder->problems, name->place, "unknown kind \"%s\"%s", name->text,
                       suggestion.best ? did_you_mean(binder, &suggestion)
                                       : "; define it under \"kinds\"");
    }
    return kind;
}

static void link_spawner(Binder *binder, ActorDef *def)
{
    const Node *keys = node_get(def->source, "spawner");
    const Node *name = node_get(keys, "kind"), *route = node_get(keys, "route");
    const ActorDef *kind = name ? look_up_kind(binder, name) : NULL;
    def->spawner.actor = kind;
    if (kind && route) {
        ActorDef *variant = new_definition(binder, (Draft){.role = ROLE_TEMPLATE});
        ARRAY_PUSH(&binder->variants, (Variant){variant, kind, route});
        def->spawner.actor = variant;
    }
}

// A herder takes `flock` as the settings of its own foresight, and is no member.
static void make_herder(Binder *binder, ActorDef *def)
{
    if (def->components & (COMPONENT_BIT(COMPONENT_ROUTE) | COMPONENT_BIT(COMPONENT_VEHICLE))) {
        problems_error(binder->problems, def->place,
                       "a herder is steered by its player, so it takes no route or vehicle");
    }
    def->components &= ~COMPONENT_BIT(COMPONENT_FLOCK);
    def->components |= COMPONENT_BIT(COMPONENT_HERDER);
}

// Makes `def` a copy of `base` with `keys` on top.
static void bind_over(Binder *binder, ActorDef *def, const ActorDef *base, const Node *keys,
                      const char *kind)
{
    uint32_t id = def->id;
    *def = *base;
    def->id = id;
    def->place = keys->place;
    def->kind = kind;
    if (keys->type == NODE_MAP) {
        def->source =
            base->source == &NO_KEYS ? keys : merge_keys(binder->arena, base->source, keys);
    }

    Draft outer = binder->context;
    binder->context = *draft_of(binder, def);
    binder->depth++;
    bind_table(binder, "actor", keys, ACTOR_KEYS, def);
    binder->depth--;
    binder->context = outer;

    if (kind && strcmp(kind, HERDER) == 0) {
        make_herder(binder, def);
    }
    if (node_get(keys, "spawner")) {
        link_spawner(binder, def);
    }
    if (node_get(keys, "obstacle")) {
        resolve_outline(binder, node_get(def->source, "obstacle"), node_get(keys, "obstacle"),
                        &def->obstacle);
    }
    derive_defaults(binder, def);
}

static const ActorDef *base_of(Binder *binder, const Node *keys);

static void bind_kind(Binder *binder, ActorDef *def)
{
    const Node *keys = draft_of(binder, def)->keys;
    if (!keys) {
        return;
    }
    draft_of(binder, def)->keys = NULL;
    draft_of(binder, def)->is_binding = true;
    const Node *name = node_get(keys, "name");
    if (name) {
        problems_error(binder->problems, name->place,
                       "a kind takes no \"name\"; name each of its actors instead");
    }
    binder->depth++;
    const ActorDef *base = base_of(binder, keys);
    binder->depth--;
    bind_over(binder, def, base, keys, def->kind);
    def->name = NULL;
    def->is_partial = !check_components(binder, def, strcmp(def->kind, HERDER) == 0);
    draft_of(binder, def)->is_binding = false;
}

// The kind that the keys name, bound; or else the defaults.
static const ActorDef *base_of(Binder *binder, const Node *keys)
{
    const Node *name = node_get(keys, "kind");
    const ActorDef *kind = name ? look_up_kind(binder, name) : NULL;
    if (!kind || !binder->files) {
        return kind ? kind : blank(binder);
    }
    const Draft *draft = draft_of(binder, kind);
    if (draft->is_binding) {
        problems_error(binder->problems, name->place, "the kind \"%s\" contains itself",
                       name->text);
        return blank(binder);
    }
    if (draft->keys && binder->depth >= LIMIT_NESTING) {
        problems_error(binder->problems, name->place, "kinds are nested past the limit of %d deep",
                       LIMIT_NESTING);
        return blank(binder);
    }
    bind_kind(binder, draft->def);
    return kind;
}

static int compare_kinds(const void *a, const void *b)
{
    return compare_name_with_kind((*(const ActorDef *const *)a)->kind, b);
}

ActorList declare_kinds(Binder *binder, const Node *node)
{
    if (node && node->type != NODE_MAP && node->type != NODE_EMPTY) {
        refuse_value(binder, "kinds", node, "a map from each kind's name to its keys");
    }
    if (!node || !node_get(node, HERDER)) {
        node = node_with(binder->arena, node, HERDER, &NO_KEYS);
    }
    ActorDef **kinds = ARENA_NEW(binder->arena, ActorDef *, node->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        if (check_name(binder, "kinds", node->keys[i])) {
            kinds[count] =
                new_definition(binder, (Draft){.role = ROLE_KIND, .keys = node->items[i]});
            kinds[count++]->kind = node->keys[i]->text;
        }
    }

    // Ids go by name, so that the order that kinds are written in changes nothing.
    qsort(kinds, count, sizeof *kinds, compare_kinds);
    Draft *sorted = ARENA_NEW(&binder->problems->arena, Draft, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = *draft_of(binder, kinds[i]);
        kinds[i]->id = i;
    }
    memcpy(binder->drafts.items, sorted, count * sizeof *sorted);
    return (ActorList){(const ActorDef *const *)kinds, count};
}

void bind_kinds(Binder *binder)
{
    for (uint32_t i = 0; i < binder->scene->kinds.count; i++) {
        bind_kind(binder, binder->drafts.items[i].def);
    }
}

const ActorDef *bind_actor(Binder *binder, const ActorDef *base, const Node *keys)
{
    const Draft *outer = &binder->context;
    Draft draft = {.role = outer->def && outer->role != ROLE_PLACED ? ROLE_TEMPLATE : ROLE_PLACED,
                   .parent = outer->def,
                   .section = outer->section};
    ActorDef *def = new_definition(binder, draft);
    base = base ? base : base_of(binder, keys);
    bind_over(binder, def, base, keys, base->kind);
    if (base->kind && !node_get(keys, "kind")) {
        const Node *name = node_scalar(binder->arena, keys->place, base->kind, true);
        def->source = node_with(binder->arena, def->source, "kind", name);
    }
    def->is_partial = false;
    check_components(binder, def, true);
    if (draft.parent && node_get(def->source, "attach")) {
        problems_error(binder->problems, node_get(def->source, "attach")->place,
                       "a child is attached to its parent, at its \"at\"; it takes no \"attach\"");
    }
    return def;
}

bool read_actors(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type == NODE_SCALAR || (node->type == NODE_MAP && node->count > 0)) {
        return refuse_value(binder, key->name, node, "a list of actors, each after a dash");
    }
    if (node->count > LIMIT_ACTORS || binder->drafts.count + node->count > 2 * LIMIT_ACTORS) {
        problems_error(binder->problems, node->place, "these are past the limit of %d actors",
                       LIMIT_ACTORS);
        return false;
    }
    const ActorDef **actors = ARENA_NEW(binder->arena, const ActorDef *, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        if (node->items[i]->type == NODE_EMPTY) {
            refuse_value(binder, "actor", node->items[i], "a map of keys, as in {key: value}");
        }
        actors[i] = bind_actor(binder, NULL, node->items[i]);
    }
    *(ActorList *)field = (ActorList){actors, node->count};
    return true;
}

void bind_variants(Binder *binder)
{
    for (uint32_t i = 0; i < binder->variants.count; i++) {
        Variant variant = binder->variants.items[i];
        const Node *keys = node_with(binder->arena, NULL, "route", variant.route);
        bind_over(binder, variant.def, variant.kind, keys, variant.kind->kind);
    }
    for (uint32_t i = 0; i < binder->drafts.count; i++) {
        const ActorDef *made = binder->drafts.items[i].def->spawner.actor;
        if (made && binder_first_time(binder, (uintptr_t)made)) {
            check_components(binder, made, true);
        }
    }
}

ActorList list_definitions(Binder *binder)
{
    const ActorDef **all = ARENA_NEW(binder->arena, const ActorDef *, binder->drafts.count);
    for (uint32_t i = 0; i < binder->drafts.count; i++) {
        all[i] = binder->drafts.items[i].def;
    }
    return (ActorList){all, binder->drafts.count};
}
