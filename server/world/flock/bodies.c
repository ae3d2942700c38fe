// Keeps each body's row in step with its actor.

#include "world/flock/bodies.h"

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/flock/body_state.h"

static GridLink *find_row(const Bodies *bodies, Slot slot)
{
    GridLink *row = TABLE_FIND(&bodies->free, slot);
    return row ? row : TABLE_FIND(&bodies->driven, slot);
}

const BodySettings *body_find_settings(const Bodies *bodies, Slot slot)
{
    const GridLink *row = find_row(bodies, slot);
    return row ? bodies_settings_at(bodies, row->traits) : NULL;
}

BodySettings body_settings(World *world, Slot slot)
{
    const BodySettings *known = body_find_settings(bodies_of(world), slot);
    if (known) {
        return *known;
    }
    BodySettings settings = {0};
    settings_read_flock(world, &actor_def(world, slot)->flock, &settings.traits);
    return settings;
}

HeededTags body_tags(World *world, Slot slot)
{
    const Bodies *bodies = bodies_of(world);
    const GridLink *row = find_row(bodies, slot);
    return row ? *settings_tags(&bodies->pool, row->traits)
               : settings_read_tags(world, &actor_def(world, slot)->flock);
}

static bool has_own_driver(const World *world, Slot slot)
{
    return actor_has(world, slot, COMPONENT_HERDER) || actor_has(world, slot, COMPONENT_VEHICLE);
}

static Role choose_role(const World *world, Slot slot, const BodySettings *settings)
{
    if (actor_at(world, slot)->stage != STAGE_PLAYING) {
        return ROLE_ABSENT;
    }
    bool is_active = actor_is_active(world, slot, COMPONENT_FLOCK) ||
                     actor_is_active(world, slot, COMPONENT_ROUTE);
    if (is_active && !has_own_driver(world, slot) && !actor_is_carried(world, slot)) {
        return ROLE_FREE;
    }
    bool is_part = settings->hull_radius > 0 || attachment_parent(world, slot) != NO_SLOT;
    return is_part ? ROLE_PART : ROLE_DRIVEN;
}

static void stop_coasting(Bodies *bodies, Slot slot)
{
    if (slot < bodies->held.count) {
        bodies->held.items[slot] = (Vec2){0, 0};
    }
}

// The velocity that steering found for it is for a body that is no longer there.
static void note_disturbance(Bodies *bodies, Slot slot)
{
    if (bodies->is_steered && TABLE_FIND(&bodies->free, slot)) {
        bodies->flags.items[slot] |= BODY_WAS_DISTURBED;
        ARRAY_PUSH(&bodies->disturbed, slot);
    }
    stop_coasting(bodies, slot);
    body_search_note(bodies, slot);
}

static void remove_row(Bodies *bodies, Slot slot)
{
    TABLE_REMOVE(&bodies->free, slot);
    TABLE_REMOVE(&bodies->driven, slot);
}

void body_set_settings(World *world, Slot slot, BodySettings settings, HeededTags tags)
{
    Bodies *bodies = bodies_of(world);
    settings.traits.radius = actor_at(world, slot)->radius;
    settings.traits.max_speed = actor_at(world, slot)->max_speed;
    settings.is_herder = actor_has(world, slot, COMPONENT_HERDER);
    settings.flocks = actor_is_active(world, slot, COMPONENT_FLOCK) && !settings.is_herder;
    settings.role = (uint16_t)choose_role(world, slot, &settings);
    if (slot >= bodies->flags.count) {
        ARRAY_RESIZE(&bodies->flags, slot + 1);
    }

    GridLink row = {slot, settings_acquire(&bodies->pool, &settings, &tags)};
    const GridLink *old = find_row(bodies, slot);
    if (old) {
        settings_release(&bodies->pool, old->traits);
    }
    stop_coasting(bodies, slot);
    BodyTable *table = settings.role == ROLE_FREE ? &bodies->free : &bodies->driven;
    if (TABLE_FIND(table, slot)) {
        *TABLE_GET(table, slot) = row;
    } else {
        note_disturbance(bodies, slot);
        remove_row(bodies, slot);
        slot_index_set(&table->index, slot, table->count);
        ARRAY_PUSH(table, row);
    }

    bool stands = settings.role != ROLE_ABSENT && settings.role != ROLE_FREE &&
                  !has_own_driver(world, slot) && !actor_is_carried(world, slot);
    if (stands) {
        world->motions.items[slot].velocity = (Vec2){0, 0};
    }
}

