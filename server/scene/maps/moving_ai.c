// The grids of the Moving AI path-finding benchmarks: a short header, then a character a tile.

#include <string.h>
#include <strings.h>

#include "scene/keys/values.h"
#include "scene/maps/map.h"

typedef struct Lines {
    const char *next, *end;
    const char *text; // the present line, without its line break
    size_t size;
    Place place;
} Lines;

static bool next_line(Lines *lines)
{
    if (lines->next == lines->end) {
        return false;
    }
    const char *at = lines->text = lines->next;
    while (at < lines->end && *at != '\n' && *at != '\r') {
        at++;
    }
    lines->size = (size_t)(at - lines->text);
    at += at < lines->end && *at == '\r';
    at += at < lines->end && *at == '\n';
    lines->next = at;
    lines->place.line++;
    return true;
}

// Drops the spaces at the line's end, but not from its first `kept` characters.
static void trim(Lines *lines, size_t kept)
{
    while (lines->size > kept &&
           (lines->text[lines->size - 1] == ' ' || lines->text[lines->size - 1] == '\t')) {
        lines->size--;
    }
}

static bool read_header(Map *map, Lines *lines, double *width, double *height)
{
    Problems *problems = map->binder->problems;
    while (next_line(lines)) {
        trim(lines, 0);
        char line[64] = "";
        memcpy(line, lines->text, lines->size < sizeof line ? lines->size : sizeof line - 1);
        char *word = line + strspn(line, " \t"), *gap = word + strcspn(word, " \t");
        const char *value = gap + strspn(gap, " \t");
        *gap = '\0';

        double *side = !strcasecmp(word, "width")    ? width
                       : !strcasecmp(word, "height") ? height
                                                     : NULL;
        if (side && (value[strspn(value, "0123456789")] || !parse_number(value, side))) {
            problems_error(problems, lines->place, "the %s must be a whole number, not \"%s\"",
                           word, value);
            return false;
        }
        if (strcasecmp(word, "map") == 0 && *width >= 0 && *height >= 0) {
            return map_set_size(map, lines->place, *width, *height);
        }
        if (!side && lines->size > 0 && strcasecmp(word, "type") != 0) {
            break;
        }
    }
    lines->place.line += lines->place.line == 0;
    problems_error(problems, lines->place,
                   "a Moving AI map starts with the lines \"type octile\", \"height N\", "
                   "\"width N\" and \"map\"");
    return false;
}

void moving_ai_read(Map *map)
{
    Problems *problems = map->binder->problems;
    Lines lines = {.next = map->file->bytes,
                   .end = map->file->bytes + map->file->size,
                   .place = {map->file->path, 0, 1}};
    double width = -1, height = -1;
    if (!read_header(map, &lines, &width, &height)) {
        return;
    }
    if (map->solid) {
        problems_warn(problems, map->solid->place, "\"solid\" does nothing: a .map has no layers");
    }

    size_t columns = (size_t)width, rows = (size_t)height, row = 0;
    while (next_line(&lines)) {
        trim(&lines, row < rows ? columns : 0);
        if (lines.size == 0) {
            continue;
        }
        if (row == rows) {
            problems_error(problems, lines.place, "the map has more rows than its height of %zu",
                           rows);
            return;
        }
        if (lines.size != columns) {
            problems_error(problems, lines.place, "this row has %zu tiles, but the width is %zu%s",
                           lines.size, columns,
                           lines.size < columns && lines.next == lines.end ? "; the file is cut off"
                                                                           : "");
            return;
        }
        for (size_t column = 0; column < columns; column++) {
            char tile = lines.text[column];
            if (tile != '.' && tile != 'G' && tile != 'S') {
                walls_add_tile(&map->walls, (Vec2){0}, (int64_t)column, (int64_t)row);
            }
        }
        row++;
    }
    if (row < rows) {
        problems_error(problems, lines.place, "the file is cut off: it has %zu of its %zu rows",
                       row, rows);
    }
}
