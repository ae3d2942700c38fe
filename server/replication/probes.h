// Answers load tests: how long ticks take, for any client, and the truth and actors' labels, for
// those let in to audit.

#pragma once

#include "replication/replication.h"

typedef struct Probes Probes;

Probes *probes_create(void);
void probes_destroy(Probes *probes);

void probes_note_tick(Probes *probes, uint64_t took_ns, bool late);

// As ReplicationOptions.probe. A request waits for probes_answer(), or is ignored if it is bad.
void probes_receive(void *probes, Connection *connection, const uint8_t *data, size_t size);
// Call once a tick, with the view that replication has just published. It answers only a few, so
// that an audit does not make the load that it measures.
void probes_answer(Probes *probes, const View *view);
// Call before a connection is freed.
void probes_forget(Probes *probes, const Connection *connection);
