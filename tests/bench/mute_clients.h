// Clients that cost next to nothing, for timing a server's replication alone. Each acknowledges all
// that it was sent without reading it, and wanders if it is a player.

#pragma once

#include "base/random.h"
#include "replication/replication.h"

typedef struct MuteClient {
    Connection *connection;
    uint64_t frames, stream_bytes, bytes;
    bool is_welcome;
    Steer steer;
    uint64_t steers;
    Bytes input; // packed
} MuteClient;

typedef struct MuteClients {
    Replication *replication;
    MuteClient *items;
    uint32_t count;
    Random random;
    bool mill_about; // they turn every few ticks, and so get nowhere
} MuteClients;

// With viewpoints they are spectators, and otherwise players. The replication has to have room.
MuteClients mute_clients_join(Replication *replication, uint32_t count, const Vec2 *viewpoints);
// Spectators, at random places in the view's world.
MuteClients mute_clients_scatter(Replication *replication, uint32_t count, const View *view);
void mute_clients_free(MuteClients *clients);

// The clients' own work for a tick, and then the server's share of taking it in.
void mute_clients_think(MuteClients *clients);
void mute_clients_deliver(MuteClients *clients);

// In milliseconds, by the clock that was given.
typedef struct TickCost {
    double world_ms, replication_ms;
} TickCost;

// A whole tick: both of those, a step of the world, and its replication.
TickCost mute_clients_tick(MuteClients *clients, World *world, double (*read_clock_s)(void));

uint64_t mute_clients_bytes(const MuteClients *clients);
