// --agones: keeps the sidecar of an Agones GameServer informed, and decides when the server is
// done.

#pragma once

#include "lobby/lobby.h"

typedef struct Agones Agones;

// All three are borrowed, and but for the log are needed only while it is updated.
Agones *agones_create(const Lobby *lobby, const Gateway *gateway, const Log *log);
// Tells the sidecar that the server is shutting down. Null is fine.
void agones_destroy(Agones *agones);

// Call on every tick, from when players can connect: these calls are what reports good health.
// `signal` is from interrupt_signal(). Returns whether the server should stop.
bool agones_update(Agones *agones, int signal);
