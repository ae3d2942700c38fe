// Shows a replica to the herding strategy.

#pragma once

#include "herding/objectives.h"
#include "session/session.h"

// Room that is used again for each look. A zeroed one is empty.
typedef struct SightRoom {
    ARRAY(Motion) sheep, herders;
    HerdingObstacles obstacles;
    HerdingPen pen;
    Objectives objectives;
    ChartCache charts;
} SightRoom;

// Only while the session has a herder. The first shows the bot nothing but itself, and what the
// second shows holds until the room is used again.
HerdingSight sight_of_self(const Session *session, double now_s);
HerdingSight sight_of_all(const Session *session, double now_s, SightRoom *room);

void sight_room_free(SightRoom *room);
