// What the people in a room know of each other: who is on, what they say, and how they vote.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/ids.h"
#include "base/limits.h"

// The protocol's extensions. A client asks for them by name, and gets those that the server grants.
typedef enum Feature {
    FEATURE_ROSTER,
    FEATURE_CHAT,
    FEATURE_TEAM,
    FEATURE_VOTE,
    FEATURE_WIDGETS,
    FEATURE_ART,
    FEATURE_COUNT,
} Feature;

typedef uint32_t FeatureSet;
#define FEATURE_BIT(feature) ((FeatureSet)1 << (feature))
#define FEATURES_ALL (FEATURE_BIT(FEATURE_COUNT) - 1)

extern const char *const FEATURE_NAMES[FEATURE_COUNT];

// Passes over names that it does not know.
FeatureSet features_read(char *const *names, size_t count);
// Returns how many names it wrote.
size_t features_spell(FeatureSet features, char *names[FEATURE_COUNT]);

// Who someone is within one room, however often they reconnect. It gives nothing of their key away.
typedef uint64_t PersonId;
#define NO_PERSON ((PersonId)0)

typedef struct Member {
    PersonId person;
    PlayerId player; // NO_PLAYER for a spectator
    uint32_t team;
    bool is_bot;
    bool is_away; // their place is held
    char name[LIMIT_NAME_BYTES + 1];
} Member;

typedef struct ChatLine {
    PersonId person;
    PlayerId player; // NO_PLAYER for a spectator
    const char *name, *text;
} ChatLine;

typedef struct Candidate {
    char scene[LIMIT_NAME_BYTES + 1];
    uint32_t votes;
    bool is_chosen;  // by this client
    bool is_leading; // it is played next unless the votes change
} Candidate;
