// Writes JSON as text, with no tree in between. A zeroed Json is empty; json_free() releases it.
//
// Every value takes the key to put it under, or null in an array or at the top.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/array.h"
#include "base/value.h"

typedef struct Json {
    Bytes bytes; // not terminated
    bool needs_comma;
} Json;

void json_free(Json *json);

void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);

// Ends one value of JSON Lines; another may follow.
void json_end_line(Json *json);
// Ends the line, writes all that is held to `file`, and empties it.
void json_print_line(Json *json, FILE *file);

// Null gives null. Bytes that are not UTF-8 become U+FFFD, and control characters are escaped.
void json_text(Json *json, const char *key, const char *text);
void json_boolean(Json *json, const char *key, bool value);
void json_unsigned(Json *json, const char *key, uint64_t value);

// Rounded to 1 to 9 decimals. Here and below, what is not finite gives null.
void json_fixed(Json *json, const char *key, double value, int decimals);
// With at least two decimals, and as many as it takes to read back the same double.
void json_exact(Json *json, const char *key, double value);
void json_value(Json *json, const char *key, Value value);
