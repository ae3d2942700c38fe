// The short fences that players place, drag, turn and take up again. Each is an ordinary obstacle
// that its player owns.
//
// Two rules keep a gate open. No hurdle may stand near one, and one player's usual three are too
// short to go round that clearing; and different players' hurdles keep more than a sheep's width
// apart. A third keeps fences whole: no hurdle may crush a body. A fourth keeps each in
// sight: none may stand on another.

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/actor/details.h"
#include "world/actor/events.h"
#include "world/attachment/attachments.h"
#include "world/game/players.h"
#include "world/ground/world_ground.h"
#include "world/herding/pen.h"
#include "world/lifecycle/lifecycle.h"
#include "world/pushing/pushing.h"
#include "world/script/script.h"
#include "world/trigger/nearby.h"

static const char KEYS[] =
    "{lifespan: 30, obstacle: {shape: fence, points: [[-200, 0], [200, 0]], thickness: 30}}";
static const float HALF_LENGTH_CM = 215;
static const float REACH_CM = 1500;
// A client keeps a drag within reach of where it predicts its herder, which is a little way ahead.
static const float REACH_GRACE_CM = 300;
static const float GATE_CLEARING_CM = 600;
static const float GAP_CM = 150;
// Between the middles of one player's hurdles, which may otherwise touch and cross.
static const float OWN_GAP_CM = 50;
// A client knows where a hurdle stands only so well. A drag that asks for no more is a turn.
static const float TURN_SLACK_CM = 25;
// A dragged hurdle follows the pointer at a bounded pace, so it cannot be used to fling sheep.
static const float DRAG_CM_A_TICK = 50;
static const float TURN_DEGREES_A_TICK = 12;

enum {
    // A drag is many calls. A reason is given again only after so long with no refusal.
    QUIET_TICKS = TICKS_PER_SECOND,
};

// These numbers go into saves: add to the end.
typedef enum Refusal {
    REFUSAL_NONE,
    REFUSAL_OUTSIDE,
    REFUSAL_GATE,
    REFUSAL_RIVAL,
    REFUSAL_TOO_FAR,
    REFUSAL_NONE_LEFT,
    REFUSAL_WORLD_FULL,
    REFUSAL_CRUSH,
    REFUSAL_CARRIED,
    REFUSAL_NO_HURDLES,
    REFUSAL_TAKEN,
} Refusal;

static const char *const REASONS[] = {
    [REFUSAL_OUTSIDE] = "That is outside the field.",
    [REFUSAL_GATE] = "That is too close to a gate.",
    [REFUSAL_RIVAL] = "That is too close to another player's hurdle.",
    [REFUSAL_TOO_FAR] = "That is too far from your herder.",
    [REFUSAL_NONE_LEFT] = "You have no hurdle left. Take one up, or wait.",
    [REFUSAL_WORLD_FULL] = "The world is full.",
    [REFUSAL_CRUSH] = "That would crush someone.",
    [REFUSAL_CARRIED] = "Something else is moving that hurdle.",
    [REFUSAL_NO_HURDLES] = "There are no hurdles in this game.",
    [REFUSAL_TAKEN] = "You have a hurdle there already.",
};

STATE_TYPES_BEGIN
typedef struct Pose {
    Vec2 position;
    float heading;
} Pose;

typedef struct Hurdle {
    Slot slot;
    PlayerId player;
    Pose wanted;
    uint32_t told;        // a bit for each refusal that its player has heard of lately
    uint32_t quiet_ticks; // until those are forgotten
} Hurdle;
STATE_TYPES_END

typedef struct Hurdles {
    TABLE(Hurdle) rows;
    SlotList near;
} Hurdles;

static bool read_pose(const Call *call, Pose *pose)
{
    if (call->argument_count != 3) {
        return false;
    }
    float numbers[3];
    for (int i = 0; i < 3; i++) {
        if (call->arguments[i].type != VALUE_NUMBER ||
            !(fabs(call->arguments[i].number) <= 2.0 * LIMIT_WORLD_SIDE_CM)) {
            return false;
        }
        numbers[i] = (float)call->arguments[i].number;
    }
    *pose = (Pose){{numbers[0], numbers[1]}, trig_wrap_degrees(numbers[2])};
    return true;
}

