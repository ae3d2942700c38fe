// The short fences that players place, drag, turn and take up again. Each is an ordinary obstacle
// that its player owns.
//
// Two rules keep a gate open. No hurdle may stand near one, and one player's few are too short to
// go round that clearing; and different players' hurdles keep more than a sheep's width apart.

#include "common/trig.h"
#include "world/actor.h"
#include "world/details.h"
#include "world/events.h"
#include "world/game/pen.h"
#include "world/game/players.h"
#include "world/lifecycle/lifecycle.h"
#include "world/nearby.h"
#include "world/state/definitions.h"

static const char KEYS[] =
    "{lifespan: 30, obstacle: {shape: fence, points: [[-200, 0], [200, 0]], thickness: 30}}";
static const float HALF_LENGTH_CM = 215;
static const float REACH_CM = 1500;
static const float GATE_CLEARING_CM = 600;
static const float GAP_CM = 150;
// A dragged hurdle follows the pointer at a bounded pace, so it cannot be used to fling sheep.
static const float DRAG_CM_A_TICK = 50;
static const float TURN_DEGREES_A_TICK = 12;

enum {
    MOST_FOR_A_PLAYER = 3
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

// Why the player's hurdle cannot stand there, or null.
static const char *objection(World *world, PlayerId player, Vec2 spot)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    if (!box_contains(world_bounds(world), spot)) {
        return "That is outside the field.";
    }
    if (pens_have_gate_near(world, spot, GATE_CLEARING_CM + HALF_LENGTH_CM)) {
        return "That is too close to a gate.";
    }
    hurdles->near.count = 0;
    actors_within(world, spot, 2 * HALF_LENGTH_CM + GAP_CM, &hurdles->near);
    for (uint32_t i = 0; i < hurdles->near.count; i++) {
        const Hurdle *other = TABLE_FIND(&hurdles->rows, hurdles->near.items[i]);
        if (other && other->player != player) {
            return "That is too close to another player's hurdle.";
        }
    }
    return NULL;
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

static const char *place(World *world, const Player *player, Slot herder, Pose pose)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    if (vec2_distance(pose.position, actor_position(world, herder)) > REACH_CM) {
        return "That is too far from your herder.";
    }
    if (count_standing(world, player->id) >= MOST_FOR_A_PLAYER) {
        return "You have no hurdle left. Take one up, or wait.";
    }
    const char *reason = objection(world, player->id, pose.position);
    if (reason) {
        return reason;
    }
    Error error;
    Spawn spawn = {.at = pose.position, .heading = pose.heading, .owner = player->id};
    spawn.def =
        definition_make_actor(world, NULL, node_parse(&world->scratch, KEYS, &error), &error);
    Slot slot = spawn.def ? actor_spawn(world, &spawn, &error) : NO_SLOT;
    if (slot == NO_SLOT) {
        return "The world is full.";
    }
    *TABLE_ADD(&hurdles->rows, slot) = (Hurdle){slot, player->id, pose};
    property_show(world, slot, "obstacle.player", value_number(player->id));
    property_show(world, slot, "obstacle.team", value_number(player->team));
    return NULL;
}

static void take_call(World *world, const Input *input)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    const Player *player = input->type == INPUT_CALL ? player_find(world, input->player) : NULL;
    Slot herder = player ? actor_resolve(world, player->herder) : NO_SLOT;
    if (herder == NO_SLOT) {
        return;
    }
    const Call *call = &input->call;
    Hurdle *hurdle = TABLE_FIND(&hurdles->rows, id_slot(call->actor));
    Pose pose;
    if (call->actor == player->herder && strcmp(call->name, "place") == 0 &&
        read_pose(call, &pose)) {
        Value reason = value_text(place(world, player, herder, pose));
        if (reason.text) {
            event_call_clients(world, &(Call){call->actor, "denied", &reason, 1, true}, true);
        }
    } else if (hurdle && strcmp(call->name, "drag") == 0 && read_pose(call, &pose)) {
        Vec2 from = actor_position(world, herder);
        pose.position = vec2_add(from, vec2_limit(vec2_subtract(pose.position, from), REACH_CM));
        hurdle->wanted = pose;
    } else if (hurdle && strcmp(call->name, "remove") == 0) {
        actor_destroy(world, hurdle->slot, END_DESTROYED);
    }
}

static void follow_drags(World *world)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    for (uint32_t i = 0; i < hurdles->rows.count; i++) {
        Hurdle *hurdle = &hurdles->rows.items[i];
        Vec2 from = actor_position(world, hurdle->slot);
        float heading = world->headings.items[hurdle->slot];
        Vec2 way = vec2_subtract(hurdle->wanted.position, from);
        Vec2 to = vec2_length(way) > DRAG_CM_A_TICK
                      ? vec2_add(from, vec2_limit(way, DRAG_CM_A_TICK))
                      : hurdle->wanted.position;
        if (!vec2_equal(to, from) && objection(world, hurdle->player, to)) {
            to = hurdle->wanted.position = from;
        }
        float turn = trig_wrap_degrees(hurdle->wanted.heading - heading);
        heading = fabsf(turn) > TURN_DEGREES_A_TICK
                      ? trig_wrap_degrees(heading + copysignf(TURN_DEGREES_A_TICK, turn))
                      : hurdle->wanted.heading;
        if (!actor_is_carried(world, hurdle->slot)) {
            actor_place(world, hurdle->slot,
                        (Motion){to, vec2_scale(vec2_subtract(to, from), TICKS_PER_SECOND)},
                        heading);
        }
    }
}

static void hurdles_forget(World *world, Slot slot)
{
    Hurdles *hurdles = world->states[SYSTEM_HURDLES];
    TABLE_REMOVE(&hurdles->rows, slot);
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
    .forget = hurdles_forget,
    .input = take_call,
    .phases[PHASE_DECIDE] = follow_drags,
};
