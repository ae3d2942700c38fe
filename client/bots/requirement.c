// A bound on a figure.

#include "bots/requirement.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

// Longer spellings come first.
static const struct {
    const char *spelling;
    bool if_less, if_equal, if_greater;
} COMPARISONS[] = {
    {"<=", true, true, false}, {">=", false, true, true}, {"==", false, true, false},
    {"<", true, false, false}, {">", false, false, true},
};

static bool check_figure(const char *name, Extras extras, Error *error)
{
    Figures figures;
    Tally *empty = MEMORY_NEW(Tally);
    figures_compute(empty, &figures);
    free(empty);

    const Figure *figure = figures_find(&figures, name);
    if (figure ? figure->needs_script : figures_may_come_from_script(name)) {
        return extras.has_script ||
               error_set(error, "the figure \"%s\" is measured only with --script", name);
    }
    if (figure) {
        return extras.has_audit || !figure->needs_audit ||
               error_set(error, "the figure \"%s\" is measured only with --audit", name);
    }
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < figures.count; i++) {
        suggestion_offer(&suggestion, figures.items[i].name);
    }
    if (suggestion.best) {
        return error_set(error, "unknown figure \"%s\"; did you mean \"%s\"?", name,
                         suggestion.best);
    }
    return error_set(error, "unknown figure \"%s\"; --json shows them all", name);
}

bool requirement_parse(const char *text, Extras extras, Requirement *requirement, Error *error)
{
    const char *start = text + strspn(text, " ");
    size_t name_size = strcspn(start, " <>=!");
    const char *sign = start + name_size + strspn(start + name_size, " ");
    size_t row = 0;
    while (row < COUNT_OF(COMPARISONS) &&
           strncmp(sign, COMPARISONS[row].spelling, strlen(COMPARISONS[row].spelling)) != 0) {
        row++;
    }
    if (name_size == 0 || row == COUNT_OF(COMPARISONS)) {
        return error_set(error, "expected a figure, one of < <= > >= ==, and a number; in a shell, "
                                "quote it: 'tick_p99_ms<33'");
    }

    const char *digits = sign + strlen(COMPARISONS[row].spelling);
    char *end;
    double bound = strtod(digits, &end);
    if (end == digits || end[strspn(end, " ")] != '\0' || !isfinite(bound)) {
        return error_set(error, "\"%s\" is not a plain number; the unit is in the figure's name",
                         digits);
    }

    *requirement = (Requirement){
        .text = text,
        .if_less = COMPARISONS[row].if_less,
        .if_equal = COMPARISONS[row].if_equal,
        .if_greater = COMPARISONS[row].if_greater,
        .bound = bound,
    };
    snprintf(requirement->figure, sizeof requirement->figure, "%.*s", (int)name_size, start);
    return check_figure(requirement->figure, extras, error);
}

Figure requirement_figure(const Requirement *requirement, const Figures *figures)
{
    const Figure *figure = figures_find(figures, requirement->figure);
    return figure ? *figure : (Figure){.value = NAN};
}

bool requirement_holds(const Requirement *requirement, const Figures *figures)
{
    double value = requirement_figure(requirement, figures).value;
    return (requirement->if_less && value < requirement->bound) ||
           (requirement->if_equal && value == requirement->bound) ||
           (requirement->if_greater && value > requirement->bound);
}
