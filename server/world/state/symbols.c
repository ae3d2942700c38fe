// Symbols are collected by mark and sweep, whenever their number has doubled. When that happens,
// and which free symbol is taken next, follow from the state, so a restored world numbers them
// alike.

#include "world/state/symbols.h"

#include "base/int_map.h"
#include "base/memory.h"
#include "base/text.h"
#include "world/state/state.h"

enum {
    FEWEST_WORTH_COLLECTING = 4096,
    FIRST_SERIAL_OF_REUSE = 1 << 28, // above any symbol
};

typedef struct Symbols {
    Bytes spellings;    // each with its terminator, from symbol 1 on; a free one is empty
    uint32_t survivors; // of the last collection
    // By symbol: it has been the kind of an actor that has gone. Connections remember kinds, and
    // scenes have only so many, so these are never freed.
    ARRAY(bool) is_kind;

    bool spellings_are_stale;
    ARRAY(char *) texts;  // null where free. They never move, so the view can point to them
    ARRAY(Symbol) unused; // the lowest last
    IntMap by_hash;

    // Since the last view, which may still be read.
    ARRAY(Symbol) changed;
    ARRAY(char *) retired;
    uint32_t reuses;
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
    Symbol symbol = symbols->texts.count;
    if (symbols->unused.count > 0) {
        symbol = symbols->unused.items[--symbols->unused.count];
        ARRAY_PUSH(&symbols->changed, symbol);
    } else {
        ARRAY_RESIZE(&symbols->texts, symbol + 1);
    }
    symbols->texts.items[symbol] = memory_copy_text(text);
    int_map_set(&symbols->by_hash, key, symbol);
    symbols->spellings_are_stale = true;
    return symbol;
}

Symbol symbol_find(const World *world, const char *text)
{
    uint64_t key;
    return text ? probe(world->states[SYSTEM_SYMBOLS], text, &key) : NO_SYMBOL;
}

const char *symbol_text(const World *world, Symbol symbol)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    return symbols->texts.items[symbol] ? symbols->texts.items[symbol] : "";
}

bool symbol_exists(const World *world, Symbol symbol)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    return symbol == NO_SYMBOL || (symbol < symbols->texts.count && symbols->texts.items[symbol]);
}

uint32_t symbol_count(const World *world)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    return symbols->texts.count - 1 - symbols->unused.count;
}

static uint32_t most_symbols(const World *world)
{
    return MOST_SYMBOLS + world->scene->definitions.count;
}

bool symbols_are_too_many(const World *world)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    return symbols->survivors > most_symbols(world) ||
           symbol_count(world) > 2 * most_symbols(world);
}

// Rebuilds the map and the free list. False if two symbols have one text.
static bool index_texts(Symbols *symbols)
{
    int_map_clear(&symbols->by_hash);
    symbols->unused.count = 0;
    for (Symbol symbol = symbols->texts.count - 1; symbol != NO_SYMBOL; symbol--) {
        uint64_t key;
        if (!symbols->texts.items[symbol]) {
            ARRAY_PUSH(&symbols->unused, symbol);
        } else if (probe(symbols, symbols->texts.items[symbol], &key) == NO_SYMBOL) {
            int_map_set(&symbols->by_hash, key, symbol);
        } else {
            return false;
        }
    }
    return true;
}

void symbol_respell(World *world, const char *from, const char *to)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    Symbol symbol = symbol_find(world, from);
    if (symbol != NO_SYMBOL && symbol_find(world, to) == NO_SYMBOL &&
        strlen(to) < ACTOR_NAME_CAPACITY) {
        free(symbols->texts.items[symbol]);
        symbols->texts.items[symbol] = memory_copy_text(to);
        symbols->spellings_are_stale = true;
        index_texts(symbols);
    }
}

static bool reaches_symbols(const StateRule *rules)
{
    for (const StateRule *rule = rules; rule && rule->kind; rule++) {
        if (rule->kind == RULE_KIND_SYMBOL || reaches_symbols(rule->items)) {
            return true;
        }
    }
    return false;
}

static void mark_symbols(const Heap *heap, const StateRule *rules, const char *items, size_t count,
                         size_t item_size, bool *is_held)
{
    for (const StateRule *rule = rules; rule && rule->kind; rule++) {
        if (rule->kind != RULE_KIND_SYMBOL && !reaches_symbols(rule->items)) {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            const char *item = items + i * item_size;
            if (rule->applies && !rule->applies(item)) {
                continue;
            }
            if (rule->kind == RULE_KIND_SYMBOL) {
                Symbol symbol;
                memcpy(&symbol, item + rule->offset, sizeof symbol);
                is_held[symbol] = true;
            } else {
                Block block;
                memcpy(&block, item + rule->offset, sizeof block);
                mark_symbols(heap, rule->items, heap_at(heap, block), block.size / rule->item_size,
                             rule->item_size, is_held);
            }
        }
    }
}

// Sets the flag of each symbol that some field holds.
static void mark_held_symbols(const World *world, bool *is_held)
{
    for (const System *const *system = SYSTEMS; *system; system++) {
        for (const StateField *field = (*system)->fields; field && field->number; field++) {
            uint32_t count;
            const char *items = state_items(world, *system, field, &count);
            mark_symbols(&world->heap, field->rules, items, count, field->item_size, is_held);
        }
    }
}

