// A map's pictures, as backdrop.proto lays them out: their limits, and the checks that a client
// makes before it trusts an index or a size.

#pragma once

#include "drover/v1/backdrop.pb-c.h"
#include "model/look.h"
#include "proto/codec.h"

typedef Drover__V1__Backdrop WireBackdrop;
typedef Drover__V1__Patch WirePatch;
typedef Drover__V1__Sheet WireSheet;
typedef Drover__V1__Stamp WireStamp;
typedef Drover__V1__TileLook WireTileLook;

enum {
    LIMIT_BACKDROP_SHEETS = 1024,
    LIMIT_BACKDROP_STAMPS = 16000, // so that a cell takes at most two bytes
    LIMIT_BACKDROP_PATCHES = 50000,
    LIMIT_BACKDROP_CELLS = 1 << 21,
};

// Whether its origin and its steps are numbers that can be drawn by.
bool backdrop_is_placeable(const WirePatch *patch);

// In the arena; or null if the bytes are no backdrop, or one that breaks a rule of the schema.
const WireBackdrop *backdrop_read(const uint8_t *data, size_t size, Arena *arena);
