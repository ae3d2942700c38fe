// The limits that users are told about. Past one, the answer is a quick refusal that names it.

#pragma once

enum {
    LIMIT_FILE_BYTES = 64 << 20,
    LIMIT_NESTING = 32,
    LIMIT_WORLD_SIDE_CM = 1000000,
    LIMIT_ACTORS = 2000000,
    LIMIT_OBSTACLE_CORNERS = 1024,
    LIMIT_PROPERTIES = 64,
    LIMIT_LINKED_SCENES = 1000,
    LIMIT_TAGS = 64,
    LIMIT_HEEDED_TAGS = 8, // that a flock fears, and again that it follows
    LIMIT_NAME_BYTES = 64,
    LIMIT_TEXT_BYTES = 256,
    LIMIT_IDENTITY_BYTES = 255, // as OpenID Connect's for `sub`
    LIMIT_TEAMS = 8,
    LIMIT_CANDIDATES = 8,
    LIMIT_BUTTONS = 8,
    LIMIT_HURDLES = 16,
    LIMIT_WIDGETS = 16, // for everyone, and as many again for each player
    LIMIT_TABLE_ROWS = 16,
    LIMIT_TABLE_COLUMNS = 4,
    LIMIT_MENU_OPTIONS = 12,
    LIMIT_CALL_ARGUMENTS = 8,
    LIMIT_CONNECTIONS = 4000, // in one room
    LIMIT_SERVER_CONNECTIONS = 20000,
    LIMIT_ROOMS = 10000,
    LIMIT_ONLOOKERS = 32,
    LIMIT_CLIENT_MESSAGE_BYTES = 1200,
    LIMIT_SCRIPT_INSTRUCTIONS = 1000000,
    LIMIT_SCRIPT_BYTES = 64 << 20,
    LIMIT_SCRIPT_STRING_BYTES = 64 << 10,
    LIMIT_BOT_BYTES = 64 << 10, // that each scripted bot adds to what those of its thread share
    LIMIT_BOT_MESSAGES = 8,     // in a tick
    LIMIT_BOT_CHECKS = 64,      // names that are counted apart
    LIMIT_BOT_SPANS = 16,
    LIMIT_STORAGE_KEY_BYTES = 512,
    LIMIT_STORAGE_VALUE_BYTES = 32 << 10,
    LIMIT_STORAGE_KEYS = 1000000,
    LIMIT_STORAGE_BYTES = 64 << 20,
    LIMIT_STORAGE_TOP = 100,
};
