// A brute-force reading of the rules for one client, to hold its replica against. It looks at every
// actor in every tick, and shares no code with replication.

#pragma once

#include "base/error.h"
#include "session/replica.h"
#include "world/view.h"

typedef struct Twin {
    PlayerId player;
    ARRAY(ActorId) relevant; // by slot; NO_ACTOR where the actor is not
} Twin;

// Call for every view. The viewpoint is null while the client has none.
void twin_update(Twin *twin, const View *view, const Vec2 *viewpoint);
bool twin_sees(const Twin *twin, ActorId id);

// Whether the replica has exactly the relevant actors, each within `tolerance_cm` at its newest
// tick.
bool twin_check_actors(const Twin *twin, const View *view, const Replica *replica,
                       float tolerance_cm, Error *error);
// Whether those have the right appearance, parent, outline and properties too.
bool twin_check_details(const Twin *twin, const View *view, const Replica *replica, Error *error);

void twin_free(Twin *twin);
