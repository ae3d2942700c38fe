#include "scene/lua_tokens.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "source/typography.h"

static bool is_word_part(char character)
{
    return isalnum((uint8_t)character) || character == '_' || (uint8_t)character >= 0x80;
}

// As section 3.1 of Lua's manual has it, but that a number may come in pieces.
static const char *skip_token(const char *at)
{
    static const char *const OPERATORS[] = {
        "...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"};
    const char *end = typography_long_bracket_end(at);
    if (end) {
        return end;
    }
    if (*at == '"' || *at == '\'') {
        for (end = at + 1; *end && *end != *at;) {
            end += end[0] == '\\' && end[1] ? 2 : 1;
        }
        return *end ? end + 1 : end;
    }
    if (is_word_part(*at)) {
        bool is_number = isdigit((uint8_t)*at);
        for (end = at; is_word_part(*end) || (is_number && *end == '.');) {
            end++;
        }
        return end;
    }
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (strncmp(at, OPERATORS[i], strlen(OPERATORS[i])) == 0) {
            return at + strlen(OPERATORS[i]);
        }
    }
    return at + 1;
}

LuaToken lua_token_first(const char *text)
{
    return lua_token_next((LuaToken){text, *text == '#' ? strcspn(text, "\n") : 0});
}

LuaToken lua_token_next(LuaToken token)
{
    const char *at = token.start + token.size;
    while (*(at += strspn(at, " \t\n\v\f\r")) == '-' && at[1] == '-') {
        const char *end = typography_long_bracket_end(at + 2);
        at = end ? end : at + strcspn(at, "\n");
    }
    return (LuaToken){at, *at ? (size_t)(skip_token(at) - at) : 0};
}

bool lua_token_is(LuaToken token, const char *text)
{
    return strlen(text) == token.size && memcmp(token.start, text, token.size) == 0;
}
