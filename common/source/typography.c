// Web pages, word processors and some keyboards put in characters that look like plain ones, and a
// Mac may write é as e and an accent. Nobody can see the difference, so there must be none.
//
// Quotes are left as they are, and so are look-alikes between them, since text may well mean them.

#include "source/typography.h"

#include <ctype.h>
#include <string.h>
#include <utf8proc.h>

#include "base/array.h"
#include "base/character.h"
#include "base/memory.h"
#include "source/source_file.h"

enum {
    DOS_END_OF_FILE = 0x1A,
    FIRST_ACCENT = 0x300,
    FIRST_DOUBLE_QUOTE = 0x201C,
    // Sorting a run of accents takes its length squared, and no name or text value is so long.
    LONGEST_COMPOSED_BYTES = 1024,
};

uint32_t typography_plain(uint32_t code)
{
    switch (code) {
    case 0xFEFF: // a byte-order mark
    case 0x200B: // a space of no width
    case DOS_END_OF_FILE:
        return 0;
    case 0xA0: // no-break spaces, of three widths
    case 0x2007:
    case 0x202F:
        return ' ';
    case 0x2212:
        return '-';
    default:
        return code;
    }
}

bool typography_is_quote(uint32_t code)
{
    return code >= 0x2018 && code <= 0x201F;
}

typedef enum Syntax {
    SYNTAX_NONE,
    SYNTAX_YAML, // and so JSON
    SYNTAX_LUA,
    SYNTAX_XML,
} Syntax;

// Finds the users' own text in a file, so that tidying can leave it alone.
// A parser cannot say where the quotes are until the look-alikes between them are gone, so this
// knows just enough of each syntax. Comments count as text, since they may hold a stray quote.
typedef struct Quoting {
    Syntax syntax;
    const char *start;
    uint32_t brackets; // YAML: how many are open
    bool in_bare_text; // YAML: where a quote is only a character
    bool in_property;  // XML: the latest tag opens one
    bool is_numeric;   // XML: the latest tag has a number's type
} Quoting;

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_one_of(uint32_t code, const char *characters)
{
    return code > 0 && code < 0x80 && strchr(characters, (int)code);
}

static bool is_blank(uint32_t code)
{
    return code == 0 || is_one_of(code, " \t\r\n");
}

static const char *line_end(const char *at)
{
    return at + strcspn(at, "\r\n");
}

static const char *string_end(const char *opening, bool has_escapes)
{
    const char *at = opening + 1;
    while (*at && *at != *opening) {
        at += has_escapes && *at == '\\' && at[1] ? 2 : 1;
    }
    return *at ? at + 1 : at;
}

static const char *typographic_end(const char *opening)
{
    bool is_double = character_read(opening).code >= FIRST_DOUBLE_QUOTE;
    const char *at = opening + character_read(opening).size;
    while (*at && *at != '\r' && *at != '\n') {
        Character character = character_read(at);
        at += character.size;
        if (typography_is_quote(character.code) &&
            (character.code >= FIRST_DOUBLE_QUOTE) == is_double) {
            break;
        }
    }
    return at;
}

// The lines after a | or a > that are indented as far as the first of them.
static const char *block_end(const char *start, const char *mark)
{
    const char *line = mark, *end = line_end(mark);
    while (line > start && line[-1] != '\n' && line[-1] != '\r') {
        line--;
    }
    size_t least = strspn(line, " \t") + 1;
    for (bool is_first = true; *end; end = line_end(end + 1)) {
        size_t indent = strspn(end + 1, " \t");
        if (is_blank((uint8_t)end[1 + indent])) {
            continue;
        }
        if (indent < least) {
            break;
        }
        least = is_first ? indent : least;
        is_first = false;
    }
    return end;
}

