// A client's copy of its part of the world. A session keeps it up to date; this is how to read it.
//
// Everything here belongs to the replica. An actor stays at one address until it despawns; what it
// points to may move whenever the session receives a message.

#pragma once

#include "base/ids.h"
#include "base/value.h"
#include "geometry/edge.h"
#include "geometry/outline.h"
#include "model/components.h"
#include "model/look.h"
#include "model/protocol.h"
#include "model/standing.h"

typedef struct Replica Replica;

// How far behind the newest frame to draw: 100 ms.
enum {
    REPLICA_DELAY_TICKS = 3
};

typedef struct Appearance {
    const char *kind; // empty for none
    Colour colour;
    float radius, max_speed;
    float neighbour_radius; // 0 unless it flocks
    float cull_distance;
    ComponentSet components;
    uint8_t look; // a Look, which may be one of the scene's own
    bool owned;   // by this client
} Appearance;

typedef struct Property {
    const char *name;
    uint32_t number; // of its name, on the wire
    bool is_shown;   // by a component, and not set by a designer; its name is "component.what"
    bool is_new;     // its value came in this frame; only for the `changed` event to read
    Value value;
} Property;

typedef struct ReplicaActor {
    ActorId id;
    Tick appeared; // the tick of the frame that brought it
    Appearance appearance;
} ReplicaActor;

typedef struct Sample {
    Vec2 position, velocity;
    float heading;
} Sample;

typedef enum ReplicaChange {
    REPLICA_CHANGED_APPEARANCE = 1 << 0,
    REPLICA_CHANGED_PROPERTIES = 1 << 1,
    REPLICA_CHANGED_OUTLINE = 1 << 2,
    REPLICA_CHANGED_PARENT = 1 << 3,
    REPLICA_TELEPORTED = 1 << 4,
} ReplicaChange;

// Any of these may be null. They may read the replica and make calls, but not receive or destroy.
// A frame's despawns come first, each while its actor is still there; its spawns, changes and calls
// come once all of the frame is in. Plain movement is not a change.
typedef struct ReplicaEvents {
    void *context;
    void (*spawned)(void *context, const ReplicaActor *actor, Tick tick);
    void (*despawned)(void *context, const ReplicaActor *actor, Departure reason, Tick tick);
    void (*changed)(void *context, const ReplicaActor *actor, uint32_t changes, Tick tick);
    void (*called)(void *context, const Call *call, Tick tick);
} ReplicaEvents;

typedef struct ReplicaWorld {
    Tick tick;             // of the newest frame
    uint32_t scene_serial; // 0 until the scene is known; changes whenever it is replaced
    const char *scene_name;
    Vec2 size;
    const WallChunk *walls; // those that the viewpoint has been near; only added to within a scene
    uint32_t wall_count;
    Standing standing;
    bool is_paused;
} ReplicaWorld;

const ReplicaWorld *replica_world(const Replica *replica);

// Indices run from 0 to the count, and are shuffled by despawns.
uint32_t replica_actor_count(const Replica *replica);
const ReplicaActor *replica_actor(const Replica *replica, uint32_t index);
// Asks for the memory of them all, before a walk over them, and returns how many they are.
uint32_t replica_prefetch_actors(const Replica *replica);
// The same for those that have an outline.
uint32_t replica_prefetch_outlined(const Replica *replica);
const ReplicaActor *replica_outlined(const Replica *replica, uint32_t index);
// Null if it is not in view.
const ReplicaActor *replica_find(const Replica *replica, ActorId id);

// Where the actor is at a tick, which may be fractional. Whole ticks from REPLICA_DELAY_TICKS
// behind the newest frame up to it, and not before `appeared`, are within 10 cm of the truth if
// nothing was lost. Later ones are guesses.
Sample replica_sample(const Replica *replica, const ReplicaActor *actor, double tick);
// The same for drawing: each correction is spread over the ticks before it, so nothing twitches.
Sample replica_sample_smooth(const Replica *replica, const ReplicaActor *actor, double tick);

// Null if it has none.
const ReplicaActor *replica_parent(const Replica *replica, const ReplicaActor *actor);
// Whether it is the actor of that id, or rides on that however indirectly.
bool replica_moves_with(const Replica *replica, const ReplicaActor *actor, ActorId carrier);
const Outline *replica_outline(const ReplicaActor *actor);
const Value *replica_property(const ReplicaActor *actor, const char *name);
const Property *replica_properties(const ReplicaActor *actor, uint32_t *count);

// Appends the solid edges, of walls and of outlines as they are at the tick, that may touch the
// box. Those that move with `body` are not in its way, and are left out; it may be NO_ACTOR.
void replica_gather_edges(const Replica *replica, Box box, double tick, ActorId body, Edges *edges);
