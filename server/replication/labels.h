// Actors' names and tags, for the scripts of a load test. Players are never told them.

#pragma once

#include "replication/truth.h"

// Tells of those of the actors that are in play, in as many replies as it takes.
void labels_tell(const View *view, const uint64_t *ids, size_t count, TruthSink *sink,
                 void *context);
