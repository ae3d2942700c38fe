// Names as small numbers, so that state can hold them and comparing them is cheap.
//
// As a tick begins, symbols that no state holds may be freed, and later stand for other text. They
// are found by the fields' rules, so every Symbol in state needs a RULE_SYMBOL.

#pragma once

#include "world/state/core.h"

enum {
    // Scripts may keep this many in use, past one for each of the scene's definitions.
    MOST_SYMBOLS = 250000
};

// NO_SYMBOL for null or empty text.
Symbol symbol_intern(World *world, const char *text);
// NO_SYMBOL if the text has no symbol.
Symbol symbol_find(const World *world, const char *text);
// Gives the symbol of one text another, unless that has a symbol. Only before the first view.
void symbol_respell(World *world, const char *from, const char *to);
const char *symbol_text(const World *world, Symbol symbol);
// Whether it is NO_SYMBOL or stands for some text.
bool symbol_exists(const World *world, Symbol symbol);

// How many stand for some text.
uint32_t symbol_count(const World *world);
// Whether that is past the limit, and not merely because some have yet to be freed.
bool symbols_are_too_many(const World *world);
