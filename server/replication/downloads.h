// Sends clients the files of the scene's art that they ask for, with the bandwidth that play
// leaves, or half of it all if play leaves less.
//
// A connection keeps two bits for each file and its place in one of them. Chunks are cut from the
// scene's own bytes as they are sent, and a file is sent once, however often it is asked for.

#pragma once

#include "proto/art_codec.h"
#include "replication/internal.h"

// Notes which files the view's scene names. It comes before the turns.
void downloads_prepare(Broadcast *broadcast, const View *view);
// False if the request breaks the protocol.
bool downloads_request(Replication *replication, Connection *connection,
                       const WireFileRequest *request);
// It comes after the turns, so that frames have had what they need.
void downloads_send(Replication *replication);
