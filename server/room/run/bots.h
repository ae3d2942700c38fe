// The server's own bot herders. They sit outside the world, see what a client in their place would
// see, and make ordinary inputs, so a run with bots repeats like any other.

#pragma once

#include "room/run/scripted_bots.h"

// Bots are the players numbered from 1 to this.
enum {
    MOST_BOTS = LIMIT_CONNECTIONS
};

typedef struct Bots Bots;

// Takes over any bots that are in the view already. `saved` is from bots_save(), or empty.
Bots *bots_create(uint64_t seed, const View *view, const Bytes *saved);
// From now on this script plays them, in place of the herding strategy. It is not saved.
void bots_start_script(Bots *bots, const BotScript *script, const Log *log);
// As scripted_bots_destroy(), if there is a script. Call it before bots_destroy().
void bots_finish_script(Bots *bots, const View *view, Scorecard *card);
// Appends what they have in mind.
void bots_save(const Bots *bots, Bytes *saved);
void bots_destroy(Bots *bots);

// Adds the inputs for the step after `view`, in which bots join or leave until there are `wanted`.
void bots_play(Bots *bots, const View *view, uint32_t wanted, Inputs *inputs);
