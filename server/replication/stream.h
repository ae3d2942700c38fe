// What a client is told reliably and in order: the scene, the standing, and the walls near it.

#pragma once

#include "replication/connection.h"

// Once a tick. It overwrites `packed`.
void stream_prepare(Broadcast *broadcast, const Standing *standing, bool is_paused, Bytes *packed);
void stream_update(const Turn *turn);
bool stream_has_room(const Connection *connection);
// Queues the last `size` bytes of outgoing_bytes as a message of the stream.
void stream_queue(Connection *connection, size_t size);
void stream_send(Connection *connection, const WireServerMessage *message);
// Pays with what this tick's frames have left of their budget. Returns the message's size.
size_t stream_send_behind_frames(Connection *connection, const WireServerMessage *message);
