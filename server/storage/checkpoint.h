// All that a server needs to carry on where it left off, and one file that holds it.

#pragma once

#include "base/arena.h"
#include "scene/description.h"
#include "stored/stored_file.h"

// Which scene a world belongs to. None depends on where the files are, so a scene may be moved.
// Built-in files are left out, so that a new release is no change: the checkpoint keeps copies.
typedef struct SceneStamp {
    uint64_t hash;         // of the files' bytes, which holds from release to release
    uint64_t structure;    // as scene_structure(); 0 in a checkpoint of release 0.1.0
    uint64_t misread_hash; // what that release had for `hash`; not saved
} SceneStamp;

SceneStamp scene_stamp(const Scene *scene);

// Zeroed, it is empty. It owns its bytes.
typedef struct Checkpoint {
    Tick tick;
    uint64_t seed;
    SceneStamp scene;
    uint64_t storage_token; // of the last commit that had writes of this room's; or 0
    bool is_paused;
    Bytes world, bots, access, built_in_files, room, scripts;
    bool has_moved_on; // from the last one's scene, as a game may; not saved
    bool has_written;  // to storage, since the last one; not saved
} Checkpoint;

void checkpoint_free(Checkpoint *checkpoint);

void checkpoint_keep_built_in_files(Checkpoint *checkpoint, const Scene *scene);
// The scene's files with those copies for its built-in ones, or null if they are the same.
const SceneFile *checkpoint_recall_files(const Checkpoint *checkpoint, const Scene *scene,
                                         Arena *arena, uint32_t *count);

// A saved world refers to its scripts' constants by number, so it resumes with the scripts that it
// had, and then takes any edit as a running world does.
void checkpoint_keep_scripts(Checkpoint *checkpoint, const Scene *scene);
// The scene's files with those copies for its scripts, or null if they are the same.
const SceneFile *checkpoint_recall_scripts(const Checkpoint *checkpoint, const Scene *scene,
                                           Arena *arena);

// Returns 0, or an errno.
int checkpoint_write(int descriptor, const Checkpoint *checkpoint);
// Fills an empty checkpoint if the result is good.
StoredResult checkpoint_read(const char *path, Checkpoint *checkpoint, Error *error);