static void deny(World *world, ActorId herder, Refusal refusal)
{
    Value reason = value_text(REASONS[refusal]);
    event_call_clients(world, &(Call){herder, "denied", &reason, 1, true}, true);
}

static void deny_drag(World *world, Hurdle *hurdle, Refusal refusal)
{
    const Player *player = player_find(world, hurdle->player);
    if (!(hurdle->told & 1u << refusal) && player &&
        actor_resolve(world, player->herder) != NO_SLOT) {
        deny(world, player->herder, refusal);
    }
    hurdle->told |= 1u << refusal;
    hurdle->quiet_ticks = QUIET_TICKS;
}

// Two that an older save has on one spot can still be parted.
static bool lands_on(const World *world, Slot other, Slot moved, Vec2 spot)
{
    Vec2 taken = actor_position(world, other);
    float gap = vec2_distance(spot, taken);
    return other != moved && actor_is_live(world, other) && gap < OWN_GAP_CM &&
           (moved == NO_SLOT || gap < vec2_distance(actor_position(world, moved), taken));
}

// Why the player's hurdle cannot stand there, if it cannot. `moved` is NO_SLOT for a new one.
static Refusal objection(World *world, PlayerId player, Slot moved, Vec2 spot)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    if (!box_contains(world_bounds(world), spot)) {
        return REFUSAL_OUTSIDE;
    }
    if (pens_have_gate_near(world, spot, GATE_CLEARING_CM + HALF_LENGTH_CM)) {
        return REFUSAL_GATE;
    }
    hurdles->near.count = 0;
    actors_within(world, spot, 2 * HALF_LENGTH_CM + GAP_CM, &hurdles->near);
    for (uint32_t i = 0; i < hurdles->near.count; i++) {
        const Hurdle *other = TABLE_FIND(&hurdles->rows, hurdles->near.items[i]);
        if (other && other->player != player) {
            return REFUSAL_RIVAL;
        }
        if (other && lands_on(world, other->slot, moved, spot)) {
            return REFUSAL_TAKEN;
        }
    }
    return REFUSAL_NONE;
}

static uint32_t count_standing(const World *world, PlayerId player)
{
    const Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < hurdles->rows.count; i++) {
        count += hurdles->rows.items[i].player == player &&
                 actor_is_live(world, hurdles->rows.items[i].slot);
    }
    return count;
}

static Refusal place(World *world, const Player *player, Slot herder, Pose pose)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    if (world->scene->controls.hurdles == 0) {
        return REFUSAL_NO_HURDLES;
    }
    if (vec2_distance(pose.position, actor_position(world, herder)) > REACH_CM) {
        return REFUSAL_TOO_FAR;
    }
    if (count_standing(world, player->id) >= world->scene->controls.hurdles) {
        return REFUSAL_NONE_LEFT;
    }
    Refusal refusal = objection(world, player->id, NO_SLOT, pose.position);
    if (refusal) {
        return refusal;
    }
    Error error;
    Spawn spawn = {.at = pose.position, .heading = pose.heading, .owner = player->id};
    spawn.def =
        definition_make_actor(world, NULL, node_parse(&world->scratch, KEYS, &error), &error);
    if (spawn.def && world_outline_would_crush(world, &spawn.def->obstacle.outline, pose.position,
                                               pose.heading)) {
        return REFUSAL_CRUSH;
    }
    Slot slot = spawn.def ? actor_spawn(world, &spawn, &error) : NO_SLOT;
    if (slot == NO_SLOT) {
        return REFUSAL_WORLD_FULL;
    }
    *TABLE_ADD(&hurdles->rows, slot) = (Hurdle){slot, player->id, .wanted = pose};
    property_show(world, slot, "obstacle.player", value_number(player->id));
    property_show(world, slot, "obstacle.team", value_number(player->team));
    return REFUSAL_NONE;
}

static void drag(World *world, Hurdle *hurdle, Vec2 herder, Pose pose)
{
    Vec2 way = vec2_subtract(pose.position, herder);
    Vec2 here = actor_position(world, hurdle->slot);
    bool only_turns =
        vec2_length(way) > REACH_CM && vec2_distance(pose.position, here) <= TURN_SLACK_CM;
    hurdle->wanted =
        (Pose){only_turns ? here : vec2_add(herder, vec2_limit(way, REACH_CM)), pose.heading};
    if (actor_is_carried(world, hurdle->slot)) {
        deny_drag(world, hurdle, REFUSAL_CARRIED);
    } else if (!only_turns && vec2_length(way) > REACH_CM + REACH_GRACE_CM) {
        deny_drag(world, hurdle, REFUSAL_TOO_FAR);
    }
}

