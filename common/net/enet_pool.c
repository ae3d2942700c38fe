#include "net/enet_pool.h"

#include <assert.h>
#include <enet/enet.h>
#include <malloc.h>
#include <stdbool.h>

#include "base/memory.h"

enum {
    SIZE_STEP = 64,
    SIZE_COUNT = 24,
#ifdef DROVER_SANITIZED
    KEPT_BYTES_AT_MOST = 0, // a kept block would hide its misuse
#else
    KEPT_BYTES_AT_MOST = 4 << 20,
#endif
};

typedef struct Block {
    struct Block *next;
} Block;

struct EnetPool {
    Block *spare[SIZE_COUNT]; // those in spare[n] hold n steps
    size_t kept_bytes;
};

// ENet passes no context to its allocator.
static _Thread_local EnetPool *this_threads_pool;

static void *take(size_t bytes)
{
    EnetPool *pool = this_threads_pool;
    size_t steps = (bytes + SIZE_STEP - 1) / SIZE_STEP;
    if (!pool || steps >= SIZE_COUNT) {
        return malloc(bytes);
    }
    Block *block = pool->spare[steps];
    if (!block) {
        return malloc(KEPT_BYTES_AT_MOST ? steps * SIZE_STEP : bytes);
    }
    pool->spare[steps] = block->next;
    pool->kept_bytes -= steps * SIZE_STEP;
    memory_prefetch(block->next);
    return block;
}

static void give_back(void *memory)
{
    EnetPool *pool = this_threads_pool;
    size_t steps = malloc_usable_size(memory) / SIZE_STEP;
    if (!pool || steps == 0 || steps >= SIZE_COUNT ||
        pool->kept_bytes + steps * SIZE_STEP > KEPT_BYTES_AT_MOST) {
        free(memory);
        return;
    }
    Block *block = memory;
    block->next = pool->spare[steps];
    pool->spare[steps] = block;
    pool->kept_bytes += steps * SIZE_STEP;
}

void enet_pool_install(void)
{
    enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){take, give_back, NULL});
}

EnetPool *enet_pool_create(void)
{
    return MEMORY_NEW(EnetPool);
}

void enet_pool_destroy(EnetPool *pool)
{
    for (int steps = 0; steps < SIZE_COUNT; steps++) {
        for (Block *block; (block = pool->spare[steps]); free(block)) {
            pool->spare[steps] = block->next;
        }
    }
    this_threads_pool = this_threads_pool == pool ? NULL : this_threads_pool;
    free(pool);
}

void enet_pool_use(EnetPool *pool)
{
    assert(!pool || !this_threads_pool);
    this_threads_pool = pool;
}
