// The folder of --state: the last few checkpoints of a server's main room. Each other room has
// such a folder inside it.

#pragma once

#include "os/job_pool.h"
#include "os/log.h"
#include "storage/checkpoint.h"

typedef struct StateFolder StateFolder;

// Makes a folder for this user alone, and those above it. Returns 0, or an errno.
int state_folder_make(const char *path);

// Makes the folder if need be, and keeps other servers out of it. The arguments must outlive it.
// With no writers, each save gets a thread.
StateFolder *state_folder_open(const char *path, JobPool *writers, const Log *log, Error *error);
// Waits for any save. False if the last one failed, which has been logged. Null is fine.
bool state_folder_close(StateFolder *folder);
// In place of that: deletes its checkpoints, and the folder unless something has been set aside.
void state_folder_delete(StateFolder *folder);
// Removes a folder that is not open, if it has nothing but a file that a crash left half written.
bool state_folder_remove_unused(const char *path);

// Whether a path is, or would be, one of the files of the folder at `folder_path`.
bool state_folder_owns(const char *folder_path, const char *path);

// Fills an empty checkpoint from the newest whole one. Its world stays empty if there is none.
// False, with nothing touched, if the server must not start.
bool state_folder_load(StateFolder *folder, Checkpoint *checkpoint, Error *error);
// Comes after loading. If that world was of another scene, this empties it and sets the checkpoints
// aside.
bool state_folder_match(StateFolder *folder, SceneStamp scene, Checkpoint *checkpoint,
                        Error *error);
// Adds an ending to the names of all its checkpoints, of which there must be one. The log gives the
// cause, and says "To go back to it, REMEDY into an empty folder".
bool state_folder_set_aside(StateFolder *folder, const char *ending, const char *cause,
                            const char *remedy, Error *error);

// Whether the last save is still being written.
bool state_folder_is_busy(const StateFolder *folder);
// Waits for that, and returns an empty checkpoint to fill. Its memory is kept from save to save.
Checkpoint *state_folder_begin_save(StateFolder *folder);
// Writes it in the background. A failure is logged, and the earlier checkpoints stay. If they are
// of another scene, they are set aside, unless the game has moved on from that.
void state_folder_end_save(StateFolder *folder);

// A save in two phases, for a checkpoint that must last only if a commit to the store does. This
// writes it in the background, under a name that has the commit's token. It is borrowed until the
// save has been adopted or given up.
void state_folder_stage(StateFolder *folder, const Checkpoint *checkpoint, uint64_t token);
// False if that failed, which has been logged.
bool state_folder_await_staged(StateFolder *folder);
// Makes it the newest checkpoint. False, and logged, if it cannot be renamed.
bool state_folder_adopt_staged(StateFolder *folder);
// Before loading: adopts what a crash left staged if its commit was made, and deletes it if not.
bool state_folder_settle(StateFolder *folder,
                         bool (*was_committed)(const void *context, uint64_t token),
                         const void *context, Error *error);
