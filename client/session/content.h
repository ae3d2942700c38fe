// What received bytes were spent on.

#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum Content {
    CONTENT_MOTION,
    CONTENT_SPAWNS, // with appearances and names
    CONTENT_DESPAWNS,
    CONTENT_PROPERTIES, // with outlines
    CONTENT_CALLS,
    CONTENT_FRAMING, // frames' headers with the player's own herder, and frames that came too late
    CONTENT_CONTROL, // the greeting, scene, walls, standing, company, widgets and pings
    CONTENT_COUNT,
} Content;

extern const char *const CONTENT_NAMES[CONTENT_COUNT];

// Shares a valid frame's bytes out by the tags of its fields.
void content_count_frame(const uint8_t *data, size_t size, uint64_t bytes[CONTENT_COUNT]);
