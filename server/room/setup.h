// What has been chosen for a room, by whoever opened it and since. Its checkpoints hold this too.

#pragma once

#include "base/array.h"
#include "room/run/offers.h"

enum {
    LIMIT_BARRED = 256 // beyond that, the one who was kicked first may come back
};

// Zeroed, it is that of a room with nothing on offer, which only its host controls.
typedef struct RoomSetup {
    const Offer *offer;    // its scene's
    const Offer *led_from; // if that is in no list: the one on offer that the room played last
    uint32_t bots;         // in place of RunOptions.bots, in any room but the main one
    bool is_listed;
    bool has_leader;        // one of its players can start it over, and kick the others
    bool is_warming_up;     // until then, no bots play
    ARRAY(uint64_t) barred; // hashes of the identities that have been kicked
} RoomSetup;

void setup_free(RoomSetup *setup);

// What the room is listed under, so that a campaign's later levels go by the name of its first.
const Offer *setup_game(const RoomSetup *setup);
void setup_move_on(RoomSetup *setup, const Offer *offer);

// 0 for an empty identity, which is every plain client's, and is never barred.
uint64_t setup_hash_identity(const char *identity);
void setup_bar(RoomSetup *setup, uint64_t identity);
bool setup_is_barred(const RoomSetup *setup, uint64_t identity);

// Appends a StoredRoom message.
void setup_pack(const RoomSetup *setup, const Offers *offers, Bytes *packed);
// The main room takes only the scene that it had moved on to, and only if the server still starts
// with the same one. Any other takes all, and fails if its scene is no longer on offer.
bool setup_unpack(RoomSetup *setup, Offers *offers, bool is_main, const Bytes *packed,
                  const Log *log, Error *error);
