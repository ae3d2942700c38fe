// How a session writes to its replica, which it holds by value so that the two lie together.

#pragma once

#include "session/details.h"

// What every frame reads comes before the palette.
struct Replica {
    ReplicaEvents events;
    ReplicaWorld world;
    ARRAY(WallChunk) walls;
    int32_t position_step, velocity_step;
    ActorTable table;
    DetailStore details;
    Appearance palette[WIRE_PALETTE_SIZE]; // with no kind where a place is empty
    Arena scene_arena;
};

Replica replica_create(ReplicaEvents events);
void replica_free(Replica *replica);
// Despawns every actor and forgets the scene, as a welcome asks.
void replica_restart(Replica *replica, const WireWelcome *welcome);

// These return false if the message breaks the protocol. The replica is still fit to read.
bool replica_apply_frame(Replica *replica, const WireFrame *frame, Arena *arena);
bool replica_apply_call(const Replica *replica, const WireCall *wire, bool reliable, Arena *arena);
bool replica_apply_scene(Replica *replica, const WireScene *scene);
bool replica_apply_wall_chunk(Replica *replica, const WireWallChunk *wire);
bool replica_apply_standing(Replica *replica, const WireStanding *wire);
