// Lua's text as tokens, without its comments and its layout. Nothing is checked: any text will do.

#pragma once

#include <stdbool.h>
#include <stddef.h>

// A piece of the text. Past the last token, its size is 0.
typedef struct LuaToken {
    const char *start;
    size_t size;
} LuaToken;

LuaToken lua_token_first(const char *text);
LuaToken lua_token_next(LuaToken token);

bool lua_token_is(LuaToken token, const char *text);

static inline bool lua_token_is_quoted(LuaToken token)
{
    return *token.start == '"' || *token.start == '\'';
}
