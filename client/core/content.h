// Tells what a frame's bytes were spent on, from the tags of its fields.

#pragma once

#include "core/session.h"

// Adds the size of the message, which holds a frame and has been unpacked without fault, to the
// counts, each field's share where it belongs.
void content_count_frame(const uint8_t *data, size_t size, uint64_t bytes[CONTENT_COUNT]);
