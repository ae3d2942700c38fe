// The pictures and sounds that a recording holds, as a store for a file cache.
//
// They are among the scene's files: in the first block, and in each that brings another scene.
// Blocks are searched only when a file is missed, and each only once.

#pragma once

#include "session/file_cache.h"
#include "stored/stored_file.h"

typedef struct RecordedFiles RecordedFiles;

// The path is borrowed. If it cannot be read, there are no files.
RecordedFiles *recorded_files_open(const char *path);
void recorded_files_close(RecordedFiles *recorded);
FileStore recorded_files_store(RecordedFiles *recorded);
