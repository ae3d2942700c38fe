// What the schema and the Tiled project both need of jansson's trees. Each result is a new
// reference.

#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/value.h"

// A whole number is written with no point.
json_t *tree_number(double number);
json_t *tree_value(Value value);
// A list of the words, which end with a null.
json_t *tree_words(const char *const *words);
// Writes it indented, and releases it.
void tree_print(json_t *tree, FILE *file);
