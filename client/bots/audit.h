// Holds one bot's replica against the server's truth.
//
// A difference alone is no fault, since its cure may be on the way. It becomes one, and is counted
// once, when it has outlasted a second of the world's time, and the resends that loss may call for.

#pragma once

#include "bots/tally.h"
#include "drover/v1/probe.pb-c.h"

typedef struct Audit Audit;

Audit *audit_create(void);
// Null is fine.
void audit_destroy(Audit *audit);

// Takes a reply that holds a Truth, and keeps it until the replica has reached its tick.
void audit_take(Audit *audit, Drover__V1__ProbeReply *reply);
// How long a difference may last on a link that loses this share of its frames.
double audit_grace_s(double loss, double round_trip_s);
// Call after each frame. Returns whether anything was checked.
bool audit_check(Audit *audit, const Replica *replica, double grace_s, Tally *tally);
// A property that keeps changing is always behind, but it is not stale.
void audit_note_changes(Audit *audit, const ReplicaActor *actor);
