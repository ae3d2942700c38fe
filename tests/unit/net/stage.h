// A stand-in for the world, in which a test moves the actors by hand. It keeps a View as the world
// would, so that replication can be given any situation at any tick.

#pragma once

#include "base/arena.h"
#include "geometry/edge.h"
#include "world/world.h"

typedef struct StageActor {
    uint32_t last_generation;
    uint32_t change;  // an index + 1 into the view's changes, or 0
    float turn_per_s; // degrees
    Steer steer;
    ARRAY(ViewProperty) properties;
} StageActor;

typedef struct Stage {
    View view;
    ARRAY(StageActor) actors; // by slot
    ARRAY(Slot) free_slots;
    Arena arena;       // texts and points, which are never taken back
    Vec2 start;        // where herders appear
    Edges solid;       // what herders collide with
    ARRAY(Call) heard; // from clients
} Stage;

Stage *stage_create(Vec2 size);
void stage_destroy(Stage *stage);

// Applies the inputs and moves everything: herders by their steers, children with their parents,
// and the rest by their velocities, turning back at the world's edge.
void stage_step(Stage *stage, const Input *inputs, uint32_t input_count);
// Call once the view has been published. Changes made from now on belong to the next tick.
void stage_clear(Stage *stage);

// A flock member of the kind "sheep", with the usual settings.
ActorId stage_spawn(Stage *stage, Vec2 position);
// Its children stay where they are.
void stage_despawn(Stage *stage, ActorId id, EndReason reason);

void stage_mark(Stage *stage, ActorId id, uint32_t changes);
// To change; it is marked as changed.
ViewActor *stage_edit(Stage *stage, ActorId id);
Motion *stage_motion(Stage *stage, ActorId id);
Symbol stage_symbol(Stage *stage, const char *text);

// Adds the property if need be. Those whose names begin with "secret" go to the owner only.
void stage_set(Stage *stage, ActorId id, const char *name, Value value);
void stage_set_owner(Stage *stage, ActorId id, PlayerId owner);
// A regular polygon, which makes the actor an obstacle.
void stage_set_outline(Stage *stage, ActorId id, uint32_t corners, float radius);
// NO_ACTOR detaches. False, with nothing done, if it would make a ring.
bool stage_attach(Stage *stage, ActorId child, ActorId parent, Vec2 offset, float heading);
void stage_teleport(Stage *stage, ActorId id, Vec2 position);
// The call is named "note", and has the value as its one argument.
void stage_call(Stage *stage, ActorId id, Value value, bool reliable, bool to_owner);
