// A client's copy of its scene's art. Files come from the cache if they are there; the rest are put
// together from the server's chunks, and are shown to nobody until they match their description.

#pragma once

#include "proto/art_codec.h"
#include "session/file_cache.h"

typedef struct ArtProgress {
    uint32_t serial; // changes whenever the art does, or one of its files arrives
    uint32_t bytes, total_bytes;
} ArtProgress;

// All zero but for the cache, it is empty.
typedef struct SceneArt {
    FileCache *cache; // null for a client that wants no files
    Art art;
    uint32_t serial;
    Arena arena;
    Bytes packed; // the art as it came, to know the same again
    FileHash partial_hash;
    Bytes partial; // the start of the file that is on its way
} SceneArt;

// Lets go of the files, and leaves it empty.
void scene_art_clear(SceneArt *held);

// These return false if the message breaks the protocol. The art is still fit to read.
bool scene_art_apply(SceneArt *held, const WireArt *wire);
bool scene_art_apply_chunk(SceneArt *held, const WireFileChunk *chunk);

// Whether it is one to ask the server for.
bool scene_art_lacks(const SceneArt *held, const ArtFile *file);
ArtProgress scene_art_progress(const SceneArt *held);
