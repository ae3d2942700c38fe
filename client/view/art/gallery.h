// Every picture that the viewer can draw: those of art/, with a scene's own on top.

#pragma once

#include "model/art.h"
#include "view/art/costume.h"
#include "view/art/tile_map.h"

// The pictures that are no actor's look.
typedef enum Part {
    PART_MEADOW,
    PART_GRASS,
    PART_WOODS,
    PART_POST,
    PART_BRAKES,
    PART_BEAM,
    PART_GLOW,
    PART_ARROW,
    PART_BADGE,
    PART_FENCE,
    PART_HURDLE,
    PART_WALL,
    PART_COUNT,
} Part;

typedef struct Gallery {
    Album album;
    Costume parts[PART_COUNT];
    Costume built_in[LOOK_COUNT];

    // The scene's.
    Costume looks[LOOK_NUMBERS];
    TileMap map;
    Colour ground; // or NO_COLOUR for grass
    float night;
    bool wears_tracks; // the ground is grass, and no map will cover it
} Gallery;

// It starts with no scene's art.
Gallery *gallery_open(void);
void gallery_close(Gallery *gallery);
// Borrows the art's files until the next call.
void gallery_update(Gallery *gallery, const Art *art);
