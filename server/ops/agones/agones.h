// --agones: keeps the sidecar of an Agones GameServer informed, and decides when the server is
// done.

#pragma once

#include "os/log.h"
#include "world/view.h"

typedef struct Agones Agones;

Agones *agones_create(uint32_t capacity, const Log *log);
// Tells the sidecar that the server is shutting down. Null is fine.
void agones_destroy(Agones *agones);

// Call on every tick, from when players can connect: these calls are what reports good health.
// `signal` is from interrupt_signal(). Returns whether the server should stop.
bool agones_update(Agones *agones, const View *view, uint32_t players, int signal);