static void collect(World *world)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    bool *is_held = ARENA_NEW(&world->scratch, bool, symbols->texts.count);
    mark_held_symbols(world, is_held);
    // A spawner of the scene that is loaded again carries on counting under its name.
    for (uint32_t i = 0; i < world->scene->definitions.count; i++) {
        is_held[symbol_find(world, world->scene->definitions.items[i]->name)] = true;
    }
    for (Symbol symbol = 1; symbol < symbols->texts.count; symbol++) {
        bool is_kind = symbol < symbols->is_kind.count && symbols->is_kind.items[symbol];
        if (symbols->texts.items[symbol] && !is_held[symbol] && !is_kind) {
            SYSTEMS_CALL(symbol_freed, world, symbol)
            ARRAY_PUSH(&symbols->retired, symbols->texts.items[symbol]);
            ARRAY_PUSH(&symbols->changed, symbol);
            symbols->texts.items[symbol] = NULL;
        }
    }
    index_texts(symbols);
    symbols->spellings_are_stale = true;
    symbols->survivors = symbol_count(world);
}

// A collection looks at every actor, so a large world lets more pile up first.
static void collect_if_due(World *world)
{
    const Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    uint64_t due = 2ULL * symbols->survivors + FEWEST_WORTH_COLLECTING + world->actors.count / 8;
    bool is_past_limit = symbol_count(world) > most_symbols(world) || symbols_are_too_many(world);
    if (symbol_count(world) >= due || (is_past_limit && world->tick % TICKS_PER_SECOND == 0)) {
        collect(world);
    }
}

static void keep_kind(World *world, Slot slot)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    Symbol kind = actor_at(world, slot)->kind;
    if (kind >= symbols->is_kind.count) {
        ARRAY_RESIZE(&symbols->is_kind, kind + 1);
    }
    symbols->is_kind.items[kind] = true;
}

static void symbols_open(World *world)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    ARRAY_RESIZE(&symbols->texts, 1);
}

static void free_retired(Symbols *symbols)
{
    while (symbols->retired.count > 0) {
        free(symbols->retired.items[--symbols->retired.count]);
    }
}

static void symbols_close(World *world)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    for (Symbol symbol = 0; symbol < symbols->texts.count; symbol++) {
        free(symbols->texts.items[symbol]);
    }
    free_retired(symbols);
    ARRAY_FREE(&symbols->texts);
    ARRAY_FREE(&symbols->unused);
    ARRAY_FREE(&symbols->changed);
    ARRAY_FREE(&symbols->retired);
    int_map_free(&symbols->by_hash);
}

static void write_spellings(World *world)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    if (!symbols->spellings_are_stale) {
        return;
    }
    symbols->spellings_are_stale = false;
    symbols->spellings.count = 0;
    for (Symbol symbol = 1; symbol < symbols->texts.count; symbol++) {
        const char *text = symbol_text(world, symbol);
        bytes_append(&symbols->spellings, text, strlen(text) + 1);
    }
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
        if (size >= ACTOR_NAME_CAPACITY || !text_is_utf8(text, size)) {
            return state_refuse(error, "names");
        }
        ARRAY_PUSH(&symbols->texts, size > 0 ? memory_copy_text(text) : NULL);
        at += (uint32_t)size + 1;
    }
    return index_texts(symbols) || state_refuse(error, "names");
}

static void symbols_publish(World *world, View *view)
{
    Symbols *symbols = world->states[SYSTEM_SYMBOLS];
    for (Symbol symbol = view->symbols.count; symbol < symbols->texts.count; symbol++) {
        ARRAY_PUSH(&view->symbols, symbol_text(world, symbol));
        ARRAY_PUSH(&view->symbol_serials, symbol);
    }
    for (uint32_t i = 0; i < symbols->changed.count; i++) {
        Symbol symbol = symbols->changed.items[i];
        view->symbols.items[symbol] = symbol_text(world, symbol);
        uint32_t *serial = &view->symbol_serials.items[symbol];
        int_map_remove(&view->reused_symbols, *serial);
        *serial = 0;
        if (symbols->texts.items[symbol]) {
            *serial =
                FIRST_SERIAL_OF_REUSE + symbols->reuses++ % (UINT32_MAX - FIRST_SERIAL_OF_REUSE);
            int_map_set(&view->reused_symbols, *serial, symbol);
        }
    }
    view->symbols_freed += symbols->retired.count;
    symbols->changed.count = 0;
    free_retired(symbols);
}

static const StateField FIELDS[] = {
    {STATE_ARRAY(1, Symbols, spellings)},
    {STATE_VALUE(2, Symbols, survivors)},
    {STATE_ARRAY(3, Symbols, is_kind), .rules = FLAG_RULES},
    {0},
};

const System SYMBOLS_SYSTEM = {
    .id = SYSTEM_SYMBOLS,
    .size = sizeof(Symbols),
    .fields = FIELDS,
    .open = symbols_open,
    .close = symbols_close,
    .flush = write_spellings,
    .restored = symbols_restored,
    .forget = keep_kind,
    .phases[PHASE_INPUTS] = collect_if_due,
    .publish = symbols_publish,
};
