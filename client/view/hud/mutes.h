// The people whose chat this user does not see. Neither they nor the server are told.

#pragma once

#include "base/int_map.h"
#include "model/social.h"

// A zeroed one has nobody, and keeps nothing on disk.
typedef struct Mutes {
    IntMap people;
    bool is_kept;
} Mutes;

// Those in the user's state folder, which changes then go to as well.
Mutes mutes_recall(void);
void mutes_free(Mutes *mutes);

bool mutes_have(const Mutes *mutes, PersonId person);
void mutes_toggle(Mutes *mutes, PersonId person);
