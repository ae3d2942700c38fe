// What store.c and store_commits.c share. The lock guards all of it, but where a comment says not.

#pragma once

#include <pthread.h>

#include "storage/database.h"
#include "storage/store.h"

struct StoreMember {
    Store *store;
    bool is_listed, drops_writes; // its own, and so read with no lock
    StateFolder *folder;          // or null
    char *room;                   // its code, if it has a folder
    uint64_t token; // of the last commit that had writes of the room's; the thread's, once listed

    bool is_stepping;
    bool is_dirty;
    bool has_written;   // since its last checkpoint
    bool is_late;       // what it does still belongs before the cut
    bool is_on_disk;    // the store's thread is at work in its folder, with `at_cut`
    Checkpoint *at_cut; // for the commit that is under way, or that failed
    Checkpoint *newer;  // for the one after that
};

struct Store {
    pthread_mutex_t lock;
    pthread_cond_t turn_ended; // for members
    pthread_cond_t changed;    // for the thread, and for those who wait for it
    char *path;
    bool must_claim; // a file, at its first use
    const Log *log;

    KeyTree contents;
    KeyTree before_cut, after_cut; // the changes that the database lacks
    KeyTree rooms;                 // their tokens as the database had them, less those that closed
    KeyTree closed_rooms;          // a nil for each whose token the database has yet to drop
    bool knows_rooms;              // there was a database to say
    ARRAY(StoreMember *) members;  // that have used it
    const StoreMember *turn;       // whose script is using it
    uint32_t late, late_steps;     // members that are late; those of them that are in a step

    pthread_t thread;
    bool has_thread;
    bool is_wanted, is_awaited; // a commit; and at once
    bool is_closing;
    bool is_broken_off; // a checkpoint was lost, so no more may be committed
    bool has_failed;    // the last attempt
    uint64_t attempts_begun, attempts_ended;

    // The thread's own, from the first time that a commit is wanted.
    Database *database;   // null for a store that does not last
    KeyTree room_changes; // for the next commit
    uint64_t spent_token;
    Error logged_failure;
};

// With the lock held.
void store_set_member(StoreMember *member, bool is_stepping, bool is_late);
void store_want_commit(Store *store);
// Returns once an attempt that began after this call has ended.
void store_await_commit(Store *store);
// Frees what is there, and puts another there, or null.
void store_replace_checkpoint(Checkpoint **place, Checkpoint *next);

uint64_t store_random(void);
// The thread, whose context is the store.
void *store_commit_until_closed(void *context);
