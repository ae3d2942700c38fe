// Who is in a room: players, whether or not they are connected, bots and spectators.
//
// Each has a place in the list, which the next to come may take over. A change is an entry in a
// journal, and only a place's newest entry matters. So the journal is never much longer than the
// list, and reading it from any cursor, or from none, ends in the present list.

#pragma once

#include "base/int_map.h"
#include "model/social.h"
#include "room/social/journal.h"
#include "world/view.h"

typedef struct RosterPlace {
    Member member;   // zeroed while it is vacant
    uint64_t serial; // of its newest entry
    uint64_t seen;   // the last update that found its player in the view
} RosterPlace;

// A zeroed one is empty.
typedef struct Roster {
    ARRAY(RosterPlace) places;
    ARRAY(uint32_t) vacant;
    IntMap by_player; // places
    uint64_t updates;
    Journal journal; // of Roster messages
} Roster;

void roster_free(Roster *roster);

// For spectators, whom no view has. Adding returns the place.
uint32_t roster_add(Roster *roster, const Member *member);
void roster_remove(Roster *roster, uint32_t place);

// Makes the players those of the view. `find_person` gives NO_PERSON for one with no connection.
void roster_update(Roster *roster, const View *view,
                   PersonId (*find_person)(const void *context, PlayerId player),
                   const void *context);

// Null if the last update had no such player.
const Member *roster_find(const Roster *roster, PlayerId player);
