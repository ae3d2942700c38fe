// YAML's scalars have no types here: the key decides what its text means. So `no` is a fine name,
// and a message can say what was expected instead of what YAML took it for.

#include "scene/keys/values.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static const char DIGITS[] = "0123456789";

bool parse_number(const char *text, double *number)
{
    // strtod alone would take hexadecimal, "nan" and leading spaces too.
    if (text[strspn(text, "0123456789+-.eE")] != '\0') {
        return false;
    }
    char *end;
    *number = strtod(text, &end) + 0.0; // which turns -0 into 0
    return end > text && *end == '\0';
}

static bool is_bare(const Node *node)
{
    return node->type == NODE_SCALAR && !node->quoted;
}

bool explain_comma(Binder *binder, const Node *node)
{
    const char *text = is_bare(node) ? node->text : "";
    if (!strchr(text, ',') || !strpbrk(text, DIGITS) || text[strspn(text, "0123456789+-.,")]) {
        return false;
    }
    problems_error(binder->problems, node->place,
                   "the number %.80s has a comma; write decimals with a point, and thousands with "
                   "no comma",
                   text);
    return true;
}

static bool read_number(Binder *binder, const Key *key, const Node *node, double *number)
{
    if (node->type != NODE_SCALAR || !parse_number(node->text, number)) {
        return !explain_comma(binder, node) && refuse_value(binder, key->name, node, "a number");
    }
    if (*number < key->range.low || *number > key->range.high) {
        bool is_extent = key->range.low > 0 && key->range.low < 1 && *number <= 0;
        problems_error(binder->problems, node->place,
                       "\"%s\" must be %sfrom %.10g to the limit of %.10g, not %.80s", key->name,
                       is_extent ? "positive, " : "", key->range.low, key->range.high, node->text);
        return false;
    }
    return true;
}

bool read_float(Binder *binder, const Key *key, const Node *node, void *field)
{
    double number = 0;
    if (!read_number(binder, key, node, &number)) {
        return false;
    }
    *(float *)field = (float)number;
    return true;
}

bool read_int(Binder *binder, const Key *key, const Node *node, void *field)
{
    double number = 0;
    if (!read_number(binder, key, node, &number)) {
        return false;
    }
    if (number != floor(number)) {
        return refuse_value(binder, key->name, node, "a whole number");
    }
    *(int32_t *)field = (int32_t)number;
    return true;
}

bool read_seed(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type == NODE_SCALAR && node->text[0] && !node->text[strspn(node->text, DIGITS)]) {
        errno = 0;
        uint64_t seed = strtoumax(node->text, NULL, 10);
        if (errno == 0) {
            *(uint64_t *)field = seed;
            return true;
        }
    }
    return refuse_value(binder, key->name, node, "a whole number from 0 to 2^64 - 1");
}

int find_word(const char *const *words, const Node *node)
{
    for (int i = 0; node->type == NODE_SCALAR && words[i]; i++) {
        if (strcasecmp(words[i], node->text) == 0) {
            return i;
        }
    }
    return -1;
}

const char *const BOOLEANS[] = {"false", "true", "no", "yes", "off", "on", NULL};

bool read_bool(Binder *binder, const Key *key, const Node *node, void *field)
{
    int index = find_word(BOOLEANS, node);
    if (index < 0) {
        return refuse_value(binder, key->name, node, "true or false");
    }
    *(bool *)field = index % 2;
    return true;
}

bool read_word(Binder *binder, const Key *key, const Node *node, void *field)
{
    static_assert(sizeof(Look) == sizeof(unsigned), "enums are written as unsigned");
    int index = find_word(key->words, node);
    if (index >= 0) {
        *(unsigned *)field = (unsigned)index;
        return true;
    }
    Suggestion suggestion = {.typed = node->type == NODE_SCALAR ? node->text : ""};
    char choices[256] = "one of";
    for (size_t i = 0; key->words[i]; i++) {
        binder_offer(binder, &suggestion, key->words[i]);
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s %s", i > 0 ? "," : "", key->words[i]);
    }
    if (!suggestion.best) {
        return refuse_value(binder, key->name, node, choices);
    }
    problems_error(binder->problems, node->place, "unknown %s \"%.80s\"%s",
                   strcmp(key->name, "do") == 0 ? "action" : key->name, node->text,
                   did_you_mean(binder, &suggestion));
    return false;
}

bool check_text(Binder *binder, const char *what, const Node *node, size_t limit_bytes)
{
    size_t size = strlen(node->text);
    if (size > limit_bytes) {
        problems_error(binder->problems, node->place,
                       "this %s is %zu bytes long, past the limit of %zu", what, size, limit_bytes);
        return false;
    }
    if (!text_is_utf8(node->text, size)) {
        problems_error(binder->problems, node->place, "this %s is not valid UTF-8", what);
        return false;
    }
    return true;
}

bool check_name(Binder *binder, const char *what, const Node *node)
{
    if (node->type != NODE_SCALAR || !node->text[0]) {
        return refuse_value(binder, what, node, "a name");
    }
    for (const char *at = node->text; *at; at++) {
        if ((uint8_t)*at < ' ' || *at == 0x7F) {
            return refuse_value(binder, what, node, "a name with no control characters");
        }
    }
    return check_text(binder, "name", node, LIMIT_NAME_BYTES);
}

