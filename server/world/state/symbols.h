// Names as small numbers, so that state can hold them and comparing them is cheap. A symbol lasts
// as long as the world.

#pragma once

#include "world/core.h"

// NO_SYMBOL for null or empty text.
Symbol symbol_intern(World *world, const char *text);
// NO_SYMBOL if the text has never been interned.
Symbol symbol_find(const World *world, const char *text);
const char *symbol_text(const World *world, Symbol symbol);
uint32_t symbol_count(const World *world);
