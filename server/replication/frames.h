// Pays a client what it is owed, as far as the tick's budget goes.
//
// Usually everything fits, and actors go in the order of their handles, which packs best. When it
// may not, they go by priority times time waited, and nearest first among equals; waiting raises an
// actor's claim without limit, so none starves. Actors that the client already has get the first
// half of the room, or they would stray for as long as a crowd took to stream in.

#pragma once

#include "replication/connection.h"

void frames_send(const Turn *turn);
