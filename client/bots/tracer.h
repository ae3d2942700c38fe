// Writes what one bot sees as a trace, to be compared line for line with the server's.

#pragma once

#include "os/trace.h"
#include "session/replica.h"

typedef struct Tracer Tracer;

Tracer *tracer_open(const Output *output, uint32_t every, Error *error);
// As trace_close().
bool tracer_close(Tracer *tracer, Error *error);
bool tracer_is_broken(const Tracer *tracer);

void tracer_spawned(Tracer *tracer, const ReplicaActor *actor, Tick tick);
void tracer_despawned(Tracer *tracer, const ReplicaActor *actor, Departure reason, Tick tick);
// Call after each frame.
void tracer_advance(Tracer *tracer, const Replica *replica);
// Call before the replica goes. Another may follow it.
void tracer_finish(Tracer *tracer, const Replica *replica);
