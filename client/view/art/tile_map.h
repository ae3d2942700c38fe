// The pictures of a Tiled map, which come as a backdrop: see backdrop.proto.

#pragma once

#include "proto/backdrop_codec.h"
#include "view/paint/album.h"
#include "view/paint/brush.h"

// A zeroed one has no pictures.
typedef struct TileMap {
    const WireBackdrop *backdrop; // or null
    uint64_t version;             // changes with anything that is drawn
    bool shows_walls;             // and has all the files that it needs to
    bool has_layers_above;
    const WireTileLook *looks[LOOK_NUMBERS];

    Album *album;
    Arena arena;
    uint64_t file_id;
    Picture *sheets;
    Box *reaches; // for each patch, how far its stamps reach from where they are placed
} TileMap;

// Borrows the art's files until the next call.
void tile_map_update(TileMap *map, const Art *art, Album *album);
void tile_map_free(TileMap *map);

// The patches under the actors, or those above them. The brush must be upright.
void tile_map_draw(const TileMap *map, Brush world, bool above);
// At the brush's origin.
void tile_map_draw_look(const TileMap *map, Brush brush, const WireTileLook *look);
