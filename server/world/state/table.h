// A dense array with one row for each actor that has some feature, found by the actor's slot.
//
// A row's first member is `Slot slot`. Adding or removing a row moves others, and so may anything
// that runs actions or scripts: hold the slot across such calls, not the pointer.

#pragma once

#include <assert.h>

#include "base/array.h"
#include "base/ids.h"

#define NO_ROW UINT32_MAX

// Slot to row, in pages that exist only where a slot is used. A zeroed one is empty.
typedef struct SlotIndex {
    ARRAY(uint32_t *) pages;
} SlotIndex;

enum {
    SLOT_PAGE_SIZE = 1024
};

static inline uint32_t slot_index_get(const SlotIndex *index, Slot slot)
{
    uint32_t page = slot / SLOT_PAGE_SIZE;
    return page < index->pages.count && index->pages.items[page]
               ? index->pages.items[page][slot % SLOT_PAGE_SIZE]
               : NO_ROW;
}

void slot_index_set(SlotIndex *index, Slot slot, uint32_t row);
void slot_index_free(SlotIndex *index);

// Also an ARRAY. The macros evaluate their arguments more than once.
#define TABLE(Row)                                                                                 \
    struct {                                                                                       \
        Row *items; /* NOLINT(bugprone-macro-parentheses) */                                       \
        uint32_t count, capacity;                                                                  \
        SlotIndex index;                                                                           \
    }

// The slot's row, or null.
#define TABLE_FIND(table, key)                                                                     \
    ((__typeof__((table)->items))table_find((table)->items, sizeof *(table)->items,                \
                                            &(table)->index, (key)))

// The slot's row, which must exist.
#define TABLE_GET(table, key) (&(table)->items[table_row(&(table)->index, (key))])

// A new row, zeroed but for its slot.
#define TABLE_ADD(table, key)                                                                      \
    (ARRAY_RESIZE(table, (table)->count + 1), (table)->items[(table)->count - 1].slot = (key),     \
     slot_index_set(&(table)->index, (key), (table)->count - 1),                                   \
     &(table)->items[(table)->count - 1])

// The slot's row, which is added if there is none.
#define TABLE_ENSURE(table, key)                                                                   \
    (slot_index_get(&(table)->index, (key)) == NO_ROW ? TABLE_ADD(table, key)                      \
                                                      : TABLE_GET(table, key))

// Removes the slot's row, if it has one, and moves the last row into its place.
#define TABLE_REMOVE(table, key)                                                                   \
    table_remove((table)->items, sizeof *(table)->items, &(table)->count, &(table)->index, (key))

#define TABLE_CLEAR(table)                                                                         \
    while ((table)->count > 0) {                                                                   \
        slot_index_set(&(table)->index, (table)->items[--(table)->count].slot, NO_ROW);            \
    }

#define TABLE_FREE(table) (ARRAY_FREE(table), slot_index_free(&(table)->index))

typedef struct SlotRow {
    Slot slot;
} SlotRow;

typedef TABLE(SlotRow) SlotSet;

static inline void *table_find(void *rows, size_t row_size, const SlotIndex *index, Slot slot)
{
    uint32_t row = slot_index_get(index, slot);
    return row == NO_ROW ? NULL : (char *)rows + row * row_size;
}

static inline uint32_t table_row(const SlotIndex *index, Slot slot)
{
    uint32_t row = slot_index_get(index, slot);
    assert(row != NO_ROW);
    return row;
}

void table_remove(void *rows, size_t row_size, uint32_t *count, SlotIndex *index, Slot slot);
