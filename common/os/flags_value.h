// Turns the text of one flag into its value.

#pragma once

#include "base/error.h"
#include "os/flags.h"

// The error reads on from the flag's name: "must be ...".
bool flag_set(const Flag *flag, const char *text, Error *error);

// Writes a choice's words with `separator` between them, and returns `text`.
const char *flag_list_choices(const Flag *flag, const char *separator, char *text, size_t capacity);
