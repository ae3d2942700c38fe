// What one client should have, for an audit.
//
// This reads the rules of relevancy straight off the view, for every actor in turn. It is slow on
// purpose, and shares no code with the replication that it checks.

#pragma once

#include "world/view.h"

typedef struct Observer {
    PlayerId player; // NO_PLAYER for a spectator
    bool has_viewpoint;
    Vec2 viewpoint;
} Observer;

// Takes one encoded ProbeReply, which fits the smallest MTU.
typedef void TruthSink(void *context, const uint8_t *data, size_t size);

void truth_tell(const View *view, Observer observer, TruthSink *sink, void *context);
// Whether a client may have the actor in this slot, which is in play.
bool truth_includes(const View *view, Slot slot, Observer observer);
// How far beyond its cull distance the actor is seen.
float truth_bounding_radius(const View *view, Slot slot);
