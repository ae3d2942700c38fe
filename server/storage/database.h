// The SQLite file behind a store. It is read once, and from then on only written.

#pragma once

#include "base/error.h"
#include "storage/key_tree.h"

#define DATABASE_ENDING ".sqlite"
#define DATABASE_NAME "storage" DATABASE_ENDING // in a state folder

typedef struct Database Database;

// Fills an empty tree. A file that is missing is made by the first commit, with its folders. Null
// if there is one that cannot be read.
Database *database_open(const char *path, KeyTree *contents, Error *error);
void database_close(Database *database);

// Keeps other servers from claiming the file at `path`, until it is closed. Unless the database is
// of that file as it now is, this replaces the database and the contents. False if another server
// has the file or it cannot be read; the database may then be null, and can be passed in again.
bool database_claim(Database **database, const char *path, KeyTree *contents, Error *error);

// Whether a commit with this token had been made when it was opened. Any thread may ask.
bool database_had_commit(const Database *database, uint64_t token);

// Hands over the token of each room's last commit, by the room's code, as they were when it was
// opened. False, with an empty tree, if no commit had been made.
bool database_take_rooms(Database *database, KeyTree *rooms);

// Makes all the changes last, to storage and to the rooms' tokens, or none. A nil removes its key.
// The commit of `spent_token`, unless that is 0, will not be asked about again.
bool database_commit(Database *database, const KeyTree *changes, const KeyTree *rooms,
                     uint64_t token, uint64_t spent_token, Error *error);