static const char *skip_yaml(Quoting *quoting, const char *at, char previous)
{
    Character character = character_read(at);
    uint32_t code = typography_plain(character.code);
    uint32_t next = typography_plain(character_read(at + character.size).code);
    bool is_inside = quoting->brackets > 0, is_bare = quoting->in_bare_text;
    if (code == '#' && is_blank((uint8_t)previous)) {
        return line_end(at);
    }
    if (is_one_of(code, "[{") && (is_inside || !is_bare)) {
        quoting->brackets++;
        quoting->in_bare_text = false;
    } else if (is_inside && is_one_of(code, "]},")) {
        quoting->brackets -= code != ',';
        quoting->in_bare_text = false;
    } else if ((code == ':' && (is_blank(next) || !is_bare)) ||
               (!is_inside && is_one_of(code, "\r\n"))) {
        quoting->in_bare_text = false;
    } else if (is_bare || is_blank(code)) {
        return at;
    } else if (is_one_of(code, "\"'")) {
        return string_end(at, code == '"');
    } else if (typography_is_quote(code)) {
        return typographic_end(at);
    } else if (is_one_of(code, "|>")) {
        return block_end(quoting->start, at);
    } else if (is_one_of(code, "&!")) { // an anchor or a tag, which a quote may follow
        return at +
               strspn(at, "&!_-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    } else {
        bool is_bullet = (is_one_of(code, "-?") || code == EN_DASH) && is_blank(next);
        quoting->in_bare_text = !is_bullet;
    }
    return at;
}

const char *typography_long_bracket_end(const char *opening)
{
    size_t level = *opening == '[' ? strspn(opening + 1, "=") : 0;
    if (*opening != '[' || opening[1 + level] != '[') {
        return NULL;
    }
    for (const char *at = opening; (at = strchr(at, ']')); at++) {
        if (strspn(at + 1, "=") == level && at[1 + level] == ']') {
            return at + level + 2;
        }
    }
    return opening + strlen(opening);
}

static const char *skip_lua(const char *at)
{
    if (*at == '"' || *at == '\'') {
        return string_end(at, true);
    }
    bool is_comment = begins(at, "--");
    const char *end = typography_long_bracket_end(is_comment ? at + 2 : at);
    return end ? end : is_comment ? line_end(at) : at;
}

// XML quotes its numbers too, so they are told by the attribute's name.
static bool is_xml_number(const Quoting *quoting, const char *name)
{
    static const char *const NUMBERS[] = {
        "x=", "y=", "offsetx=", "offsety=", "rotation=", "points="};
    for (size_t i = 0; i < COUNT_OF(NUMBERS); i++) {
        if (begins(name, NUMBERS[i])) {
            return true;
        }
    }
    return quoting->is_numeric && begins(name, "value=");
}

static const char *skip_xml(Quoting *quoting, const char *at, char previous)
{
    if (begins(at, "<!--")) {
        const char *end = strstr(at, "-->");
        return end ? end : at + strlen(at);
    }
    if (*at == '<') {
        quoting->in_property = begins(at, "<property");
        quoting->is_numeric = false;
    } else if (*at == '>' && quoting->in_property && previous != '/') {
        return at + strcspn(at, "<");
    } else if (is_blank((uint8_t)previous) && !is_xml_number(quoting, at)) {
        const char *value = at + strspn(at, "abcdefghijklmnopqrstuvwxyz");
        quoting->is_numeric |= begins(at, "type=\"int\"") || begins(at, "type=\"float\"");
        if (begins(value, "=\"") || begins(value, "='")) {
            return string_end(value + 1, false);
        }
    }
    return at;
}

static Quoting quoting_start(const char *path, const char *text)
{
    Quoting quoting = {.syntax = SYNTAX_YAML, .start = text};
    const char *first = text;
    while (*first && is_blank(typography_plain(character_read(first).code))) {
        first += character_read(first).size;
    }
    if (!path || path_has_extension(path, ".map")) {
        quoting.syntax = SYNTAX_NONE;
    } else if (path_has_extension(path, ".lua")) {
        quoting.syntax = SYNTAX_LUA;
    } else if (*first == '<' && first[1] != '<') {
        quoting.syntax = SYNTAX_XML;
    }
    return quoting;
}

// The end of the quoted text or comment that starts at `at`, or `at` if none does. It must be shown
// each character that is outside them, in order, with the one that came before.
static const char *quoting_skip(Quoting *quoting, const char *at, char previous)
{
    switch (*at ? quoting->syntax : SYNTAX_NONE) {
    case SYNTAX_YAML:
        return skip_yaml(quoting, at, previous);
    case SYNTAX_LUA:
        return skip_lua(at);
    case SYNTAX_XML:
        return skip_xml(quoting, at, previous);
    default:
        return at;
    }
}

// A dash is a hyphen where it is a number's sign, or starts an item of a list.
static bool dash_is_hyphen(const Bytes *before, const char *after)
{
    uint32_t end = before->count;
    if (isdigit((uint8_t)*after)) {
        return end == 0 || strchr(" \t\n([,=\"", before->items[end - 1]);
    }
    while (end > 0 && (before->items[end - 1] == ' ' || before->items[end - 1] == '\t')) {
        end--;
    }
    return end == 0 || before->items[end - 1] == '\n';
}

// Composes the text from `start` on.
static void compose(Bytes *text, uint32_t start)
{
    if (text->count - start > LONGEST_COMPOSED_BYTES) {
        return;
    }
    uint8_t *composed;
    utf8proc_ssize_t size = utf8proc_map(text->items + start, text->count - start, &composed,
                                         UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    if (size >= 0) {
        text->count = start;
        bytes_append(text, composed, (size_t)size);
        free(composed);
    }
}

static bool is_tidy(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    while (*at && *at < 0x80 && *at != '\r' && typography_plain(*at) == *at) {
        at++;
    }
    return *at == 0;
}

const char *typography_tidy(Arena *arena, const char *path, const char *text)
{
    if (is_tidy(text)) {
        return text;
    }
    Bytes tidy = {0};
    uint32_t letter = 0; // where the last character that cannot be an accent starts
    bool may_compose = false;
    Quoting quoting = quoting_start(path, text);
    for (const char *at = text, *quoted_until = at;;) {
        Character character = character_read(at);
        const char *next = at + character.size;
        if (at >= quoted_until) {
            uint8_t previous = tidy.count > 0 ? tidy.items[tidy.count - 1] : 0;
            quoted_until = quoting_skip(&quoting, at, (char)previous);
        }
        bool is_quoted = at < quoted_until && character.code != DOS_END_OF_FILE;
        uint32_t code = is_quoted ? character.code : typography_plain(character.code);
        if (code == '\r') {
            code = *next == '\n' ? 0 : '\n';
        } else if (code == EN_DASH && !is_quoted && dash_is_hyphen(&tidy, next)) {
            code = '-';
        }

        if (code >= FIRST_ACCENT) {
            may_compose = true;
        } else if (code != 0 || !*at) {
            if (may_compose) {
                compose(&tidy, letter);
            }
            may_compose = false;
            letter = tidy.count;
        }
        if (code == character.code) {
            bytes_append(&tidy, at, character.size);
        } else if (code != 0) {
            ARRAY_PUSH(&tidy, (uint8_t)code);
        }
        if (!*at) {
            break;
        }
        at = next;
    }
    const char *copy = arena_copy(arena, tidy.items, tidy.count);
    ARRAY_FREE(&tidy);
    return copy;
}

const char *typography_advice(const char *line)
{
    for (const char *at = line; *at && *at != '\n'; at += character_read(at).size) {
        if (typography_is_quote(character_read(at).code)) {
            return "; this line has typographic quotes, so type plain ones instead";
        }
    }
    return "";
}