void bodies_refresh(World *world, Slot slot)
{
    if (actor_is_body(world, slot) && actor_at(world, slot)->stage == STAGE_PLAYING) {
        body_set_settings(world, slot, body_settings(world, slot), body_tags(world, slot));
    }
}

void bodies_set_hull(World *world, Slot slot, float radius, float half_length)
{
    assert(actor_is_body(world, slot) && radius > 0 && half_length >= 0);
    BodySettings settings = body_settings(world, slot);
    settings.hull_radius = radius;
    settings.hull_half_length = half_length;
    body_set_settings(world, slot, settings, body_tags(world, slot));
}

void bodies_visit_driven(const World *world, HullVisitor *visit, void *context)
{
    const Bodies *bodies = bodies_of(world);
    for (uint32_t i = 0; i < bodies->driven.count; i++) {
        GridLink row = bodies->driven.items[i];
        const BodySettings *settings = bodies_settings_at(bodies, row.traits);
        if (settings->role == ROLE_ABSENT ||
            TABLE_FIND(&bodies->free, attachment_root(world, row.id))) {
            continue;
        }
        Vec2 centre = actor_position(world, row.id);
        Vec2 half =
            vec2_scale(trig_direction(world->headings.items[row.id]), settings->hull_half_length);
        float radius = settings->hull_radius > 0 ? settings->hull_radius : settings->traits.radius;
        visit(context, row.id, (Edge){vec2_subtract(centre, half), vec2_add(centre, half), radius});
    }
}

void bodies_want_velocity(World *world, Slot slot, Vec2 velocity, float rate_per_s)
{
    Bodies *bodies = bodies_of(world);
    Pull *pull = TABLE_FIND(&bodies->pulls, slot);
    pull = pull ? pull : TABLE_ADD(&bodies->pulls, slot);
    Vec2 lacking = vec2_subtract(velocity, world->motions.items[slot].velocity);
    pull->acceleration = vec2_add_scaled(pull->acceleration, lacking, rate_per_s);
}

bool bodies_met_only_ground(const World *world, Slot slot)
{
    return bodies_of(world)->flags.items[slot] & BODY_MET_ONLY_GROUND;
}

float bodies_largest_radius(const World *world)
{
    const SettingsPool *pool = &bodies_of(world)->pool;
    float largest = 0;
    for (uint32_t i = 0; i < pool->shared.count; i++) {
        const SharedSettings *shared = &pool->shared.items[i];
        largest = float_max(largest, shared->users > 0 ? shared->settings.traits.radius : 0);
    }
    return largest;
}

static bool verb_push(World *world, const Action *action, Slot slot, const ActionContext *context,
                      Error *error)
{
    (void)context, (void)error;
    Bodies *bodies = bodies_of(world);
    bool is_free = TABLE_FIND(&bodies->free, slot) != NULL;
    bool drives =
        has_own_driver(world, slot) && actor_is_live(world, slot) && !actor_is_carried(world, slot);
    if (!is_free && !drives) {
        return true;
    }
    Vec2 *velocity = &world->motions.items[slot].velocity;
    Vec2 pushed =
        vec2_limit(vec2_add(*velocity, action->velocity), actor_at(world, slot)->max_speed);
    if (is_free && bodies->is_steered) { // its motion no longer reads the actor's velocity
        bodies_want_velocity(world, slot, pushed, TICKS_PER_SECOND);
    }
    *velocity = pushed;
    stop_coasting(bodies, slot);
    SYSTEMS_CALL(pushed, world, slot)
    return true;
}

static void body_begins_play(World *world, Slot slot)
{
    bodies_refresh(world, slot);
    body_search_note(bodies_of(world), slot);
}

static void actor_changed(World *world, Slot slot, uint32_t changes)
{
    if (changes & (CHANGE_APPEARANCE | CHANGE_ATTACHMENT)) {
        bodies_refresh(world, slot);
    }
    if (changes & CHANGE_MOVED && actor_is_body(world, slot)) {
        note_disturbance(bodies_of(world), slot);
    }
}

static void forget_actor(World *world, Slot slot)
{
    Bodies *bodies = bodies_of(world);
    const GridLink *row = find_row(bodies, slot);
    if (row) {
        settings_release(&bodies->pool, row->traits);
        remove_row(bodies, slot);
        bodies->flags.items[slot] = 0;
    }
    TABLE_REMOVE(&bodies->pulls, slot);
    TABLE_REMOVE(&bodies->timed_threats, slot);
}

