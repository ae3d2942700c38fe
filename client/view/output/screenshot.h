// The canvas as a PNG file.

#pragma once

#include "base/error.h"
#include "view/paint/canvas.h"

bool screenshot_save(const Canvas *canvas, const char *path, Error *error);
