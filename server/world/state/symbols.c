#include "world/state/symbols.h"

#include "common/int_map.h"
#include "common/text.h"

typedef struct Symbols {
    Bytes spellings; // each with its terminator, from symbol 1 on
    ARRAY(const char *) texts;
    Arena arena; // copies that never move, which the view can point to
    IntMap by_hash;
} Symbols;

// Returns the text's symbol, and leaves in `key` where it is or would go in the map.
static Symbol probe(const Symbols *symbols, const char *text, uint64_t *key)
{
    for (*key = hash_text(text);; ++*key) {
        uint32_t found = int_map_get(&symbols->by_hash, *key);
        if (found == INT_MAP_ABSENT) {
            return NO_SYMBOL;
        }
        if (strcmp(symbols->texts.items[found], text) == 0) {
            return found;
        }
    }
}

static Symbol remember(Symbols *symbols, const char *text, uint64_t key)
{
    int_map_set(&symbols->by_hash, key, symbols->texts.count);
    ARRAY_PUSH(&symbols->texts, arena_copy_text(&symbols->arena, text));
    return symbols->texts.count - 1;
}

Symbol symbol_intern(World *world, const char *text)
{
    if (!text || !*text) {
        return NO_SYMBOL;
    }
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    uint64_t key;
    Symbol found = probe(symbols, text, &key);
    if (found != NO_SYMBOL) {
        return found;
    }
    bytes_append(&symbols->spellings, text, strlen(text) + 1);
    return remember(symbols, text, key);
}

Symbol symbol_find(const World *world, const char *text)
{
    uint64_t key;
    return text ? probe(world->states[SYSTEM_SYMBOLS], text, &key) : NO_SYMBOL;
}

const char *symbol_text(const World *world, Symbol symbol)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    return symbols->texts.items[symbol];
}

uint32_t symbol_count(const World *world)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    return symbols->texts.count;
}

static void symbols_open(World *world)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    ARRAY_PUSH(&symbols->texts, "");
}

static void symbols_close(World *world)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    ARRAY_FREE(&symbols->texts);
    arena_free(&symbols->arena);
    int_map_free(&symbols->by_hash);
}

static bool symbols_restored(World *world, Error *error)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    const Bytes *spellings = &symbols->spellings;
    if (spellings->count > 0 && spellings->items[spellings->count - 1] != 0) {
        return state_refuse(error, "names");
    }
    for (uint32_t at = 0; at < spellings->count;) {
        const char *text = (const char *)spellings->items + at;
        size_t size = strlen(text);
        uint64_t key;
        if (size == 0 || size >= ACTOR_NAME_CAPACITY || !text_is_utf8(text, size) ||
            probe(symbols, text, &key) != NO_SYMBOL) {
            return state_refuse(error, "names");
        }
        remember(symbols, text, key);
        at += (uint32_t)size + 1;
    }
    return true;
}

static void symbols_publish(World *world, View *view)
{
    for (Symbol symbol = view->symbols.count; symbol < symbol_count(world); symbol++) {
        ARRAY_PUSH(&view->symbols, symbol_text(world, symbol));
    }
}

static const StateField FIELDS[] = {{STATE_ARRAY(1, Symbols, spellings)}, {0}};

const System SYMBOLS_SYSTEM = {
    .id = SYSTEM_SYMBOLS,
    .size = sizeof(Symbols),
    .fields = FIELDS,
    .open = symbols_open,
    .close = symbols_close,
    .restored = symbols_restored,
    .publish = symbols_publish,
};