// A script hears of a hurdle only if it has been placed.
static bool take_call(World *world, const Input *input)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    const Player *player = player_find(world, input->player);
    Slot herder = player ? actor_resolve(world, player->herder) : NO_SLOT;
    if (herder == NO_SLOT) {
        return false;
    }
    const Call *call = &input->call;
    Hurdle *hurdle = TABLE_FIND(&hurdles->rows, id_slot(call->actor));
    Pose pose;
    if (call->actor == player->herder && strcmp(call->name, "place") == 0 &&
        read_pose(call, &pose)) {
        Refusal refusal = place(world, player, herder, pose);
        if (refusal) {
            deny(world, call->actor, refusal);
        } else {
            script_hear_call(world, call);
        }
    } else if (hurdle && strcmp(call->name, "drag") == 0 && read_pose(call, &pose)) {
        drag(world, hurdle, actor_position(world, herder), pose);
    } else if (hurdle && strcmp(call->name, "remove") == 0) {
        actor_destroy(world, hurdle->slot, END_DESTROYED);
    } else {
        return false;
    }
    return true;
}

static Stride next_stride(World *world, Hurdle *hurdle)
{
    Vec2 from = actor_position(world, hurdle->slot);
    float heading = world->headings.items[hurdle->slot];
    Vec2 way = vec2_subtract(hurdle->wanted.position, from);
    Vec2 to = vec2_length(way) > DRAG_CM_A_TICK ? vec2_add(from, vec2_limit(way, DRAG_CM_A_TICK))
                                                : hurdle->wanted.position;
    Refusal refusal =
        vec2_equal(to, from) ? REFUSAL_NONE : objection(world, hurdle->player, hurdle->slot, to);
    if (refusal) {
        to = hurdle->wanted.position = from;
        deny_drag(world, hurdle, refusal);
    }
    float turn = trig_wrap_degrees(hurdle->wanted.heading - heading);
    heading = fabsf(turn) > TURN_DEGREES_A_TICK
                  ? trig_wrap_degrees(heading + copysignf(TURN_DEGREES_A_TICK, turn))
                  : hurdle->wanted.heading;
    return (Stride){hurdle->slot, {to, step_between(from, to).velocity}, .heading = heading};
}

static void follow_drag(World *world, Hurdle *hurdle)
{
    Pose pose = {actor_position(world, hurdle->slot), world->headings.items[hurdle->slot]};
    Stride stride = next_stride(world, hurdle);
    if (vec2_equal(stride.motion.position, pose.position) && stride.heading == pose.heading) {
        actor_place(world, hurdle->slot, stride.motion, stride.heading); // it comes to a stand
        return;
    }
    world_take_strides(world, &stride, 1);
    if (stride.is_held) {
        hurdle->wanted = pose;
        deny_drag(world, hurdle, REFUSAL_CRUSH);
    }
}

static void follow_drags(World *world)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    for (uint32_t i = 0; i < hurdles->rows.count; i++) {
        Hurdle *hurdle = &hurdles->rows.items[i];
        if (hurdle->quiet_ticks > 0 && --hurdle->quiet_ticks == 0) {
            hurdle->told = 0;
        }
        if (!actor_is_carried(world, hurdle->slot)) {
            follow_drag(world, hurdle);
        }
    }
}

static void hurdles_close(World *world)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    ARRAY_FREE(&hurdles->near);
}

static const StateRule HURDLE_RULES[] = {
    {RULE_LENGTHS(Hurdle, wanted.position)},
    {RULE_ANGLE(Hurdle, wanted.heading)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Hurdles, rows), .rules = HURDLE_RULES},
    {0},
};

const System HURDLES_SYSTEM = {
    .id = SYSTEM_HURDLES,
    .size = sizeof(Hurdles),
    .fields = FIELDS,
    .close = hurdles_close,
    .take_call = take_call,
    .phases[PHASE_DECIDE] = follow_drags,
};
