// Those who wait for a scarce thing, served in rounds with one from each address. It follows
// "Start-time Fair Queueing" by Goyal, Vin and Cheng: an address with many waiting delays one with
// few by a round at most.

#pragma once

#include "base/array.h"
#include "gateway/address.h"

typedef struct Waiter {
    void *owner;
    Address address;
    uint64_t round;
} Waiter;

// Zeroed, it is empty.
typedef struct FairQueue {
    ARRAY(Waiter) waiters; // the next to be served is last
    IntMap count_by_address;
    uint64_t round; // of the last who was served
} FairQueue;

void fair_queue_free(FairQueue *queue);
void fair_queue_add(FairQueue *queue, void *owner, Address address);
// The owner must be waiting.
void fair_queue_remove(FairQueue *queue, const void *owner);
// Null if nobody waits.
void *fair_queue_take(FairQueue *queue);
