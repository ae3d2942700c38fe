// What an SVG file may refer to: its own elements, and pictures and fonts that it holds itself.

#pragma once

#include "media/media.h"

// The value of an `href`. The pixels of a picture that it holds are added to the count.
bool svg_check_link(const char *link, uint64_t *pixels, Error *error);
// A copy with CSS's escapes spelled out, which the caller frees.
char *svg_without_escapes(const char *style);
// A style sheet, or an attribute's value, which may be read as CSS too.
bool svg_check_style(const char *style, Error *error);
