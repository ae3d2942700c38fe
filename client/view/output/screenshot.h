// The canvas as a PNG file.

#pragma once

#include "common/error.h"
#include "view/paint/canvas.h"

// Whether a file could be written there, so that a long run does not end in a typing mistake.
// It changes nothing.
bool output_is_writable(const char *path, Error *error);

bool screenshot_save(const Canvas *canvas, const char *path, Error *error);
