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

// ENet passes no context to its allocator.
static _Thread_local struct {
    bool is_open;
    Block *spare[SIZE_COUNT]; // those in spare[n] hold n steps
    size_t kept_bytes;
} pool;

static void *take(size_t bytes)
{
    size_t steps = (bytes + SIZE_STEP - 1) / SIZE_STEP;
    if (!pool.is_open || steps >= SIZE_COUNT) {
        return malloc(bytes);
    }
    Block *block = pool.spare[steps];
    if (!block) {
        return malloc(KEPT_BYTES_AT_MOST ? steps * SIZE_STEP : bytes);
    }
    pool.spare[steps] = block->next;
    pool.kept_bytes -= steps * SIZE_STEP;
    memory_prefetch(block->next);
    return block;
}

static void give_back(void *memory)
{
    size_t steps = malloc_usable_size(memory) / SIZE_STEP;
    if (!pool.is_open || steps == 0 || steps >= SIZE_COUNT ||
        pool.kept_bytes + steps * SIZE_STEP > KEPT_BYTES_AT_MOST) {
        free(memory);
        return;
    }
    Block *block = memory;
    block->next = pool.spare[steps];
    pool.spare[steps] = block;
    pool.kept_bytes += steps * SIZE_STEP;
}

void enet_pool_install(void)
{
    enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){take, give_back, NULL});
}

void enet_pool_open(void)
{
    assert(!pool.is_open);
    pool.is_open = true;
}

void enet_pool_close(void)
{
    for (int steps = 0; steps < SIZE_COUNT; steps++) {
        for (Block *block; (block = pool.spare[steps]); free(block)) {
            pool.spare[steps] = block->next;
        }
    }
    pool.is_open = false;
    pool.kept_bytes = 0;
}