// The number that a spawner puts after its own name does not count towards the limit on a name.
static bool check_actor_reference(Binder *binder, const char *what, const Node *node)
{
    const char *dot = node->type == NODE_SCALAR ? strrchr(node->text, '.') : NULL;
    if (!dot || strlen(node->text) <= LIMIT_NAME_BYTES || strlen(dot) >= sizeof ".4294967295" ||
        !dot[1] || dot[1 + strspn(dot + 1, DIGITS)]) {
        return check_name(binder, what, node);
    }
    Node spawner = *node;
    spawner.text = arena_format(binder->arena, "%.*s", (int)(dot - node->text), node->text);
    return check_name(binder, what, &spawner);
}

bool read_name(Binder *binder, const Key *key, const Node *node, void *field)
{
    bool is_actor = key->referent != REFERS_TO_NOTHING && key->referent <= REFERS_TO_LEADER;
    if (!(is_actor ? check_actor_reference : check_name)(binder, key->name, node)) {
        return false;
    }
    if (key->referent != REFERS_TO_NOTHING) {
        ARRAY_PUSH(&binder->references, (Reference){key->referent, node});
    }
    *(const char **)field = node->text;
    return true;
}

bool read_text(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type != NODE_SCALAR) {
        return refuse_value(binder, key->name, node, "text");
    }
    if (!check_text(binder, "text", node, LIMIT_TEXT_BYTES)) {
        return false;
    }
    *(const char **)field = node->text;
    return true;
}

bool read_names(Binder *binder, const Key *key, const Node *node, void *field)
{
    // A script cannot tell an empty list from an empty map.
    if (node->type == NODE_MAP && node->count > 0) {
        return refuse_value(binder, key->name, node, "a list of names");
    }
    if (is_bare(node) && strchr(node->text, ',')) {
        return refuse_value(binder, key->name, node, "a list in brackets, as in [a, b]");
    }
    bool is_single = node->type == NODE_SCALAR;
    uint32_t count = is_single ? 1 : node->count;
    if (count > key->range.high) {
        problems_error(binder->problems, node->place, "\"%s\" has %u names, past the limit of %.0f",
                       key->name, count, key->range.high);
        return false;
    }
    const char **names = ARENA_NEW(binder->arena, const char *, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept += read_name(binder, key, is_single ? node : node->items[i], &names[kept]);
    }
    *(NameList *)field = (NameList){names, kept};
    return kept == count;
}

bool read_vec2(Binder *binder, const Key *key, const Node *node, void *field)
{
    if (node->type != NODE_LIST) {
        return refuse_value(binder, key->name, node, "two numbers in brackets, as in [100, 250]");
    }
    if (node->count != 2) {
        problems_error(binder->problems, node->place, "\"%s\" must be two numbers, not %u%s",
                       key->name, node->count,
                       node->count > 2 ? "; a comma separates numbers, so write decimals with a "
                                         "point, and thousands with no comma"
                                       : "; put a comma between them");
        return false;
    }
    Vec2 pair;
    bool fine = read_float(binder, key, node->items[0], &pair.x);
    if (!read_float(binder, key, node->items[1], &pair.y) || !fine) {
        return false;
    }
    *(Vec2 *)field = pair;
    return true;
}

bool read_spread(Binder *binder, const Key *key, const Node *node, void *field)
{
    Spread *spread = field;
    *spread = (Spread){0};
    return node->type == NODE_LIST ? read_vec2(binder, key, node, &spread->size)
                                   : read_float(binder, key, node, &spread->radius);
}

static bool parse_hex_colour(const char *text, uint32_t *rgb)
{
    bool has_sign = text[0] == '#';
    const char *digits = text + has_sign;
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || !(count == 6 || (count == 3 && has_sign))) {
        return false;
    }
    uint32_t value = (uint32_t)strtoul(digits, NULL, 16);
    *rgb = count == 6 ? value : ((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11;
    return true;
}

const char *const COLOUR_NAMES[] = {"black", "white", "grey",   "gray", "red",   "orange", "yellow",
                                    "green", "blue",  "purple", "pink", "brown", NULL};

bool read_colour(Binder *binder, const Key *key, const Node *node, void *field)
{
    static const uint32_t VALUES[] = {0x202020, 0xFFFFFF, 0x909090, 0x909090, 0xD83A34, 0xE69F00,
                                      0xF0E442, 0x2E9E5B, 0x2B7BD6, 0x8E5BC2, 0xE88BB8, 0x8B5A2B};
    if (node->type == NODE_EMPTY) {
        problems_error(binder->problems, node->place,
                       "\"colour\" has no value; # starts a comment, so put the colour in quotes, "
                       "as in \"#e0a030\"");
        return false;
    }
    int index = find_word(COLOUR_NAMES, node);
    uint32_t rgb = index >= 0 ? VALUES[index] : 0;
    if (index < 0 && (node->type != NODE_SCALAR || !parse_hex_colour(node->text, &rgb))) {
        return refuse_value(binder, key->name, node, "like \"#e0a030\", or a plain colour's name");
    }
    *(Colour *)field = 0xFF000000U | rgb;
    return true;
}

bool read_table(Binder *binder, const Key *key, const Node *node, void *field)
{
    return bind_table(binder, key->name, node, key->table, field);
}
