// Warns of routes that cannot work as they were meant to: those with no free seat to move to, and
// those with a point that their random order never picks.

#include "base/hash.h"
#include "scene/checks/checks.h"

enum {
    // Pairs of points compared and actions read, in the whole scene. Past it, reach goes unchecked.
    REACH_ALLOWANCE = 4000000
};

// The distinct points of a list, shared by all the routes that name the same ones.
typedef struct Circuit {
    const ActorDef **points;
    uint32_t count; // 0 if some point is unknown, or changes the route
    uint64_t seats; // UINT64_MAX if there is no limit
    uint64_t travellers;
} Circuit;

typedef struct Survey {
    const Directory *directory;
    Problems *problems;
    IntMap index; // of circuits, by a list's address and by the hash of its names
    ARRAY(Circuit) circuits;
    uint64_t work;
    Arena arena;
} Survey;

static bool redirects(const ControlPointDef *point)
{
    bool changes = point->override.order || point->override.has_points;
    for (uint32_t i = 0; i < point->actions.count && i < LIMIT_PROPERTIES; i++) {
        Verb verb = point->actions.items[i].verb;
        changes |= verb == VERB_OVERRIDE || verb == VERB_DESTROY;
    }
    return changes;
}

static Circuit *find_circuit(Survey *survey, NameList names)
{
    uint32_t index = int_map_get(&survey->index, (uintptr_t)names.items);
    if (index != INT_MAP_ABSENT) {
        return &survey->circuits.items[index];
    }
    Circuit circuit = {.points = ARENA_NEW(&survey->arena, const ActorDef *, names.count)};
    NameMap seen = {0};
    uint64_t hash = 0;
    bool is_plain = true;
    for (uint32_t i = 0; i < names.count; i++) {
        const ActorDef *point = directory_find(survey->directory, names.items[i]);
        is_plain &= point && point->name && !redirects(&point->control_point);
        if (is_plain && name_map_add(&seen, names.items[i], i) == i) {
            int32_t seats = point->control_point.max_actors;
            circuit.points[circuit.count++] = point;
            circuit.seats = seats < 0 || circuit.seats == UINT64_MAX
                                ? UINT64_MAX
                                : circuit.seats + (uint64_t)seats;
            hash += hash_text(names.items[i]);
        }
    }
    name_map_free(&seen);
    circuit.count *= is_plain;
    hash *= is_plain;

    index = int_map_get(&survey->index, hash);
    if (index == INT_MAP_ABSENT) {
        index = survey->circuits.count;
        ARRAY_PUSH(&survey->circuits, circuit);
        int_map_set(&survey->index, hash, index);
    }
    int_map_set(&survey->index, (uintptr_t)names.items, index);
    return &survey->circuits.items[index];
}

typedef struct Candidate {
    float distance;
    int32_t priority;
    uint32_t index;
} Candidate;

static int compare_candidates(const void *a, const void *b)
{
    const Candidate *left = a, *right = b;
    if (left->distance != right->distance) {
        return left->distance < right->distance ? -1 : 1;
    }
    return left->index < right->index ? -1 : 1;
}

static uint32_t keep_highest(Candidate *candidates, uint32_t count)
{
    int32_t highest = INT32_MIN;
    for (uint32_t i = 0; i < count; i++) {
        highest = candidates[i].priority > highest ? candidates[i].priority : highest;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (candidates[i].priority == highest) {
            candidates[kept++] = candidates[i];
        }
    }
    return kept;
}