// Herders and vehicles write their motion with no word to anyone, in the phase before this.
static void driven_bodies_have_moved(World *world)
{
    bodies_of(world)->search.loose_is_sorted = false;
}

static bool has_row_if_due(const World *world, Slot slot)
{
    const Bodies *bodies = bodies_of(world);
    int rows =
        (TABLE_FIND(&bodies->free, slot) != NULL) + (TABLE_FIND(&bodies->driven, slot) != NULL);
    return rows == 1 || (rows == 0 && !(actor_is_body(world, slot) &&
                                        actor_at(world, slot)->stage == STAGE_PLAYING));
}

static bool count_users(Bodies *bodies, const BodyTable *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        GridLink row = table->items[i];
        if (row.id >= bodies->flags.count || row.traits >= bodies->pool.shared.count) {
            return false;
        }
        // A hull is a row of circles, so a thin one is a great many.
        const BodySettings *settings = bodies_settings_at(bodies, row.traits);
        if ((settings->role == ROLE_FREE) != (table == &bodies->free) ||
            settings->hull_half_length > 100 * settings->hull_radius) {
            return false;
        }
        bodies->pool.shared.items[row.traits].users++;
    }
    return true;
}

static bool is_unused(const World *world, uint32_t settings)
{
    return bodies_of(world)->pool.shared.items[settings].users == 0;
}

static bool bodies_restored(World *world, Error *error)
{
    Bodies *bodies = bodies_of(world);
    SettingsPool *pool = &bodies->pool;
    for (uint32_t i = 0; i < pool->shared.count; i++) {
        pool->shared.items[i].users = 0;
    }
    bool is_sound = count_users(bodies, &bodies->free) && count_users(bodies, &bodies->driven) &&
                    state_lists_exactly(world, pool->unused.items, pool->unused.count,
                                        pool->shared.count, is_unused);
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        is_sound &= has_row_if_due(world, slot);
    }
    settings_rebuild(pool);
    return is_sound || state_refuse(error, "bodies");
}

static void close_bodies(World *world)
{
    Bodies *bodies = bodies_of(world);
    settings_close(&bodies->pool);
    crowd_free(&bodies->crowd);
    bands_free(&bodies->bands);
    body_search_free(&bodies->search);
    for (uint32_t i = 0; i < bodies->workers.count; i++) {
        ARRAY_FREE(&bodies->workers.items[i].edges);
    }
    ARRAY_FREE(&bodies->workers);
    ARRAY_FREE(&bodies->driven_circles);
    ARRAY_FREE(&bodies->threats);
    ARRAY_FREE(&bodies->may_coast);
    ARRAY_FREE(&bodies->disturbed);
}

static const StateRule PULL_RULES[] = {
    {RULE_LENGTHS(Pull, acceleration)},
    {0},
};

static const StateRule TIMED_THREAT_RULES[] = {
    {RULE_FLOATS(TimedThreat, reach, 1, 100)},
    {RULE_FLOATS(TimedThreat, strength, 1, 100)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Bodies, free), .only_for = BODY_COMPONENTS},
    {STATE_TABLE(2, Bodies, driven), .only_for = BODY_COMPONENTS},
    {STATE_ARRAY(3, Bodies, pool.shared), .rules = SETTINGS_RULES},
    {STATE_ARRAY(4, Bodies, pool.unused)},
    {STATE_ARRAY(5, Bodies, flags)},
    {STATE_TABLE(6, Bodies, pulls), .rules = PULL_RULES, .only_for = BODY_COMPONENTS},
    {STATE_TABLE(7, Bodies, timed_threats), .rules = TIMED_THREAT_RULES},
    {STATE_ARRAY(8, Bodies, pool.tags), .rules = SYMBOL_RULES},
    {STATE_ARRAY(9, Bodies, held), .rules = POINT_RULES},
    {0},
};

const System BODIES_SYSTEM = {
    .id = SYSTEM_BODIES,
    .size = sizeof(Bodies),
    .fields = FIELDS,
    .close = close_bodies,
    .restored = bodies_restored,
    .serves = BODY_COMPONENTS,
    .begin_play = body_begins_play,
    .changed = actor_changed,
    .forget = forget_actor,
    .phases = {[PHASE_STEER] = bodies_steer,
               [PHASE_MOVE] = bodies_move,
               [PHASE_ATTACH] = driven_bodies_have_moved},
    .verbs[VERB_PUSH] = verb_push,
};
