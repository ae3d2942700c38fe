#include "secure/key_file.h"

#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/platform.h"

const char *key_spell(const uint8_t key[NOISE_KEY_BYTES], char text[KEY_TEXT_CAPACITY])
{
    return sodium_bin2hex(text, KEY_TEXT_CAPACITY, key, NOISE_KEY_BYTES);
}

bool key_parse(const char *text, size_t size, uint8_t key[NOISE_KEY_BYTES])
{
    return size == KEY_TEXT_CAPACITY - 1 &&
           sodium_hex2bin(key, NOISE_KEY_BYTES, text, size, NULL, NULL, NULL) == 0;
}

KeyPair key_pair_random(void)
{
    uint8_t secret[NOISE_KEY_BYTES];
    randombytes_buf(secret, sizeof secret);
    return key_pair_from_secret(secret);
}

static bool read_file(const char *path, KeyPair *key, Error *error)
{
    char text[2 * KEY_TEXT_CAPACITY];
    if (!platform_read_file(path, text, sizeof text, error)) {
        return error_set(error, "cannot read the key in %s: %s", path, error->message);
    }
    uint8_t secret[NOISE_KEY_BYTES];
    if (!key_parse(text, strcspn(text, "\r\n"), secret)) {
        return error_set(
            error,
            "%s is not a key of 64 hexadecimal digits; restore it, or remove it for a new key",
            path);
    }
    *key = key_pair_from_secret(secret);
    return true;
}

KeyFileResult key_file_open(const char *path, KeyPair *key, Error *error)
{
    char digits[KEY_TEXT_CAPACITY], line[KEY_TEXT_CAPACITY + 1];
    snprintf(line, sizeof line, "%s\n", key_spell(key_pair_random().secret, digits));
    if (!platform_make_private_file(path, line, error)) {
        error_set(error, "cannot keep a key in %s: %s", path, error->message);
        return KEY_FILE_UNWRITABLE;
    }
    return read_file(path, key, error) ? KEY_FILE_OK : KEY_FILE_BAD;
}

const char *users_state_path(const char *name, char *path, size_t capacity)
{
    // The XDG Base Directory Specification has relative paths ignored.
    const char *state = getenv("XDG_STATE_HOME");
    bool has_state = state && state[0] == '/';
    const char *base = has_state ? state : getenv("HOME");
    if (!base || base[0] != '/') {
        return NULL;
    }
    snprintf(path, capacity, "%s%s/drover/%s", base, has_state ? "" : "/.local/state", name);
    return path;
}

KeyFileResult key_file_open_users(const char *name, KeyPair *key, Error *error)
{
    char path[PATH_MAX];
    if (!users_state_path(name, path, sizeof path)) {
        error_set(error, "cannot keep a key: neither XDG_STATE_HOME nor HOME names a folder");
        return KEY_FILE_UNWRITABLE;
    }
    return key_file_open(path, key, error);
}
