// How a game stands, in a few words for a person.

#pragma once

#include <stddef.h>

#include "world/view.h"

enum {
    STATUS_TEXT_CAPACITY = 1024,
    HASH_TEXT_CAPACITY = 17,
};

// "round 1: 37 of 180 penned, 4:10 left". Empty for a world with no game and nothing penned.
const char *status_describe_game(const View *view, char text[STATUS_TEXT_CAPACITY]);

uint32_t status_count_bots(const View *view);

// "4:10", or "1:04:10".
const char *status_spell_time(Tick ticks, char *text, size_t capacity);

// As text, since JSON's numbers cannot hold 64 bits.
const char *status_spell_hash(uint64_t hash, char text[HASH_TEXT_CAPACITY]);

// The ending for a noun that counts so many.
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
