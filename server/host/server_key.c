#include "host/server_key.h"

#include "os/log.h"
#include "secure/key_file.h"

static const char FILE_NAME[] = "server.key";

bool server_key_load(Gateway *gateway, const char *folder, const Log *log, Error *error)
{
    KeyPair key;
    Arena arena = {0};
    KeyFileResult result =
        folder ? key_file_open(arena_format(&arena, "%s/%s", folder, FILE_NAME), &key, error)
               : key_file_open_users(FILE_NAME, &key, error);
    arena_free(&arena);
    if (result == KEY_FILE_UNWRITABLE && !folder) {
        log_event(log, LOG_WARNING, "key_not_kept", NULL,
                  "%s. The game is still encrypted, but the server gets a new key at each start, "
                  "so clients that were given the old one will refuse it; --state DIR keeps it",
                  error->message);
        key = key_pair_random();
    } else if (result != KEY_FILE_OK) {
        return false;
    }
    gateway_set_key(gateway, &key);
    return true;
}
