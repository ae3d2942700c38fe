// A new key is written under another name and then linked into place, so the file is never seen
// half written, and never replaced.

#include "secure/key_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

// A failure shows when the file is made.
static void make_folders_above(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

// False sets errno.
static bool make_file(const char *path)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= (int)sizeof draft) {
        errno = ENAMETOOLONG;
        return false;
    }
    make_folders_above(draft);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char text[KEY_TEXT_CAPACITY];
    // Some file systems have no links.
    bool is_made = dprintf(file, "%s\n", key_spell(key_pair_random().secret, text)) > 0 &&
                   fsync(file) == 0 &&
                   (link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0);
    int problem = errno;
    close(file);
    unlink(draft);
    errno = problem;
    return is_made;
}

static bool read_file(const char *path, KeyPair *key, Error *error)
{
    char text[2 * KEY_TEXT_CAPACITY] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = file < 0 ? -1 : read(file, text, sizeof text - 1);
    int problem = errno;
    if (file >= 0) {
        close(file);
    }
    if (size < 0) {
        return error_set(error, "cannot read the key in %s: %s", path, strerror(problem));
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
    if (access(path, F_OK) != 0 && !make_file(path)) {
        error_set(error, "cannot keep a key in %s: %s", path, strerror(errno));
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
