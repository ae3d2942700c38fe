#include "host/game_store.h"

#include <inttypes.h>
#include <limits.h>

#include "base/hash.h"
#include "scene/scene.h"
#include "secure/key_file.h"
#include "storage/database.h"

// Many games have a game.yaml, so its place counts too. Users' files have these names, so the hash
// must stay as it is.
static const char *name_game(const Offer *first, Arena *arena)
{
    char *real = scene_is_builtin(first->source) ? NULL : realpath(first->source, NULL);
    uint64_t place = hash_text(real ? real : first->source);
    free(real);
    return arena_format(arena, "storage/%s-%016" PRIx64 ".sqlite", first->name, place);
}

Store *game_store_create(const char *state_path, const Offer *first, const Log *log)
{
    Arena arena = {0};
    char users[PATH_MAX];
    const char *path = state_path ? arena_format(&arena, "%s/" DATABASE_NAME, state_path)
                                  : users_state_path(name_game(first, &arena), users, sizeof users);
    if (!path) {
        log_event(log, LOG_WARNING, "storage_not_kept", NULL,
                  "neither XDG_STATE_HOME nor HOME names a folder, so what scripts store lasts "
                  "only until the server stops; --state DIR keeps it");
    }
    Store *store = store_create(path, log);
    arena_free(&arena);
    return store;
}
