// The appearances that a client has to hand. A spawn names one by its place, so a crowd of like
// actors is described once; places are reused, so a script that keeps changing colours fills
// nothing.

#pragma once

#include "proto/codec.h"
#include "world/view.h"

// All that a client is told of how an actor looks. It has no padding, so compares as bytes.
typedef struct Swatch {
    Symbol kind;
    Colour colour;
    float radius, max_speed, neighbour_radius, cull_distance;
    uint16_t components, look;
} Swatch;

typedef struct PalettePlace {
    Swatch swatch;
    bool confirmed; // the client is known to have it
    // Frames' sequences: the first that may hold this swatch here, and the last that used it.
    uint64_t filled, used;
} PalettePlace;

typedef ARRAY(PalettePlace) Palette; // of at most WIRE_PALETTE_SIZE

static inline Swatch swatch_of(const ViewActor *actor)
{
    return (Swatch){actor->kind,
                    actor->colour,
                    actor->radius,
                    actor->max_speed,
                    actor->neighbour_radius,
                    actor->cull_distance,
                    actor->components,
                    actor->look};
}

// Null if it has no place.
PalettePlace *palette_find(Palette *palette, const Swatch *swatch);
// The swatch's place, which may be one just taken from the swatch that has gone unused longest.
// Null if the frame with this sequence already uses every place.
PalettePlace *palette_place(Palette *palette, const Swatch *swatch, uint64_t sequence);
