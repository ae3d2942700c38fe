#include "world/script/widget_keys.h"

#include <string.h>

#include "base/text.h"

static const char *const OTHER_KEYS[] = {"label", "at", "colour", "color", "max", "columns", NULL};

static int index_of(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

static void offer_all(Suggestion *suggestion, const char *const *words)
{
    for (; *words; words++) {
        suggestion_offer(suggestion, *words);
    }
}

static bool refuse(const char *what, const Suggestion *meant, const char *choices, Error *error)
{
    return meant->best ? error_set(error, "unknown %s \"%.80s\"; did you mean \"%s\"?", what,
                                   meant->typed, meant->best)
                       : error_set(error, "unknown %s \"%.80s\"; %s", what, meant->typed, choices);
}

#define TYPES "one of the keys text, counter, bar, table and menu"

static bool check_key(const char *key, WidgetType *type, Error *error)
{
    int named = index_of(WIDGET_TYPE_NAMES, key);
    if (named < 0 && index_of(OTHER_KEYS, key) < 0) {
        Suggestion meant = {.typed = key};
        offer_all(&meant, WIDGET_TYPE_NAMES);
        offer_all(&meant, OTHER_KEYS);
        return refuse("widget key", &meant,
                      "a widget has " TYPES ", and may have label, at and colour", error);
    }
    if (named >= 0 && *type != WIDGET_TYPE_COUNT) {
        return error_set(error, "a widget cannot be both a %s and a %s; \"label\" gives it a title",
                         WIDGET_TYPE_NAMES[*type], key);
    }
    *type = named >= 0 ? (WidgetType)named : *type;
    return true;
}

bool widget_check_keys(const char *const *keys, uint32_t count, WidgetType *type, uint32_t *culprit,
                       Error *error)
{
    *type = WIDGET_TYPE_COUNT;
    for (*culprit = 0; *culprit < count; ++*culprit) {
        if (!check_key(keys[*culprit], type, error)) {
            return false;
        }
    }
    if (*type == WIDGET_TYPE_COUNT) {
        return error_set(error, "a widget needs " TYPES);
    }
    for (*culprit = 0; *culprit < count; ++*culprit) {
        const char *key = keys[*culprit];
        WidgetType owner = strcmp(key, "max") == 0       ? WIDGET_BAR
                           : strcmp(key, "columns") == 0 ? WIDGET_TABLE
                                                         : *type;
        if (owner != *type) {
            return error_set(error, "only a %s has \"%s\"", WIDGET_TYPE_NAMES[owner], key);
        }
    }
    return true;
}

bool widget_check_option_key(const char *key, Error *error)
{
    static const char *const KEYS[] = {"name", "label", "disabled", NULL};
    if (index_of(KEYS, key) >= 0) {
        return true;
    }
    Suggestion meant = {.typed = key};
    offer_all(&meant, KEYS);
    return refuse("option key", &meant, "an option has name, label and disabled", error);
}

bool widget_read_place(const char *text, WidgetPlace *place, Error *error)
{
    int index = strcmp(text, "center") == 0 ? PLACE_CENTRE : index_of(WIDGET_PLACE_NAMES, text);
    if (index >= 0) {
        *place = (WidgetPlace)index;
        return true;
    }
    Suggestion meant = {.typed = text};
    offer_all(&meant, WIDGET_PLACE_NAMES);
    return refuse("place", &meant, "it is left, right, top, bottom or centre", error);
}
