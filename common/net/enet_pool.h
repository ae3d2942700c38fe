// Keeps the small blocks that ENet frees, for it to use again.
//
// ENet allocates three blocks for each message, and frees a whole tick's worth at once. That is far
// more than malloc keeps at hand, so each would come from a search of the heap, out of cold memory.
//
// ENet has one allocator for the whole process, so this is for the programs and not the library.

#pragma once

// Call before any thread uses ENet.
void enet_pool_install(void);

typedef struct EnetPool EnetPool;

// Its blocks are malloc's own, so they may outlive it or be freed elsewhere.
EnetPool *enet_pool_create(void);
// No other thread may be using it.
void enet_pool_destroy(EnetPool *pool);
// From now on the pool serves ENet on this thread. Null ends that, and another may then use it.
void enet_pool_use(EnetPool *pool);
