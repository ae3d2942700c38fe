// The grids of the Moving AI path-finding benchmarks: a short header, then a character a tile. A
// grid that was drawn in a spreadsheet has a separator between its columns.

#include <string.h>
#include <strings.h>

#include "base/character.h"
#include "scene/keys/values.h"
#include "scene/maps/map.h"

static const char GAPS[] = " \t,;";

typedef struct Lines {
    const char *next;
    const char *text; // the present line, without its line break
    size_t size;
    Place place;
} Lines;

static bool next_line(Lines *lines)
{
    if (!*lines->next) {
        return false;
    }
    lines->text = lines->next;
    lines->size = strcspn(lines->text, "\n");
    lines->next += lines->size + (lines->text[lines->size] == '\n');
    lines->place.line++;
    return true;
}

static bool is_blank(const Lines *lines)
{
    return strspn(lines->text, GAPS) == lines->size;
}

static bool read_header(Map *map, Lines *lines, double *width, double *height)
{
    Problems *problems = map->binder->problems;
    while (next_line(lines)) {
        while (lines->size > 0 && strchr(GAPS, lines->text[lines->size - 1])) {
            lines->size--;
        }
        char line[64] = "";
        memcpy(line, lines->text, lines->size < sizeof line ? lines->size : sizeof line - 1);
        char *word = line + strspn(line, GAPS), *gap = word + strcspn(word, GAPS);
        const char *value = gap + strspn(gap, GAPS);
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

// How many tiles the row has, if it has `gap` characters of GAPS between them; or 0. More of those
// may follow its last column. With `walls`, it adds the row's own.
static size_t walk_row(const Lines *lines, size_t columns, size_t gap, Walls *walls, size_t row)
{
    const char *at = lines->text, *end = at + lines->size;
    size_t column = 0;
    for (; at < end && !(column == columns && at + strspn(at, GAPS) == end); column++) {
        if (column > 0 && gap > 0 && (!strchr(GAPS, *at++) || at == end)) {
            return 0;
        }
        if (walls && !strchr(".GS", *at)) {
            walls_add_tile(walls, (Vec2){0}, (int64_t)column, (int64_t)row);
        }
        at += (uint8_t)*at < 0x80 ? 1 : character_read(at).size;
    }
    return column;
}

void moving_ai_read(Map *map)
{
    Problems *problems = map->binder->problems;
    Lines lines = {.next = map->file->bytes, .place = {map->file->path, 0, 1}};
    double width = -1, height = -1;
    if (!read_header(map, &lines, &width, &height)) {
        return;
    }
    if (map->solid) {
        problems_warn(problems, map->solid->place, "\"solid\" does nothing: a .map has no layers");
    }

    size_t columns = (size_t)width, rows = (size_t)height, row = 0;
    while (next_line(&lines)) {
        if (is_blank(&lines) && (row == rows || lines.size != columns)) {
            continue;
        }
        if (row == rows) {
            problems_error(problems, lines.place, "the map has more rows than its height of %zu",
                           rows);
            return;
        }
        size_t count = walk_row(&lines, columns, 0, NULL, row), gap = count != columns;
        if (gap > 0 && walk_row(&lines, columns, gap, NULL, row) != columns) {
            problems_error(problems, lines.place, "this row has %zu tiles, but the width is %zu%s",
                           count, columns,
                           count < columns && !*lines.next ? "; the file is cut off" : "");
            return;
        }
        walk_row(&lines, columns, gap, &map->walls, row++);
    }
    if (row < rows) {
        problems_error(problems, lines.place, "the file is cut off: it has %zu of its %zu rows",
                       row, rows);
    }
}
