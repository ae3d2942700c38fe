// Finds the users' own text in a file before it is parsed, so that tidying can leave it alone.

#pragma once

#include "scene/description.h"

typedef enum Syntax {
    SYNTAX_NONE,
    SYNTAX_YAML, // and so JSON
    SYNTAX_LUA,
    SYNTAX_XML,
} Syntax;

typedef struct Quoting {
    Syntax syntax;
    const char *start;
    uint32_t brackets; // YAML: how many are open
    bool in_bare_text; // YAML: where a quote is only a character
    bool in_property;  // XML: the latest tag opens one
    bool is_numeric;   // XML: the latest tag has a number's type
} Quoting;

Quoting quoting_start(const SceneFile *file);

// The end of the quoted text or comment that starts at `at`, or `at` if none does. It must be shown
// each character that is outside them, in order, with the one that came before.
const char *quoting_skip(Quoting *quoting, const char *at, char previous);
