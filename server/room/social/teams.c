#include "room/social/teams.h"

#include <locale.h>
#include <string.h>
#include <wctype.h>

#include "base/character.h"

// By way of the capital, since a letter can have two small forms, as sigma does. A system with no
// UTF-8 locale folds only A to Z.
static uint32_t fold(uint32_t code, locale_t locale)
{
    return locale ? towlower_l(towupper_l(code, locale), locale) : towlower(code);
}

static bool is_same_in_any_case(const char *a, const char *b, locale_t locale)
{
    while (*a && *b) {
        Character first = character_read(a), second = character_read(b);
        if (fold(first.code, locale) != fold(second.code, locale)) {
            return false;
        }
        a += first.size;
        b += second.size;
    }
    return *a == *b;
}

static bool is_ascii(const char *text)
{
    while (*text && (uint8_t)*text < 0x80) {
        text++;
    }
    return *text == '\0';
}

const char *teams_match(const Standing *standing, const char *name)
{
    for (uint32_t i = 0; i < standing->team_count; i++) {
        if (strcmp(standing->teams[i].name, name) == 0) {
            return standing->teams[i].name;
        }
    }
    locale_t locale = is_ascii(name) ? NULL : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    const char *match = NULL;
    for (uint32_t i = 0; i < standing->team_count && !match; i++) {
        const char *team = standing->teams[i].name;
        match = is_same_in_any_case(team, name, locale) ? team : NULL;
    }
    if (locale) {
        freelocale(locale);
    }
    return match;
}
