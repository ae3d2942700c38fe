#include "replication/names.h"

void names_set(Names *names, uint32_t serial, uint32_t state)
{
    if (int_map_get(&names->states, serial) == INT_MAP_ABSENT) {
        ARRAY_PUSH(&names->listed, serial);
    }
    int_map_set(&names->states, serial, state);
}

void names_sweep(Names *names, const View *view)
{
    if (names->symbols_freed == view->symbols_freed) {
        return;
    }
    names->symbols_freed = view->symbols_freed;
    for (uint32_t i = names->listed.count; i > 0; i--) {
        uint32_t serial = names->listed.items[i - 1];
        if (!view_serial_text(view, serial)) {
            int_map_remove(&names->states, serial);
            ARRAY_SWAP_REMOVE(&names->listed, i - 1);
            ARRAY_PUSH(&names->stale, serial);
        }
    }
}

void names_free(Names *names)
{
    int_map_free(&names->states);
    ARRAY_FREE(&names->listed);
    ARRAY_FREE(&names->stale);
}
