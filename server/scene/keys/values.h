// The readers of plain values, each named for what it writes into its field.

#pragma once

#include "scene/keys/binder.h"

// The key's range bounds a number, both numbers of a pair, or the length of a list of names.
KeyReader read_float;
KeyReader read_int; // int32_t or, if the range has no negatives, uint32_t
KeyReader read_seed;
KeyReader read_bool;
KeyReader read_word; // the index among the key's words, as an enum
KeyReader read_name;
KeyReader read_text;
KeyReader read_names;
KeyReader read_vec2;
KeyReader read_spread;
KeyReader read_colour;
KeyReader read_properties; // on top of those that the list has
KeyReader read_table;      // by the key's own table

// Whether the text is a decimal number, and nothing else.
bool parse_number(const char *text, double *number);
// Reports a number that is written with a comma, and says whether it did.
bool explain_comma(Binder *binder, const Node *node);
// The index of a scalar among words that end with a null, in any letter case; or -1.
int find_word(const char *const *words, const Node *node);
// False and true in turn. Only the first two are booleans in every version of YAML.
extern const char *const BOOLEANS[];
extern const char *const COLOUR_NAMES[];
// `what` says what it is in a message.
bool check_text(Binder *binder, const char *what, const Node *node, size_t limit_bytes);
bool check_name(Binder *binder, const char *what, const Node *node);
// The list with one more property, or with a new value for one that it has.
PropertyList properties_with(Arena *arena, PropertyList list, PropertyDef property);
// Reads the pairs of a map as properties, but for those whose keys are in `except`, if given.
bool read_values(Binder *binder, const Node *map, const Key *except, PropertyList *list);
