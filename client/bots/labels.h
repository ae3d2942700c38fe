// Actors' names and tags, which the protocol does not tell players. A server with --audit gives
// them to whoever asks, and the bots of one thread and room pool the answers.

#pragma once

#include "base/int_map.h"
#include "drover/v1/probe.pb-c.h"
#include "session/session.h"

typedef struct Label {
    ActorId id;
    double next_query_s;
    char *name; // null until the first answer
    ARRAY(uint32_t) tags;
} Label;

// Zeroed, it is empty.
typedef struct Labels {
    ARRAY(Label) all; // one for each slot, of its newest actor
    IntMap by_slot;
} Labels;

// Asks about those in the session's view that are unknown, or may have changed since. Returns
// whether all of them are known.
bool labels_query(Labels *labels, Session *session, double now_s);
void labels_take(Labels *labels, const Drover__V1__Labels *answer, double now_s);

// Null unless it is known.
const Label *labels_find(const Labels *labels, ActorId id);
bool label_has_tag(const Label *label, const char *tag);

void labels_free(Labels *labels);
