// Values are read strictly: "10x" or "-1" for a count is a mistake to report, not a number to
// guess.

#include "os/flags_value.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

// Reads a finite decimal number. Returns what follows it, or null if there is none.
static const char *read_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    bool is_decimal = (size_t)(end - text) <= strspn(text, " +-.0123456789eE");
    return end != text && is_decimal && isfinite(*number) ? end : NULL;
}

static bool check_range(const Flag *flag, double value, const char *unit, const char *text,
                        Error *error)
{
    if (flag->max != 0 && (value < flag->min || value > flag->max)) {
        return error_set(error, "must be from %.10g%s to %.10g%s, not %s", flag->min, unit,
                         flag->max, unit, text);
    }
    return value >= flag->min ||
           error_set(error, "must be at least %.10g%s, not %s", flag->min, unit, text);
}

static bool set_count(const Flag *flag, const char *text, Error *error)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0') {
        return error_set(error, "must be a whole number, %.10g or more, not \"%s\"", flag->min,
                         text);
    }
    uint64_t largest = flag->count ? UINT32_MAX : UINT64_MAX;
    bool overflows = errno == ERANGE || value > largest;
    if (!check_range(flag, (double)value, "", text, error)) {
        return false;
    }
    if (overflows) {
        return error_set(error, "must be at most %" PRIu64 ", not %s", largest, text);
    }
    if (flag->count) {
        *flag->count = (uint32_t)value;
    } else {
        *flag->wide_count = value;
    }
    return true;
}

static bool set_number(const Flag *flag, const char *text, Error *error)
{
    const char *rest = read_number(text, flag->number);
    bool is_percent = flag->value_name && strcmp(flag->value_name, "PERCENT") == 0;
    if (!rest || (*rest != '\0' && !(is_percent && strcmp(rest, "%") == 0))) {
        return error_set(error, "must be a number, not \"%s\"", text);
    }
    return check_range(flag, *flag->number, "", text, error);
}

static bool set_seconds(const Flag *flag, const char *text, Error *error)
{
    static const struct {
        const char *name;
        double ms;
    } UNITS[] = {{"", 1e3}, {"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}};
    const double longest_seconds = 1e9; // so that it fits 64 bits as nanoseconds

    double number;
    const char *unit = read_number(text, &number);
    for (size_t i = 0; unit && i < COUNT_OF(UNITS); i++) {
        if (strcasecmp(unit + strspn(unit, " "), UNITS[i].name) == 0) {
            double seconds = number * UNITS[i].ms / 1e3;
            *flag->seconds = seconds < longest_seconds ? seconds : longest_seconds;
            return check_range(flag, seconds, "s", text, error);
        }
    }
    return error_set(error, "must be a duration such as 150ms, 30s or 5m, not \"%s\"", text);
}

static bool set_point(const Flag *flag, const char *text, Error *error)
{
    double x = 0;
    double y = 0;
    const char *rest = read_number(text, &x);
    rest = rest && *rest == ',' ? read_number(rest + 1, &y) : NULL;
    if (!rest || *rest != '\0' || fabs(x) > 1e9 || fabs(y) > 1e9) {
        return error_set(error, "must be a point such as 3000,4500, not \"%s\"", text);
    }
    *flag->point = (Vec2){(float)x, (float)y};
    return true;
}

const char *flag_list_choices(const Flag *flag, const char *separator, char *text, size_t capacity)
{
    text[0] = '\0';
    for (size_t i = 0; flag->choices[i]; i++) {
        size_t used = strlen(text);
        snprintf(text + used, capacity - used, "%s%s", i ? separator : "", flag->choices[i]);
    }
    return text;
}

static bool set_choice(const Flag *flag, const char *text, Error *error)
{
    Suggestion suggestion = {.typed = text};
    for (int i = 0; flag->choices[i]; i++) {
        if (strcasecmp(text, flag->choices[i]) == 0) {
            *flag->choice = i;
            return true;
        }
        suggestion_offer(&suggestion, flag->choices[i]);
    }
    char list[256];
    error_set(error, "must be one of %s, not \"%s\"",
              flag_list_choices(flag, ", ", list, sizeof list), text);
    if (suggestion.best) {
        error_set(error, "%s; did you mean \"%s\"?", error->message, suggestion.best);
    }
    return false;
}

// Only the environment gives a switch a value.
static bool set_switch(const Flag *flag, const char *text, Error *error)
{
    static const char *const OFF_THEN_ON[] = {"0", "1", "false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(OFF_THEN_ON); i++) {
        if (strcasecmp(text, OFF_THEN_ON[i]) == 0) {
            *flag->on = i % 2 == 1;
            return true;
        }
    }
    return error_set(error, "must be true or false, not \"%s\"", text);
}

bool flag_set(const Flag *flag, const char *text, Error *error)
{
    if (flag->given) {
        *flag->given = true;
    }
    if (flag->text) {
        *flag->text = text;
        return text[0] != '\0' || error_set(error, "must not be empty");
    }
    if (flag->texts) {
        ARRAY_PUSH(flag->texts, text);
        return true;
    }
    return flag->on        ? set_switch(flag, text, error)
           : flag->number  ? set_number(flag, text, error)
           : flag->seconds ? set_seconds(flag, text, error)
           : flag->point   ? set_point(flag, text, error)
           : flag->choice  ? set_choice(flag, text, error)
                           : set_count(flag, text, error);
}
