// The people who have a herder in the world, whether or not they are connected just now.

#pragma once

#include "host/run/inputs.h"
#include "replication/replication.h"

enum {
    ROSTER_GRACE_TICKS = 30 * TICKS_PER_SECOND,
    ROSTER_DIGEST_BYTES = 32,
};

typedef struct Member {
    PlayerId player;
    uint8_t digest[ROSTER_DIGEST_BYTES]; // of their ticket
    Tick leaves_at;                      // 0 while they are connected
} Member;

// Zeroed but for `seats`, it is empty.
typedef struct Roster {
    uint32_t seats;
    ARRAY(Member) members;
    ARRAY(PlayerId) leaving; // on the next step
} Roster;

void roster_free(Roster *roster);

// Gives a player with a good ticket their old place, and any other who gets in a new ticket.
void roster_admit(Roster *roster, const Greeting *greeting, Admission *admission);
// Their connection has ended. If they may come back, their place is held for the grace time.
void roster_depart(Roster *roster, PlayerId player, bool may_return, Tick now);
// Holds a place for a player of a restored world. With a null digest nobody can claim it.
void roster_expect(Roster *roster, PlayerId player, const uint8_t *digest, Tick now);

// Adds the leaving of those whose place is no longer held.
void roster_add_inputs(Roster *roster, Tick now, Inputs *inputs);
