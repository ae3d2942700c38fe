// Keeps the small blocks that ENet frees, for it to use again.
//
// ENet allocates three blocks for each message, and frees a whole tick's worth at once. That is far
// more than malloc keeps at hand, so each would come from a search of the heap, out of cold memory.
//
// ENet has one allocator for the whole process, so this is for the programs and not the library.

#pragma once

// Call before any thread uses ENet.
void enet_pool_install(void);

// Until it is closed, the pool serves ENet on this thread. Its blocks are malloc's own, so they
// may outlive it or be freed elsewhere.
void enet_pool_open(void);
void enet_pool_close(void);
