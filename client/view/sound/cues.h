// Which sounds the game calls for: those that the server names, and those that go with what
// changes from one sight to the next. The page has the same rules, in sound/cues.ts.

#pragma once

#include "model/art.h"
#include "session/replica.h"
#include "view/picture/sight.h"

typedef struct Cue {
    char sound[LIMIT_NAME_BYTES + 1];
    bool is_placed; // otherwise it is heard everywhere
    Vec2 at;
} Cue;

enum {
    MOST_CUES = 32 // in one frame
};

// A zeroed one has heard nothing.
typedef struct Cues {
    Cue items[MOST_CUES];
    uint32_t count;
    Standing before;
    double next_bleat_s;
} Cues;

void cues_add(Cues *cues, const char *sound);
void cues_hear_call(Cues *cues, const Sight *sight, const Call *call);
// Once for each sight. `player` is NO_PLAYER for a spectator.
void cues_watch(Cues *cues, const Sight *sight, PlayerId player, double now_s);

// From 0 to 1.
float cue_gain(const Cue *cue, Vec2 listener);
// From -1 on the left to 1.
float cue_pan(const Cue *cue, Vec2 listener);
