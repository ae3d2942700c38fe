// The `move` action: a jump, or a straight glide at an even speed. A glide waits while an outline
// that it moves would crush a body. A body that glides is stopped by edges, and may end short.

#include "world/attachment/glides.h"

#include "geometry/trig.h"
#include "world/actor/actor.h"
#include "world/attachment/attachments.h"
#include "world/ground/ground.h"
#include "world/pushing/pushing.h"

// More than rounding can put between two points of a glide, in the largest world.
static const float ROUNDING_CM = 1;

static Stride next_stride(const World *world, const Glide *glide)
{
    float share = (float)(world->tick - glide->started) / (float)(glide->ends - glide->started);
    Motion motion = {world->tick >= glide->ends ? glide->to
                                                : vec2_lerp(glide->from, glide->to, share),
                     vec2_scale(vec2_subtract(glide->to, glide->from), 1 / glide->seconds)};

    // A body that has been held up or pushed aside heads for where it should be, at the same speed.
    Vec2 position = actor_position(world, glide->slot);
    Vec2 way = vec2_subtract(motion.position, position);
    float step_cm = vec2_length(motion.velocity) * TICK_SECONDS;
    if (body_is_on_ground(world, glide->slot) && vec2_length(way) > step_cm + ROUNDING_CM) {
        motion.position = vec2_add(position, vec2_limit(way, step_cm));
        motion.velocity = step_between(position, motion.position).velocity;
    }
    return (Stride){
        .slot = glide->slot,
        .motion = motion,
        .heading = trig_wrap_degrees(glide->from_heading + glide->turn * float_min(share, 1)),
    };
}

static void glides_advance(World *world)
{
    Glides *glides = world->states[SYSTEM_GLIDES];
    const uint32_t count = glides->rows.count;
    if (count == 0) {
        return;
    }
    Stride *strides = ARENA_NEW(&world->scratch, Stride, count);
    for (uint32_t row = 0; row < count; row++) {
        strides[row] = next_stride(world, &glides->rows.items[row]);
    }
    world_take_strides(world, strides, count);
    for (uint32_t row = count; row-- > 0;) {
        Glide *glide = &glides->rows.items[row];
        if (strides[row].is_held && glide->started < world->tick) {
            glide->started++;
            glide->ends++;
        } else if (world->tick >= glide->ends) {
            glide_cancel(world, glide->slot);
        }
    }
}

static bool verb_move(World *world, const Action *action, Slot slot, const ActionContext *context,
                      Error *error)
{
    (void)context, (void)error;
    Glides *glides = world->states[SYSTEM_GLIDES];
    Vec2 from = actor_position(world, slot);
    float from_heading = world->headings.items[slot];
    Vec2 to = action->move.has_to ? action->move.to : from;
    float heading = action->move.has_heading ? action->move.heading : from_heading;
    Tick ticks = ticks_from_seconds(action->move.seconds);
    if (ticks == 0) {
        actor_teleport(world, slot, to, heading);
        return true;
    }
    TABLE_REMOVE(&glides->rows, slot);
    *TABLE_ADD(&glides->rows, slot) = (Glide){
        .slot = slot,
        .from = from,
        .to = actor_keep_in_world(world, slot, to),
        .from_heading = from_heading,
        .turn = trig_wrap_degrees(heading - from_heading),
        .seconds = (float)ticks * TICK_SECONDS,
        .started = world->tick,
        .ends = world->tick + ticks,
    };
    actor_note_change(world, slot, CHANGE_ATTACHMENT);
    return true;
}

static bool glides_restored(World *world, Error *error)
{
    const Glides *glides = world->states[SYSTEM_GLIDES];
    for (uint32_t i = 0; i < glides->rows.count; i++) {
        const Glide *glide = &glides->rows.items[i];
        if (glide->started > world->tick || glide->ends <= glide->started) {
            return state_refuse(error, "glides");
        }
    }
    return true;
}

static const StateRule GLIDE_RULES[] = {
    {RULE_LENGTHS(Glide, from)},
    {RULE_LENGTHS(Glide, to)},
    {RULE_ANGLE(Glide, from_heading)},
    {RULE_ANGLE(Glide, turn)},
    {RULE_FLOATS(Glide, seconds, TICK_SECONDS, LAST_TICK)},
    {0},
};

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Glides, rows), .rules = GLIDE_RULES},
    {0},
};

const System GLIDES_SYSTEM = {
    .id = SYSTEM_GLIDES,
    .size = sizeof(Glides),
    .fields = FIELDS,
    .restored = glides_restored,
    .phases[PHASE_DECIDE] = glides_advance,
    .verbs[VERB_MOVE] = verb_move,
};
