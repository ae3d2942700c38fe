// A room's checkpoints: resuming from the last, and saving more as it runs.

#pragma once

#include "os/flags.h"
#include "room/action_queue.h"
#include "room/players.h"
#include "room/run/run.h"
#include "room/save_schedule.h"
#include "room/setup.h"
#include "storage/state_folder.h"

// Set the first eight and the schedule's interval. With a null path, nothing is read or written.
typedef struct Saves {
    const char *path;
    const Log *log;
    StoreMember *member;  // which it takes; may be null
    RoomSetup *setup;     // the room's, which resuming changes
    ActionQueue *actions; // likewise
    Offers *offers;       // may be null
    bool is_main;
    bool must_resume; // with no checkpoint, opening fails
    SaveSchedule schedule;
    StateFolder *folder;
    SceneStamp scene;  // the one in use
    bool has_moved_on; // to that, since the last save
    bool is_paused;
    bool restarts; // the scene is to start over at the next step
    Bytes bans;    // a packed Access message with no tickets
} Saves;

// Checks the run's outputs, opens the folder, and reads the checkpoint to resume from into an empty
// one. The scene is replaced if the room had moved on to another, or was saved with other built-in
// files than this release's. It is also replaced if its scripts have been edited since, and then it
// goes to `edited`, for the world to take at its first step.
ExitStatus saves_open(Saves *saves, const RunOptions *options, Scene **scene, Scene **edited,
                      Checkpoint *checkpoint, Error *error);
// Brings back what the checkpoint holds besides the run, whose first view this is.
void saves_resume(Saves *saves, const Checkpoint *checkpoint, const View *view, Players *players);
// Waits for the last save, and is false if it failed.
bool saves_close(Saves *saves);
// Deletes the checkpoints, and makes no more.
void saves_discard(Saves *saves);

// Whether the room must go on ticking until it has saved.
bool saves_are_owed(const Saves *saves);

// These come between a publish and the next step. Only copying is done on this thread.
void saves_write(Saves *saves, Run *run, const Players *players);
void saves_write_last(Saves *saves, Run *run, const Players *players);
// Before anything of a step is prepared. It saves if the store needs that of it.
void saves_begin_step(Saves *saves, Run *run, const Players *players);
void saves_write_if_due(Saves *saves, Run *run, const Players *players);
// Before a new scene takes over. If that is an edit of the present one, whose world is then set
// aside, this saves that world for the last time.
void saves_change_scene(Saves *saves, Run *run, const Players *players, const Scene *next,
                        bool moves_on);
