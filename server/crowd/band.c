#include "crowd/band.h"

#include <assert.h>

// Twice the usual reach of fear, so that most searches open two rows.
static const float ROW_HEIGHT_CM = 3000;

// If so, the thinning holds a sample. Every member weighs as a sheep, whatever its size.
static bool is_clumped(Band *band, const GridInput *squares)
{
    if (squares->entry_count <= MOST_SEEN_IN_SQUARE) {
        return false;
    }
    grid_sort(&band->grid, squares, NULL);
    return thinning_apply(&band->thinning, &band->grid, &(Traits){.radius = 50}, squares->height_cm,
                          NULL) != &band->grid;
}

void band_sort(Band *band, float height_cm)
{
    const BandMember *members = band->members.items;
    ARRAY_RESIZE(&band->entries, band->members.count);
    for (uint32_t i = 0; i < band->members.count; i++) {
        assert(i == 0 || members[i - 1].id < members[i].id);
        band->entries.items[i] = (GridEntry){.motion = members[i].motion, .id = i};
    }
    GridInput input = {.row_height_cm = MEETING_RANGE_CM,
                       .height_cm = height_cm,
                       .entries = band->entries.items,
                       .entry_count = band->entries.count};
    if (is_clumped(band, &input)) {
        input.entries = band->thinning.sample.items;
        input.entry_count = band->thinning.sample.count;
    }
    input.row_height_cm = ROW_HEIGHT_CM;
    grid_sort(&band->grid, &input, NULL);
}

bool band_has(const Band *band, uint32_t id)
{
    uint32_t low = 0, high = band->members.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (band->members.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < band->members.count && band->members.items[low].id == id;
}

void band_free(Band *band)
{
    ARRAY_FREE(&band->members);
    ARRAY_FREE(&band->entries);
    grid_free(&band->grid);
    thinning_free(&band->thinning);
}
