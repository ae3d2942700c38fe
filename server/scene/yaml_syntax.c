// libyaml says which rule of the grammar was broken. What a person needs is the slip behind that,
// which is often something that cannot be seen.

#include "scene/yaml_syntax.h"

#include <string.h>

#include "scene/files.h"
#include "source/typography.h"

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static bool is_blank_or_comment(const char *line)
{
    return strchr("#\n", line[strspn(line, " \t")]) != NULL;
}

// Beside lines that are indented with spaces, a tab's width would be a guess. Otherwise two spaces
// are right both for a list's item that goes on after a tab, and for one that is lined up.
SceneFile yaml_without_tabs(Arena *arena, const SceneFile *file)
{
    if (!strchr(file->bytes, '\t')) {
        return *file;
    }
    bool uses_spaces = false;
    for (const char *line = file->bytes; *line; line = next_line(line)) {
        uses_spaces |= line[0] == ' ' && !is_blank_or_comment(line);
    }
    char *bytes = arena_allocate(arena, file->size + 1, 2), *end = bytes;
    for (const char *line = file->bytes; *line; line = next_line(line)) {
        const char *at = line;
        for (bool may = !uses_spaces || is_blank_or_comment(line); *at == ' ' || *at == '\t';
             at++) {
            end = stpcpy(end, *at == ' ' ? " " : may ? "  " : "\t");
        }
        if (at[0] == '-' && at[1] == '\t') {
            end = stpcpy(end, "- ");
            at += 2;
        }
        end = mempcpy(end, at, (size_t)(next_line(at) - at));
    }
    return (SceneFile){file->path, bytes, (size_t)(end - bytes)};
}

Place yaml_place(const SceneFile *file, yaml_mark_t mark)
{
    return (Place){file->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

// Inside braces, the comment that an unquoted colour starts swallows the closing brace.
static bool explain_bare_colour(const SceneFile *file, size_t start, uint32_t last_line,
                                Problems *problems)
{
    static const char *const SIGNS[] = {"colour: #", "color: #"};
    for (size_t i = 0; i < 2 && start < file->size; i++) {
        const char *sign = strstr(file->bytes + start, SIGNS[i]);
        if (!sign) {
            continue;
        }
        Place place = file_place_at(file, (size_t)(sign - file->bytes) + strlen(SIGNS[i]) - 1);
        if (place.line <= last_line) {
            problems_error(problems, place,
                           "# starts a comment; put the colour in quotes, as in \"#e0a030\"");
            return true;
        }
    }
    return false;
}

static const char *advise(const char *line, const yaml_parser_t *parser)
{
    if (line[strspn(line, " ")] == '\t') {
        return "; indent with spaces or with tabs, not both";
    }
    if (parser->context && strstr(parser->context, "while parsing a quoted scalar")) {
        return BACKSLASH_ADVICE;
    }
    return strstr(parser->problem, "cannot start any token")
               ? "; remove it, or put the text in quotes"
               : typography_advice(line);
}

void yaml_report_syntax(const yaml_parser_t *parser, const SceneFile *file, size_t last_opened,
                        Problems *problems)
{
    const char *problem = parser->problem, *context = parser->context;
    Place place = yaml_place(file, parser->problem_mark);
    if (!problem) {
        problems_error(problems, place, "out of memory");
        return;
    }
    if (parser->error == YAML_READER_ERROR) {
        problems_error(problems, file_place_at(file, parser->problem_offset),
                       "%s; save the file as UTF-8 text", problem);
        return;
    }
    if (context && strstr(context, "flow") &&
        explain_bare_colour(file, last_opened, place.line, problems)) {
        return;
    }
    const char *advice = advise(file_line(file, place.line), parser);
    if (context && parser->context_mark.line != parser->problem_mark.line) {
        problems_error(problems, place, "%s %s that starts on line %zu%s", problem, context,
                       parser->context_mark.line + 1, advice);
    } else {
        problems_error(problems, place, "%s%s", problem, advice);
    }
}
