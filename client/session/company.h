// A client's copy of who is in its room and of the vote, and the chat that it hears. A session
// keeps it up to date; others only read it.

#pragma once

#include "base/int_map.h"
#include "model/social.h"
#include "proto/codec.h"

// Either function may be null. What they are given is good only during the call.
typedef struct ChatEvents {
    void *context;
    // Each session begins with a few lines from before it, which are `earlier`.
    void (*heard)(void *context, const ChatLine *line, bool is_earlier);
    // A line of this client's was not passed on. The reason is for people.
    void (*refused)(void *context, const char *reason);
} ChatEvents;

// A zeroed one is empty.
typedef struct Company {
    FeatureSet features;   // those that the server granted
    PersonId person;       // this client's
    ARRAY(Member) members; // in no lasting order
    ARRAY(Candidate) candidates;

    ARRAY(uint32_t) places; // of the members
    IntMap by_place;
} Company;

void company_free(Company *company);
// Forgets everything, and takes what the welcome says.
void company_restart(Company *company, const WireWelcome *welcome);

// These return false if the message breaks the protocol.
bool company_apply_roster(Company *company, const WireRoster *roster);
bool company_apply_ballot(Company *company, const WireBallot *ballot);
bool company_hear(const WireChat *chat, const ChatEvents *events);

static inline bool company_has(const Company *company, Feature feature)
{
    return company->features & FEATURE_BIT(feature);
}
