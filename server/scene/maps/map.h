// Maps made in other tools, which give a world its size, its walls and some of its actors.

#pragma once

#include "scene/keys/binder.h"
#include "scene/maps/backdrop.h"
#include "scene/maps/walls.h"

enum {
    LIMIT_MAP_TILES = 1 << 26 // in all its layers together
};

// A map that is being read.
typedef struct Map {
    Binder *binder;
    const Node *scene_keys;
    const SceneFile *file;
    float cell;
    const Node *solid; // the names of the solid layers, or null for the usual ones
    Walls walls;
    ARRAY(const Node *) actors;

    BackdropDraft backdrop;
    Bytes actor_looks; // for each actor, a look of the backdrop's or 0
} Map;

extern const Key MAP_KEYS[];

bool map_is_path(const char *path);
// Makes the backdrop one of the scene's files, if it shows anything, and frees the draft.
void map_keep_backdrop(Map *map);

// For the readers of each format.
bool map_set_size(Map *map, Place place, double columns, double rows);
void moving_ai_read(Map *map);
void tiled_read(Map *map);
