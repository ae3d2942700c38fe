// All that a server needs to carry on where it left off, and one file that holds it.

#pragma once

#include "proto/stored_file.h"
#include "scene/description.h"

// Zeroed, it is empty. It owns its bytes.
typedef struct Checkpoint {
    Tick tick;
    uint64_t seed, scene_hash;
    Bytes world, bots, access;
} Checkpoint;

void checkpoint_free(Checkpoint *checkpoint);

// Of what the files hold and not of where they are, so that a scene may be moved.
uint64_t checkpoint_hash_scene(const Scene *scene);

// Returns 0, or an errno.
int checkpoint_write(int descriptor, const Checkpoint *checkpoint);
// Fills an empty checkpoint if the result is good.
StoredResult checkpoint_read(const char *path, Checkpoint *checkpoint, Error *error);
