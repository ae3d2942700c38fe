// The short codes that rooms go by. One is all that it takes to get into a private room.

#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CODE_LENGTH = 6
};

typedef struct Code {
    char text[CODE_LENGTH + 1];
} Code;

Code code_random(void);
// Takes any letter case. False if the text is neither a code nor the main room's name.
bool code_read(const char *text, Code *code);
// Different for each code, for a map.
uint64_t code_key(Code code);
