#include "world/state/table.h"

#include <string.h>

#include "base/memory.h"

void slot_index_set(SlotIndex *index, Slot slot, uint32_t row)
{
    uint32_t page = slot / SLOT_PAGE_SIZE;
    if (page >= index->pages.count) {
        ARRAY_RESIZE(&index->pages, page + 1);
    }
    if (!index->pages.items[page]) {
        index->pages.items[page] = memory_resize(NULL, SLOT_PAGE_SIZE, sizeof(uint32_t));
        memset(index->pages.items[page], 0xFF, SLOT_PAGE_SIZE * sizeof(uint32_t));
    }
    index->pages.items[page][slot % SLOT_PAGE_SIZE] = row;
}

void slot_index_free(SlotIndex *index)
{
    for (uint32_t i = 0; i < index->pages.count; i++) {
        free(index->pages.items[i]);
    }
    ARRAY_FREE(&index->pages);
}

void table_remove(void *rows, size_t row_size, uint32_t *count, SlotIndex *index, Slot slot)
{
    uint32_t row = slot_index_get(index, slot);
    if (row == NO_ROW) {
        return;
    }
    const char *last = (char *)rows + --*count * row_size;
    Slot moved;
    memcpy(&moved, last, sizeof moved);
    memmove((char *)rows + row * row_size, last, row_size);
    slot_index_set(index, moved, row);
    slot_index_set(index, slot, NO_ROW);
}
