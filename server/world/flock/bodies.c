// Keeps each body's row in step with its actor.

#include "world/flock/bodies.h"

#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/flock/body_state.h"

static GridLink *find_row(const Bodies *bodies, Slot slot)
{
    GridLink *row = TABLE_FIND(&bodies->free, slot);
    return row ? row : TABLE_FIND(&bodies->driven, slot);
}

const Temper *body_find_temper(const Bodies *bodies, Slot slot)
{
    const GridLink *row = find_row(bodies, slot);
    return row ? bodies_temper_at(bodies, row->traits) : NULL;
}

Temper body_temper(World *world, Slot slot)
{
    const Temper *known = body_find_temper(bodies_of(world), slot);
    if (known) {
        return *known;
    }
    Temper temper = {0};
    flock_read_settings(world, &actor_def(world, slot)->flock, &temper.traits);
    return temper;
}

static bool has_own_driver(const World *world, Slot slot)
{
    return actor_has(world, slot, COMPONENT_HERDER) || actor_has(world, slot, COMPONENT_VEHICLE);
}

static Role choose_role(const World *world, Slot slot, const Temper *temper)
{
    if (actor_at(world, slot)->stage != STAGE_PLAYING) {
        return ROLE_ABSENT;
    }
    bool is_active = actor_is_active(world, slot, COMPONENT_FLOCK) ||
                     actor_is_active(world, slot, COMPONENT_ROUTE);
    if (is_active && !has_own_driver(world, slot) && !actor_is_carried(world, slot)) {
        return ROLE_FREE;
    }
    bool is_part = temper->hull_radius > 0 || attachment_parent(world, slot) != NO_SLOT;
    return is_part ? ROLE_PART : ROLE_DRIVEN;
}

// The velocity that steering found for it is for a body that is no longer there.
static void note_disturbance(Bodies *bodies, Slot slot)
{
    if (bodies->is_steered && TABLE_FIND(&bodies->free, slot)) {
        bodies->flags.items[slot] |= BODY_WAS_DISTURBED;
        ARRAY_PUSH(&bodies->disturbed, slot);
    }
    body_search_note(bodies, slot);
}

static void remove_row(Bodies *bodies, Slot slot)
{
    TABLE_REMOVE(&bodies->free, slot);
    TABLE_REMOVE(&bodies->driven, slot);
}

void body_set_temper(World *world, Slot slot, Temper temper)
{
    Bodies *bodies = bodies_of(world);
    temper.traits.radius = actor_at(world, slot)->radius;
    temper.traits.max_speed = actor_at(world, slot)->max_speed;
    temper.is_herder = actor_has(world, slot, COMPONENT_HERDER);
    temper.flocks = actor_is_active(world, slot, COMPONENT_FLOCK) && !temper.is_herder;
    temper.role = (uint16_t)choose_role(world, slot, &temper);
    if (slot >= bodies->flags.count) {
        ARRAY_RESIZE(&bodies->flags, slot + 1);
    }

    GridLink row = {slot, tempers_take(&bodies->tempers, &temper)};
    const GridLink *old = find_row(bodies, slot);
    if (old) {
        tempers_release(&bodies->tempers, old->traits);
    }
    BodyTable *table = temper.role == ROLE_FREE ? &bodies->free : &bodies->driven;
    if (TABLE_FIND(table, slot)) {
        *TABLE_GET(table, slot) = row;
    } else {
        note_disturbance(bodies, slot);
        remove_row(bodies, slot);
        slot_index_set(&table->index, slot, table->count);
        ARRAY_PUSH(table, row);
    }

    bool stands = temper.role != ROLE_ABSENT && temper.role != ROLE_FREE &&
                  !has_own_driver(world, slot) && !actor_is_carried(world, slot);
    if (stands) {
        world->motions.items[slot].velocity = (Vec2){0, 0};
    }
}

