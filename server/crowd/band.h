// A band is the circles that some flocks fear or follow, such as all the wolves. Each has a grid of
// its own, so a member searches only among those that matter to it.

#pragma once

#include "crowd/thinning.h"

#define NO_BAND UINT32_MAX

typedef struct BandMember {
    Motion motion;
    float radius;
    uint32_t id;
} BandMember;

// Which bands the bodies with some traits heed. Either may be NO_BAND.
typedef struct Heeded {
    uint32_t feared, followed;
} Heeded;

static inline bool heeds_any(Heeded heeded)
{
    return heeded.feared != NO_BAND || heeded.followed != NO_BAND;
}

// A zeroed one is empty. Its owner fills in the members, and then sorts it.
typedef struct Band {
    ARRAY(BandMember) members; // in the order of their ids

    Grid grid; // whose ids index `members`; a clump is thinned as one of bodies is
    ARRAY(GridEntry) entries;
    Thinning thinning;
} Band;

void band_sort(Band *band, float height_cm);
bool band_has(const Band *band, uint32_t id);
void band_free(Band *band);
