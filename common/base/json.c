// A trace is millions of numbers, so they are spelled here with integer arithmetic, and printf is
// left for the rare ones that this cannot reach.

#include "base/json.h"

#include <assert.h>
#include <math.h>

#include "base/character.h"
#include "base/memory.h"

enum {
    NUMBER_CAPACITY = 48
};

// Doubles below this are whole numbers exactly, with room to round.
static const double LARGEST_SCALED = 1e15;
static const double POWERS_OF_TEN[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

void json_free(Json *json)
{
    ARRAY_FREE(&json->bytes);
    json->needs_comma = false;
}

static inline void put(Json *json, const char *text, size_t size)
{
    ARRAY_RESERVE(&json->bytes, json->bytes.count + size);
    memcpy(json->bytes.items + json->bytes.count, text, size);
    json->bytes.count += (uint32_t)size;
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

// Writes the character at `text`, which is not plain, and returns its size.
static size_t put_special(Json *json, const char *text)
{
    Character character = character_read(text);
    char escape[sizeof "\\uffffffff"];
    if (*text == '"' || *text == '\\' || *text == '\n') {
        put(json, (char[]){'\\', (char)(*text == '\n' ? 'n' : *text)}, 2);
    } else if (character.is_printable) {
        put(json, text, character.size);
    } else {
        put(json, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", character.code));
    }
    return character.size;
}

static void put_quoted(Json *json, const char *text)
{
    put(json, "\"", 1);
    while (*text) {
        size_t size = 0;
        while (is_plain(text[size])) {
            size++;
        }
        put(json, text, size);
        text += size;
        if (*text) {
            text += put_special(json, text);
        }
    }
    put(json, "\"", 1);
}

static void begin_value(Json *json, const char *key)
{
    if (json->needs_comma) {
        put(json, ",", 1);
    }
    json->needs_comma = true;
    if (key) {
        put_quoted(json, key);
        put(json, ":", 1);
    }
}

static void put_word(Json *json, const char *key, const char *word)
{
    begin_value(json, key);
    put(json, word, strlen(word));
}

void json_begin_object(Json *json, const char *key)
{
    put_word(json, key, "{");
    json->needs_comma = false;
}

void json_end_object(Json *json)
{
    put(json, "}", 1);
    json->needs_comma = true;
}

void json_begin_array(Json *json, const char *key)
{
    put_word(json, key, "[");
    json->needs_comma = false;
}

void json_end_array(Json *json)
{
    put(json, "]", 1);
    json->needs_comma = true;
}

void json_end_line(Json *json)
{
    put(json, "\n", 1);
    json->needs_comma = false;
}

void json_print_line(Json *json, FILE *file)
{
    json_end_line(json);
    fwrite(json->bytes.items, 1, json->bytes.count, file);
    json->bytes.count = 0;
}

void json_text(Json *json, const char *key, const char *text)
{
    if (!text) {
        put_word(json, key, "null");
        return;
    }
    begin_value(json, key);
    put_quoted(json, text);
}

void json_boolean(Json *json, const char *key, bool value)
{
    put_word(json, key, value ? "true" : "false");
}

// Writes `digits` with a point before the last `decimals` of them.
static void put_digits(Json *json, const char *key, bool negative, uint64_t digits, int decimals)
{
    char text[NUMBER_CAPACITY];
    char *first = text + sizeof text;
    for (int place = 0; digits > 0 || place <= decimals; place++) {
        if (place == decimals && decimals > 0) {
            *--first = '.';
        }
        *--first = (char)('0' + digits % 10);
        digits /= 10;
    }
    if (negative) {
        *--first = '-';
    }
    begin_value(json, key);
    put(json, first, (size_t)(text + sizeof text - first));
}

void json_unsigned(Json *json, const char *key, uint64_t value)
{
    put_digits(json, key, false, value, 0);
}

// The fewest digits that read back the same, by way of printf.
static void put_long_number(Json *json, const char *key, double value)
{
    if (!isfinite(value)) {
        put_word(json, key, "null");
        return;
    }
    bool needs_exponent = fabs(value) < 1e-6 || fabs(value) >= 1e21;
    char text[NUMBER_CAPACITY];
    for (int decimals = 2; decimals < 24; decimals++) {
        snprintf(text, sizeof text, needs_exponent ? "%.*e" : "%.*f", decimals, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    put_word(json, key, text);
}

void json_fixed(Json *json, const char *key, double value, int decimals)
{
    assert(decimals >= 1 && (size_t)decimals < COUNT_OF(POWERS_OF_TEN));
    double scaled = fabs(value) * POWERS_OF_TEN[decimals] + 0.5;
    if (scaled < LARGEST_SCALED) {
        put_digits(json, key, value < 0 && scaled >= 1, (uint64_t)scaled, decimals);
    } else {
        put_long_number(json, key, value);
    }
}

void json_exact(Json *json, const char *key, double value)
{
    if (round(value * 100) / 100 == value) {
        json_fixed(json, key, value, 2);
    } else {
        put_long_number(json, key, value);
    }
}

void json_value(Json *json, const char *key, Value value)
{
    if (value.type == VALUE_NUMBER) {
        json_exact(json, key, value.number);
    } else if (value.type == VALUE_BOOLEAN) {
        json_boolean(json, key, value.boolean);
    } else {
        json_text(json, key, value.text);
    }
}