void bodies_refresh(World *world, Slot slot)
{
    if (actor_is_body(world, slot) && actor_at(world, slot)->stage == STAGE_PLAYING) {
        body_set_temper(world, slot, body_temper(world, slot));
    }
}

void bodies_set_hull(World *world, Slot slot, float radius, float half_length)
{
    assert(actor_is_body(world, slot) && radius > 0 && half_length >= 0);
    Temper temper = body_temper(world, slot);
    temper.hull_radius = radius;
    temper.hull_half_length = half_length;
    body_set_temper(world, slot, temper);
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
    const Tempers *tempers = &bodies_of(world)->tempers;
    float largest = 0;
    for (uint32_t i = 0; i < tempers->shared.count; i++) {
        const SharedTemper *shared = &tempers->shared.items[i];
        largest = float_max(largest, shared->users > 0 ? shared->temper.traits.radius : 0);
    }
    return largest;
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
        tempers_release(&bodies->tempers, row->traits);
        remove_row(bodies, slot);
        bodies->flags.items[slot] = 0;
    }
    TABLE_REMOVE(&bodies->pulls, slot);
    TABLE_REMOVE(&bodies->scares, slot);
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
        if (row.id >= bodies->flags.count || row.traits >= bodies->tempers.shared.count) {
            return false;
        }
        // A hull is a row of circles, so a thin one is a great many.
        const Temper *temper = bodies_temper_at(bodies, row.traits);
        if ((temper->role == ROLE_FREE) != (table == &bodies->free) ||
            temper->hull_half_length > 100 * temper->hull_radius) {
            return false;
        }
        bodies->tempers.shared.items[row.traits].users++;
    }
    return true;
}

static bool is_unused(const World *world, uint32_t temper)
{
    return bodies_of(world)->tempers.shared.items[temper].users == 0;
}

static bool bodies_restored(World *world, Error *error)
{
    Bodies *bodies = bodies_of(world);
    Tempers *tempers = &bodies->tempers;
    for (uint32_t i = 0; i < tempers->shared.count; i++) {
        tempers->shared.items[i].users = 0;
    }
    bool is_sound = count_users(bodies, &bodies->free) && count_users(bodies, &bodies->driven) &&
                    state_lists_exactly(world, tempers->unused.items, tempers->unused.count,
                                        tempers->shared.count, is_unused);
    for (Slot slot = 0; slot < world->actors.count; slot++) {
        is_sound &= has_row_if_due(world, slot);
    }
    tempers_rebuild(tempers);
    return is_sound || state_refuse(error, "bodies");
}

static void close_bodies(World *world)
{
    Bodies *bodies = bodies_of(world);
    tempers_close(&bodies->tempers);
    crowd_free(&bodies->crowd);
    body_search_free(&bodies->search);
    for (uint32_t i = 0; i < bodies->movers.count; i++) {
        ARRAY_FREE(&bodies->movers.items[i].edges);
    }
    ARRAY_FREE(&bodies->movers);
    ARRAY_FREE(&bodies->driven_circles);
    ARRAY_FREE(&bodies->threats);
    ARRAY_FREE(&bodies->disturbed);
}

static const StateRule PULL_RULES[] = {
    {RULE_LENGTHS(Pull, acceleration)},
    {0},
};

static const StateRule SCARE_RULES[] = {
    {RULE_FLOATS(Scare, reach, 1, 100)},
    {RULE_FLOATS(Scare, strength, 1, 100)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Bodies, free), .only_for = BODY_COMPONENTS},
    {STATE_TABLE(2, Bodies, driven), .only_for = BODY_COMPONENTS},
    {STATE_ARRAY(3, Bodies, tempers.shared), .rules = TEMPER_RULES},
    {STATE_ARRAY(4, Bodies, tempers.unused)},
    {STATE_ARRAY(5, Bodies, flags)},
    {STATE_TABLE(6, Bodies, pulls), .rules = PULL_RULES, .only_for = BODY_COMPONENTS},
    {STATE_TABLE(7, Bodies, scares), .rules = SCARE_RULES},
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
};
