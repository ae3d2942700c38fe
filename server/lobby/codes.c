#include "lobby/codes.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>
#include <strings.h>

#include "model/protocol.h"

// With no vowels a code spells no word, and no two of these look alike. There are 24^6 codes, or
// 191 million.
static const char ALPHABET[] = "BCDFGHJKMNPQRSTVWXZ34679";

Code code_random(void)
{
    Code code = {0};
    for (int i = 0; i < CODE_LENGTH; i++) {
        code.text[i] = ALPHABET[randombytes_uniform(sizeof ALPHABET - 1)];
    }
    return code;
}

bool code_read(const char *text, Code *code)
{
    if (strcasecmp(text, MAIN_ROOM) == 0) {
        *code = (Code){MAIN_ROOM};
        return true;
    }
    *code = (Code){0};
    for (int i = 0; i < CODE_LENGTH && text[i]; i++) {
        code->text[i] = (char)toupper((unsigned char)text[i]);
    }
    return strspn(code->text, ALPHABET) == CODE_LENGTH && !text[CODE_LENGTH];
}

uint64_t code_key(Code code)
{
    uint64_t key = 0;
    memcpy(&key, code.text, CODE_LENGTH);
    return key;
}
