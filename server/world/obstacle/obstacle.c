// The obstacle component: an outline round its actor, which is in the way while it is active.
//
// The outline itself is one of the actor's details, from where the ground, the mesh and clients
// all learn of it. One that is not registered keeps its shape, and is not solid.

#include "world/actor/actor.h"
#include "world/actor/details.h"

STATE_TYPES_BEGIN
typedef struct Obstacle {
    Slot slot;
    uint32_t is_solid; // while it is registered
} Obstacle;
STATE_TYPES_END

typedef struct Obstacles {
    TABLE(Obstacle) rows;
} Obstacles;

static Obstacle *find(const World *world, Slot slot)
{
    Obstacles *obstacles = world->states[COMPONENT_OBSTACLE];
    return TABLE_FIND(&obstacles->rows, slot);
}

static bool stops_bodies(const World *world, Slot slot)
{
    return find(world, slot)->is_solid && actor_is_active(world, slot, COMPONENT_OBSTACLE);
}

static void obstacle_add(World *world, Slot slot, const ActorDef *def)
{
    Obstacles *obstacles = world->states[COMPONENT_OBSTACLE];
    Outline outline = def->obstacle.outline;
    *TABLE_ADD(&obstacles->rows, slot) = (Obstacle){slot, outline.solid};
    outline.solid = false;
    actor_set_outline(world, slot, outline);
}

static void follow_activity(World *world, Slot slot)
{
    if (find(world, slot)->is_solid) {
        actor_set_outline_solid(world, slot, stops_bodies(world, slot));
    } else {
        actor_note_change(world, slot, CHANGE_OUTLINE); // only paths see a difference
    }
}

// A shape that makes no sense never gets this far: it is refused as its keys are read.
static bool verb_reshape(World *world, const Action *action, Slot slot,
                         const ActionContext *context, Error *error)
{
    (void)context;
    Obstacle *obstacle = find(world, slot);
    if (!obstacle) {
        return error_set(error, "only an obstacle can be reshaped");
    }
    Outline outline = action->reshape.outline;
    if (!action->reshape.has_align) {
        outline.aligned = actor_outline(world, slot).aligned;
    }
    if (action->reshape.has_solid) {
        obstacle->is_solid = outline.solid;
    }
    outline.solid = stops_bodies(world, slot);
    actor_set_outline(world, slot, outline);
    return true;
}

static const StateField FIELDS[] = {
    {STATE_TABLE(1, Obstacles, rows), .for_each = COMPONENT_BIT(COMPONENT_OBSTACLE)},
    {0},
};

const System OBSTACLE_SYSTEM = {
    .id = COMPONENT_OBSTACLE,
    .size = sizeof(Obstacles),
    .fields = FIELDS,
    .serves = COMPONENT_BIT(COMPONENT_OBSTACLE),
    .add = obstacle_add,
    .start = follow_activity,
    .stop = follow_activity,
    .verbs[VERB_RESHAPE] = verb_reshape,
};
