// The vote on the next scene, which is open while a round's result stands.
//
// The first candidate is the present scene, and the others are the games that follow it on offer.
// The most votes win. A tie goes to the first of the others, and with no votes the scene stays.

#pragma once

#include "base/int_map.h"
#include "model/social.h"
#include "proto/codec.h"
#include "room/run/offers.h"
#include "world/view.h"

// A zeroed one is closed, and has nothing on offer.
typedef struct Vote {
    char present[LIMIT_NAME_BYTES + 1];
    const Offer *candidates[LIMIT_CANDIDATES]; // the first is null, for the present scene
    uint32_t votes[LIMIT_CANDIDATES];
    uint32_t count;
    bool is_open;
    IntMap choices;      // candidates, by player
    uint64_t serial;     // changes whenever anyone's ballot may have
    const Offer *winner; // until it is taken
} Vote;

void vote_free(Vote *vote);

// Call it whenever the room takes up a scene. The offers may be null, and are borrowed.
void vote_nominate(Vote *vote, const Offers *offers, const Scene *present);
// Opens, counts and closes by the round's phase and clock. A player who has left no longer counts.
void vote_update(Vote *vote, const View *view);
// Replaces the player's earlier vote. It does nothing unless the scene is a candidate.
void vote_cast(Vote *vote, PlayerId player, const char *scene);
// Appends a ServerMessage with the ballot that this player, or a spectator, is shown.
void vote_pack(const Vote *vote, PlayerId player, Bytes *packed);
// Ends an open vote now, if anyone has voted, and returns whether it did.
bool vote_close(Vote *vote);
// The scene that a vote has just chosen, once. Null if there is none, or the present one stays.
const Offer *vote_take_winner(Vote *vote);
