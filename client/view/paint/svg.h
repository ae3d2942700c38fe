// Draws SVG files. SDL_image's renderer can hang, or use memory without end, on a small file that a
// browser draws at once, and a server may send any file. So it draws those in a child process.

#pragma once

#include <SDL.h>
#include <stdbool.h>

// As large as fits these sides, in ARGB8888. Null if it cannot be drawn within the limits.
SDL_Surface *svg_draw(const uint8_t *bytes, uint32_t size, int width, int height, bool is_trusted);