// What a random order may pick at `from`, where the point `here`, if any, is.
static uint32_t list_candidates(const Circuit *circuit, const OrderDef *order, Vec2 from,
                                uint32_t here, Candidate *candidates)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < circuit->count; i++) {
        const ActorDef *point = circuit->points[i];
        if (i != here) {
            candidates[count++] = (Candidate){vec2_distance_squared(from, point->at),
                                              point->control_point.priority, i};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    count = order->priority == PRIORITY_ALWAYS ? keep_highest(candidates, count) : count;
    count = order->nearest > 0 && order->nearest < count ? order->nearest : count;
    return order->priority == PRIORITY_IN_RANGE ? keep_highest(candidates, count) : count;
}

static void check_reach(Survey *survey, const Circuit *circuit, const OrderDef *order, Vec2 start)
{
    uint32_t count = circuit->count;
    uint64_t work = (uint64_t)count * count;
    if (order->type != ORDER_RANDOM ||
        (order->nearest == 0 && order->priority == PRIORITY_IGNORE) ||
        survey->work + work > REACH_ALLOWANCE) {
        return;
    }
    survey->work += work;
    Candidate *candidates = ARENA_NEW(&survey->arena, Candidate, count);
    uint32_t *queue = ARENA_NEW(&survey->arena, uint32_t, count + 1);
    bool *reached = ARENA_NEW(&survey->arena, bool, count);
    queue[0] = count; // the start, which is no point
    for (uint32_t next = 0, end = 1; next < end; next++) {
        uint32_t here = queue[next];
        Vec2 from = here < count ? circuit->points[here]->at : start;
        for (uint32_t i = list_candidates(circuit, order, from, here, candidates); i-- > 0;) {
            if (!reached[candidates[i].index]) {
                reached[candidates[i].index] = true;
                queue[end++] = candidates[i].index;
            }
        }
    }
    uint32_t missed = 0, first = 0;
    for (uint32_t i = count; i-- > 0;) {
        missed += !reached[i];
        first = reached[i] ? first : i;
    }
    if (missed > 0) {
        problems_warn(survey->problems, order->place,
                      "under this order the point \"%s\"%s can never be reached",
                      circuit->points[first]->name,
                      missed > 1 ? arena_format(&survey->arena, " and %u more", missed - 1) : "");
    }
}

static void check_route(Survey *survey, const ActorDef *def, uint32_t travellers, Vec2 start)
{
    if (!(def->components & COMPONENT_BIT(COMPONENT_ROUTE)) || def->route.points.count < 2) {
        return;
    }
    Circuit *circuit = find_circuit(survey, def->route.points);
    if (circuit->count < 2) {
        return;
    }
    check_reach(survey, circuit, def->route.order, start);
    bool had_room = circuit->travellers < circuit->seats;
    circuit->travellers += def->lifespan > 0 ? 0 : travellers;
    const Node *points = node_get(node_get(def->source, "route"), "points");
    if (had_room && circuit->travellers >= circuit->seats) {
        problems_warn(survey->problems, points ? points->place : def->place,
                      "these points have %llu seats and as many actors or more, who will fill them "
                      "and wait on each other for ever",
                      (unsigned long long)circuit->seats);
    }
}

// An override that gives both the points and the order is a whole route, which starts from `start`.
static void check_override(Survey *survey, const OverrideDef *override, Vec2 start)
{
    if (override->order && override->points.count >= 2) {
        check_reach(survey, find_circuit(survey, override->points), override->order, start);
    }
}

// An action that names nobody is for an actor that has come to its holder.
static void check_overriding_actions(Survey *survey, ActionList actions, Vec2 holder)
{
    for (uint32_t i = 0; i < actions.count && survey->work < REACH_ALLOWANCE; i++) {
        survey->work += i > 0;
        const Action *action = &actions.items[i];
        if (action->verb == VERB_OVERRIDE && !action->has_actors && !action->tag &&
            !action->spawned_by) {
            check_override(survey, &action->override, holder);
        }
    }
}

void check_routes(const Directory *directory)
{
    const Binder *binder = directory->binder;
    Survey survey = {.directory = directory, .problems = binder->problems};
    for (uint32_t i = 0; i < binder->drafts.count; i++) {
        const Draft *draft = &binder->drafts.items[i];
        const ActorDef *def = draft->def;
        if (draft->role == ROLE_PLACED) {
            check_route(&survey, def, 1, def->at);
            check_override(&survey, &def->control_point.override, def->at);
            check_overriding_actions(&survey, def->control_point.actions, def->at);
            check_overriding_actions(&survey, def->trigger.tasks, def->at);
        }
        if (draft->role == ROLE_PLACED && def->spawner.actor) {
            check_route(&survey, def->spawner.actor, def->spawner.count, def->at);
        }
    }
    int_map_free(&survey.index);
    ARRAY_FREE(&survey.circuits);
    arena_free(&survey.arena);
}
