// The appearances that a client has to hand. A spawn names one by its place, so a crowd of like
// actors is described once; places are reused, so a script that keeps changing colours fills
// nothing.

#pragma once

#include "proto/codec.h"
#include "world/view.h"

// All that a client is told of how an actor looks. It has no padding, so compares as bytes.
typedef struct ActorAppearance {
    Symbol kind;
    Colour colour;
    float radius, max_speed, neighbour_radius, cull_distance;
    uint16_t components, look;
} ActorAppearance;

typedef struct PalettePlace {
    ActorAppearance appearance;
    bool confirmed; // the client is known to have it
    // Frames' sequences: the first that may hold this appearance here, and the last that used it.
    uint64_t filled, used;
} PalettePlace;

typedef ARRAY(PalettePlace) Palette; // of at most WIRE_PALETTE_SIZE

static inline ActorAppearance appearance_of(const ViewActor *actor)
{
    return (ActorAppearance){actor->kind,
                             actor->colour,
                             actor->radius,
                             actor->max_speed,
                             actor->neighbour_radius,
                             actor->cull_distance,
                             actor->components,
                             actor->look};
}

// Null if it has no place.
PalettePlace *palette_find(Palette *palette, const ActorAppearance *appearance);
// The appearance's place, which may be one just taken from the appearance that has gone unused
// longest. Null if the frame with this sequence already uses every place.
PalettePlace *palette_place(Palette *palette, const ActorAppearance *appearance, uint64_t sequence);
