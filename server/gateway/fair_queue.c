#include "gateway/fair_queue.h"

#include <assert.h>

void fair_queue_free(FairQueue *queue)
{
    ARRAY_FREE(&queue->waiters);
    int_map_free(&queue->count_by_address);
}

void fair_queue_add(FairQueue *queue, void *owner, Address address)
{
    Waiter waiter = {owner, address,
                     queue->round + address_count(&queue->count_by_address, address, 1)};
    ARRAY_PUSH(&queue->waiters, waiter);
    Waiter *waiters = queue->waiters.items;
    uint32_t at = queue->waiters.count - 1;
    for (; at > 0 && waiters[at - 1].round <= waiter.round; at--) {
        waiters[at] = waiters[at - 1];
    }
    waiters[at] = waiter;
}

void fair_queue_remove(FairQueue *queue, const void *owner)
{
    Waiter *waiters = queue->waiters.items;
    uint32_t after = queue->waiters.count;
    while (after > 0 && waiters[after - 1].owner != owner) {
        after--;
    }
    assert(after > 0);
    address_count(&queue->count_by_address, waiters[after - 1].address, -1);
    memmove(&waiters[after - 1], &waiters[after], (queue->waiters.count - after) * sizeof *waiters);
    queue->waiters.count--;
}

void *fair_queue_take(FairQueue *queue)
{
    if (queue->waiters.count == 0) {
        return NULL;
    }
    Waiter next = queue->waiters.items[queue->waiters.count - 1];
    queue->round = next.round;
    fair_queue_remove(queue, next.owner);
    return next.owner;
}
