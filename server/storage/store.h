// What scripts keep with `storage`: one store for all of a server's rooms. It is held in memory, so
// no tick waits for the disk, and a thread of its own makes it last.
//
// Each world that may use it is a *member*. Any thread may call for a member, one at a time.

#pragma once

#include "storage/state_folder.h"
#include "world/storage.h"

typedef struct Store Store;
typedef struct StoreMember StoreMember;

// Touches no file. With a null path it never does, and starts empty. The log is borrowed.
Store *store_create(const char *path, const Log *log);
// For a NAME.sqlite that other servers may be given too, and members that have no folder. Its first
// use waits for the disk, to claim that file or else a numbered one beside it, and logs which.
Store *store_create_unclaimed(const char *path, const Log *log);
// All members must have left. False if the last changes were not saved, which has been logged.
bool store_destroy(Store *store);

StoreMember *store_join(Store *store);
// Waits for its checkpoint to be saved, and is false if that failed. Null is fine.
bool store_leave(StoreMember *member);

// Before its world is made. The first member to start reads the database, so no other may start
// until it has. If it has a folder, this finishes or undoes a commit that a crash cut short, so
// load that afterwards. The room's code names that folder from one start to the next.
bool store_start_member(StoreMember *member, StateFolder *folder, const char *room, Error *error);
// Whether storage has just the writes that the room had made at this checkpoint, which was loaded
// from its folder. Any checkpoint agrees with storage that has never been saved.
bool store_agrees_with(const StoreMember *member, const Checkpoint *checkpoint);
// In place of state_folder_delete(). What it has written then lasts without a checkpoint.
void store_delete_folder(StoreMember *member);

// As a StoragePort's.
StorageAnswer store_ask(StoreMember *member, const StorageRequest *request, Arena *arena);
void store_end_turn(StoreMember *member);

// False if it must first hand in a checkpoint. Making a world and ending it are steps too, but need
// only the second of these.
bool store_begin_step(StoreMember *member);
void store_end_step(StoreMember *member);
// Its last checkpoint has been taken. If it has a folder, the world will go on from there, so what
// it writes as it shuts down is dropped.
void store_note_shutdown(StoreMember *member);

// For a checkpoint that goes straight to its folder.
void store_stamp(const StoreMember *member, Checkpoint *checkpoint);
// Once a member has used the store, its checkpoints are handed in here and not to its folder.
bool store_takes_checkpoints(const StoreMember *member);
// Between steps. It takes a checkpoint that is on the heap.
void store_hand_in(StoreMember *member, Checkpoint *checkpoint);

typedef struct MemberStatus {
    bool is_dirty;  // it has used the store since its last checkpoint
    bool is_late;   // a commit is waiting for its next
    bool is_saving; // its last is on its way to the disk
} MemberStatus;

MemberStatus store_status(StoreMember *member);
