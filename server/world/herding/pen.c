#include "world/herding/pen.h"

#include "base/memory.h"
#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/flock/bodies.h"
#include "world/game/rounds.h"

static const float FENCE_THICKNESS_CM = 20;

enum {
    STAY_TICKS = TICKS_PER_SECOND
};

STATE_TYPES_BEGIN
typedef struct Pen {
    Slot slot;
    Vec2 half_size;
    uint32_t team; // NO_TEAM scores for nobody
} Pen;

typedef struct Stay {
    Slot slot;
    uint32_t ticks;
    Tick seen;
} Stay;
STATE_TYPES_END

typedef struct Pens {
    TABLE(Pen) rows;
    TABLE(Stay) stays;
    SlotList inside;
} Pens;

static OrientedBox floor_of(const World *world, Pen pen)
{
    return (OrientedBox){actor_position(world, pen.slot), pen.half_size,
                         trig_direction(world->headings.items[pen.slot])};
}

bool pens_have_gate_near(const World *world, Vec2 point, float margin)
{
    const Pens *pens = world->states[COMPONENT_PEN];
    for (uint32_t i = 0; i < pens->rows.count; i++) {
        Pen pen = pens->rows.items[i];
        const PenDef *def = &actor_def(world, pen.slot)->pen;
        Vec2 gate = gate_middle(floor_of(world, pen), def->gate);
        if (def->gate != GATE_NONE && vec2_distance(gate, point) < def->gate_width / 2 + margin) {
            return true;
        }
    }
    return false;
}

// From one gatepost the long way round to the other.
static void build_fence(World *world, Slot slot, const PenDef *def)
{
    bool is_sideways = gate_outward(def->gate).x != 0;
    float out = is_sideways ? def->half_width : def->half_height;
    float across = is_sideways ? def->half_height : def->half_width;
    float post = float_min(def->gate_width / 2, across);
    Vec2 points[] = {{out, post},     {out, across},  {-out, across},
                     {-out, -across}, {out, -across}, {out, -post}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = vec2_rotate(points[i], gate_outward(def->gate));
    }
    bool is_whole_side = post == across;
    actor_set_outline(world, slot,
                      (Outline){.points = points + is_whole_side,
                                .count = is_whole_side ? 4 : 6,
                                .thickness = FENCE_THICKNESS_CM,
                                .aligned = true,
                                .solid = true});
    property_show(world, slot, "pen.gate", value_text(GATE_NAMES[def->gate]));
    property_show(world, slot, "pen.gate_width", value_number(2 * post));
}

static void pen_initialize(World *world, Slot slot)
{
    Pens *pens = world->states[COMPONENT_PEN];
    const PenDef *def = &actor_def(world, slot)->pen;
    uint32_t team = world->standing.team_count == 1 ? 0 : NO_TEAM;
    team_find(world, def->team, &team);
    *TABLE_ADD(&pens->rows, slot) = (Pen){slot, {def->half_width, def->half_height}, team};

    property_show(world, slot, "pen.half_width", value_number(def->half_width));
    property_show(world, slot, "pen.half_height", value_number(def->half_height));
    if (team != NO_TEAM) {
        property_show(world, slot, "pen.team", value_number(team));
    }
    if (def->gate != GATE_NONE) {
        build_fence(world, slot, def);
    }
}

// A checkpoint of 0.1.0 holds fences that ignore their heading. Restoring may not move an outline,
// so they are built again as the next tick starts.
static void align_fences(World *world)
{
    const Pens *pens = world->states[COMPONENT_PEN];
    for (uint32_t i = 0; i < pens->rows.count; i++) {
        Slot slot = pens->rows.items[i].slot;
        const PenDef *def = &actor_def(world, slot)->pen;
        if (def->gate != GATE_NONE && !actor_outline(world, slot).aligned) {
            build_fence(world, slot, def);
        }
    }
}

static void count_inside(World *world, Pen pen)
{
    Pens *pens = world->states[COMPONENT_PEN];
    pens->inside.count = 0;
    OrientedBox floor = floor_of(world, pen);
    bodies_in_box(world, box_grow(oriented_box_bounds(floor), 1), &pens->inside);
    actors_sort_by_birth(world, pens->inside.items, pens->inside.count);
    for (uint32_t i = 0; i < pens->inside.count; i++) {
        Slot slot = pens->inside.items[i];
        if (!actor_has(world, slot, COMPONENT_FLOCK) || !actor_is_live(world, slot) ||
            !oriented_box_contains(floor, actor_position(world, slot))) {
            continue;
        }
        Stay *stay = TABLE_FIND(&pens->stays, slot);
        if (stay) {
            stay->ticks += stay->seen != world->tick;
        } else {
            stay = TABLE_ADD(&pens->stays, slot);
        }
        stay->seen = world->tick;
        if (stay->ticks >= STAY_TICKS) {
            const char *team = pen.team == NO_TEAM ? "" : world->standing.teams[pen.team].name;
            event_emit(world, EVENT_PENNED, slot, pen.slot, *team ? team : NULL);
            world->standing.penned++;
            world->totals.penned++;
            if (pen.team != NO_TEAM) {
                team_add_score(world, pen.team, 1);
            }
            actor_destroy(world, slot, END_DESTROYED);
        }
    }
}

static void pens_update(World *world)
{
    Pens *pens = world->states[COMPONENT_PEN];
    for (uint32_t i = 0; i < pens->rows.count && world->standing.phase != ROUND_OVER; i++) {
        Slot slot = pens->rows.items[i].slot;
        if (actor_is_live(world, slot) && actor_is_active(world, slot, COMPONENT_PEN)) {
            count_inside(world, pens->rows.items[i]);
        }
    }
    for (uint32_t i = pens->stays.count; i-- > 0;) {
        if (pens->stays.items[i].seen != world->tick) {
            TABLE_REMOVE(&pens->stays, pens->stays.items[i].slot);
        }
    }
}

static void pens_close(World *world)
{
    Pens *pens = world->states[COMPONENT_PEN];
    ARRAY_FREE(&pens->inside);
}

static bool pens_restored(World *world, Error *error)
{
    const Pens *pens = world->states[COMPONENT_PEN];
    for (uint32_t i = 0; i < pens->rows.count; i++) {
        const Pen *pen = &pens->rows.items[i];
        if ((pen->team != NO_TEAM && pen->team >= world->standing.team_count) ||
            actor_at(world, pen->slot)->stage == STAGE_DEFERRED) {
            return state_refuse(error, "pens");
        }
    }
    return true;
}

static const StateRule PEN_RULES[] = {
    {RULE_FLOATS(Pen, half_size, 0, FARTHEST_CM)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Pens, rows), .rules = PEN_RULES, .only_for = COMPONENT_BIT(COMPONENT_PEN)},
    {STATE_TABLE(2, Pens, stays)},
    {0},
};

const System PEN_SYSTEM = {
    .id = COMPONENT_PEN,
    .size = sizeof(Pens),
    .fields = FIELDS,
    .restored = pens_restored,
    .close = pens_close,
    .serves = COMPONENT_BIT(COMPONENT_PEN),
    .initialize = pen_initialize,
    .phases[PHASE_INPUTS] = align_fences,
    .phases[PHASE_OVERLAP] = pens_update,
};
