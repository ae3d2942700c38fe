// All that a server needs to carry on where it left off, and one file that holds it.

#pragma once

#include "common/arena.h"
#include "proto/stored_file.h"
#include "scene/description.h"

// Zeroed, it is empty. It owns its bytes.
typedef struct Checkpoint {
    Tick tick;
    uint64_t seed, scene_hash;
    Bytes world, bots, access, built_in_files;
} Checkpoint;

void checkpoint_free(Checkpoint *checkpoint);

// Of what the user's files hold and not of where they are, so that a scene may be moved. Built-in
// files are left out, so that a new release is no change of scene: the checkpoint keeps copies.
uint64_t checkpoint_hash_scene(const Scene *scene);
void checkpoint_keep_built_in_files(Checkpoint *checkpoint, const Scene *scene);
// The scene's files with those copies for its built-in ones, or null if they are the same.
const SceneFile *checkpoint_recall_files(const Checkpoint *checkpoint, const Scene *scene,
                                         Arena *arena, uint32_t *count);

// Returns 0, or an errno.
int checkpoint_write(int descriptor, const Checkpoint *checkpoint);
// Fills an empty checkpoint if the result is good.
StoredResult checkpoint_read(const char *path, Checkpoint *checkpoint, Error *error);
