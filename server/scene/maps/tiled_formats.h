// Tiled writes one model as XML or as JSON. Both are read into nodes that are laid out as its JSON
// is, except that tiles are always text: a list of numbers becomes a line of CSV.

#pragma once

#include "scene/description.h"
#include "scene/problems.h"

// Each returns a map whose "type" says what the file is, or null.
const Node *tiled_xml_read(Arena *arena, const SceneFile *file, Problems *problems);
const Node *tiled_json_read(Arena *arena, const SceneFile *file, Problems *problems);

typedef struct TileData {
    const char *text, *encoding, *compression;
    uint64_t count; // how many tiles there should be
    // Called for each tile that is not empty, with its flags still on.
    void (*visit)(void *context, uint64_t index, uint32_t gid);
    void *context;
} TileData;

// Takes little memory, whatever the data claims or unpacks to.
bool tile_data_read(const TileData *data, Error *error);
