// Lets ENet read and write many datagrams with each system call.
//
// ENet makes one call for each datagram, and has no hook for that. It does reach its sockets
// through two public functions, so a program that links this file supplies its own. They are weak
// symbols: a static ENet overrides them, and one built with -Bsymbolic-functions passes them by.
// Either goes on as before, and nothing here has any effect.
//
// A library must not take over its user's ENet, so this is for the programs alone.

#pragma once

#include <stdint.h>

#include "os/log.h"

enum {
    ENET_BATCH_DATAGRAMS = 64
};

typedef struct EnetBatch EnetBatch;

// Says in the log if ENet does not call the functions that are supplied here.
void enet_batch_check(const Log *log);

// A train is datagrams of one size for one address, which the kernel takes through most of its
// stack as one. They arrive apart. Only many clients in one process have enough of those to gain.
EnetBatch *enet_batch_create(bool forms_trains);
// Sends what is left. No other thread may be using it.
void enet_batch_destroy(EnetBatch *batch);
// From now on the batch carries all that ENet sends and receives on this thread. Null ends that,
// and another thread may then use it.
void enet_batch_use(EnetBatch *batch);

// Sends what ENet believes that it has sent. Call it before waiting, and before closing a socket.
void enet_batch_send(EnetBatch *batch);
// Whether it has taken datagrams off a socket that ENet has yet to ask for.
bool enet_batch_has_unread(const EnetBatch *batch);
// The same, of this socket.
bool enet_batch_holds(const EnetBatch *batch, int socket);
// For an `intercept` hook. At the first of the datagrams that one system call has read, this lists
// the ids of the peers that they all name, and returns how many. At the others it is 0.
uint32_t enet_batch_peek(const EnetBatch *batch, size_t peer_count,
                         uint16_t peer_ids[ENET_BATCH_DATAGRAMS]);
