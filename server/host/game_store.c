#include "host/game_store.h"

#include <inttypes.h>
#include <limits.h>

#include "base/hash.h"
#include "scene/scene.h"
#include "secure/key_file.h"
#include "storage/database.h"

// Built-in games begin their keys with their own names, so they can share a file. Other games know
// nothing of each other's keys, and many have a game.yaml, so its place counts too. Users' files
// have these names, so the hash must stay as it is.
static const char *name_game(const Offers *offers, Arena *arena)
{
    const Offer *offer;
    for (uint32_t i = 0; (offer = offers_at(offers, i)); i++) {
        if (!scene_is_builtin(offer->source)) {
            char *real = realpath(offer->source, NULL);
            uint64_t place = hash_text(real ? real : offer->source);
            free(real);
            return arena_format(arena, "storage/%s-%016" PRIx64 DATABASE_ENDING, offer->name,
                                place);
        }
    }
    return "storage/built-in" DATABASE_ENDING;
}

Store *game_store_create(const char *state_path, const Offers *offers, const Log *log)
{
    Arena arena = {0};
    char users[PATH_MAX];
    const char *path = state_path
                           ? arena_format(&arena, "%s/" DATABASE_NAME, state_path)
                           : users_state_path(name_game(offers, &arena), users, sizeof users);
    if (!path) {
        log_event(log, LOG_WARNING, "storage_not_kept", NULL,
                  "neither XDG_STATE_HOME nor HOME names a folder, so what scripts store lasts "
                  "only until the server stops; --state DIR keeps it");
    }
    Store *store = state_path ? store_create(path, log) : store_create_unclaimed(path, log);
    arena_free(&arena);
    return store;
}
