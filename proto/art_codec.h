// A scene's art, between the project's own types and protobuf-c's.

#pragma once

#include "model/art.h"
#include "proto/codec.h"

typedef Drover__V1__Art WireArt;
typedef Drover__V1__ArtFile WireArtFile;
typedef Drover__V1__ArtLook WireArtLook;
typedef Drover__V1__ArtSound WireArtSound;
typedef Drover__V1__FileChunk WireFileChunk;
typedef Drover__V1__FileRequest WireFileRequest;

enum {
    WIRE_HASHES_AT_MOST = 32 // that fit in one request
};

// It lives in the arena, and borrows from the art. Null for a scene that has none of its own.
WireArt *codec_write_art(const Art *art, Arena *arena);
// False if it is past a limit, or refers to a file that is missing or of the wrong type. Null is no
// art. The result lives in the arena, and its files have no bytes.
bool codec_read_art(const WireArt *wire, Arena *arena, Art *art);
