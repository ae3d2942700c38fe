// Static keys as text and in files. A key is written as 64 hexadecimal digits, and a key file holds
// the secret one on a line.

#pragma once

#include "base/error.h"
#include "secure/noise.h"

enum {
    KEY_TEXT_CAPACITY = 2 * NOISE_KEY_BYTES + 1
};

const char *key_spell(const uint8_t key[NOISE_KEY_BYTES], char text[KEY_TEXT_CAPACITY]);
bool key_parse(const char *text, size_t size, uint8_t key[NOISE_KEY_BYTES]);

// This and key_file_open() need sodium_init().
KeyPair key_pair_random(void);

typedef enum KeyFileResult {
    KEY_FILE_OK,
    KEY_FILE_UNWRITABLE, // there is none, and none can be made
    KEY_FILE_BAD,        // there is one, which cannot be read or holds no key; it is left alone
} KeyFileResult;

// Reads the file, or else makes it and its folders, for this user alone. Programs that start
// together get the same key.
KeyFileResult key_file_open(const char *path, KeyPair *key, Error *error);
// The same for a file in $XDG_STATE_HOME/drover, which is ~/.local/state/drover by default.
KeyFileResult key_file_open_users(const char *name, KeyPair *key, Error *error);
// Writes the path of a file in that folder, and returns it. Null if the user has none.
const char *users_state_path(const char *name, char *path, size_t capacity);
