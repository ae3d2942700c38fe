// No one says how a file's columns are separated, so each line is split in every usual way, and is
// a query if one of them gives four numbers.

#include "commands/path_queries.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum {
    MOST_FIELDS = 64,
    NUMBER_BYTES = 64,
};

static const char SEPARATORS[] = {'\t', ';', ',', '|', ' '};
static const char *const COLUMN_NAMES[QUERY_COLUMNS] = {"x1", "y1", "x2", "y2"};
// Farther than any world reaches, and a float still.
static const double FARTHEST_CM = 1e30;

typedef struct Field {
    const char *text;
    int size;
} Field;

typedef struct Row {
    Field fields[MOST_FIELDS];
    int count;
} Row;

void query_reader_start(QueryReader *reader, FILE *file, MapGrid grid)
{
    *reader = (QueryReader){.grid = grid, .columns = {0, 1, 2, 3}};
    line_reader_start(&reader->lines, file);
}

static Field trim(const char *start, const char *end)
{
    while (start < end && strchr(" \t\"'", *start)) {
        start++;
    }
    while (start < end && strchr(" \t\"'", end[-1])) {
        end--;
    }
    return (Field){start, (int)(end - start)};
}

// A space stands for any run of spaces and tabs.
static Row split(const char *line, char separator)
{
    Row row = {0};
    for (const char *at = line; row.count < MOST_FIELDS; at++) {
        at += separator == ' ' ? strspn(at, " \t") : 0;
        const char *start = at;
        for (bool quoted = false; *at; at++) {
            quoted ^= *at == '"';
            if (!quoted && (*at == separator || (separator == ' ' && *at == '\t'))) {
                break;
            }
        }
        if (*at || at > start) {
            row.fields[row.count++] = trim(start, at);
        }
        if (!*at) {
            break;
        }
    }
    return row;
}

// With `comma_is_point`, also what would be a number if it had points for its commas.
static bool parse_number(Field field, bool comma_is_point, double *value)
{
    char text[NUMBER_BYTES], *end;
    if (field.size == 0 || field.size >= NUMBER_BYTES) {
        return false;
    }
    snprintf(text, sizeof text, "%.*s", field.size, field.text);
    char *comma = strchr(text, ',');
    if (comma && comma_is_point && isdigit((unsigned char)comma[1])) {
        *comma = '.';
    }
    *value = fmax(fmin(strtod(text, &end), FARTHEST_CM), -FARTHEST_CM);
    return *end == '\0' && strspn(text, "0123456789+-.eE") == (size_t)field.size;
}

static int count_numbers(const QueryReader *reader, const Row *row, bool comma_is_point,
                         double values[QUERY_COLUMNS])
{
    int count = 0;
    for (int i = 0; i < QUERY_COLUMNS; i++) {
        count += parse_number(row->fields[reader->columns[i]], comma_is_point, &values[i]);
    }
    return count;
}

// Tabs may just line columns up. But where they part a table's cells, an empty cell must not be
// passed over, nor "1 050" be taken for two numbers.
static bool tabs_part_cells(const QueryReader *reader, const Row *words)
{
    Row cells = split(reader->lines.text, '\t');
    int filled = 0;
    for (int i = 0; i < cells.count; i++) {
        filled += cells.fields[i].size > 0;
    }
    return (filled >= QUERY_COLUMNS && filled < words->count) ||
           (strstr(reader->lines.text, "\t\t") &&
            (words->count > QUERY_COLUMNS || reader->has_more_columns));
}

// The way of splitting the line that comes nearest to a query.
static Row best_split(const QueryReader *reader)
{
    Row best = {0};
    int best_score = -1;
    for (size_t i = 0; i < COUNT_OF(SEPARATORS); i++) {
        Row row = split(reader->lines.text, SEPARATORS[i]);
        if (SEPARATORS[i] == ' ' && tabs_part_cells(reader, &row)) {
            continue;
        }
        double values[QUERY_COLUMNS];
        int score =
            count_numbers(reader, &row, true, values) + count_numbers(reader, &row, false, values);
        score += row.count >= QUERY_COLUMNS ? 3 : 0;
        if (score > best_score) {
            best = row;
            best_score = score;
        }
    }
    return best;
}

static int find_column(const Row *row, const char *name)
{
    for (int i = 0; i < row->count; i++) {
        if (row->fields[i].size == 2 && strncasecmp(row->fields[i].text, name, 2) == 0) {
            return i;
        }
    }
    return -1;
}

// What a Moving AI scenario opens with.
static bool is_version_line(const char *line)
{
    return strncasecmp(line + strspn(line, " \t\""), "version", strlen("version")) == 0;
}

// A header that names all four columns says where they are.
static void take_header(QueryReader *reader)
{
    reader->heading_count++;
    reader->has_version |= is_version_line(reader->lines.text);
    memcpy(reader->header, reader->lines.text, sizeof reader->header);
    for (size_t i = 0; i < COUNT_OF(SEPARATORS); i++) {
        Row row = split(reader->lines.text, SEPARATORS[i]);
        int columns[QUERY_COLUMNS], found = 0;
        while (found < QUERY_COLUMNS &&
               (columns[found] = find_column(&row, COLUMN_NAMES[found])) >= 0) {
            found++;
        }
        if (found == QUERY_COLUMNS) {
            memcpy(reader->columns, columns, sizeof columns);
            return;
        }
    }
}

static bool has_decimal_comma(Field field)
{
    size_t digits = strspn(field.text, "0123456789.,-");
    const char *comma = memchr(field.text, ',', (size_t)field.size);
    return digits >= (size_t)field.size && comma && isdigit((unsigned char)comma[1]);
}

// Beside a column with a decimal comma, "1.050" is likely to mean a thousand and fifty.
static bool check_points(const QueryReader *reader, const Row *row, Error *error)
{
    bool has_commas = false;
    for (int i = 0; i < row->count; i++) {
        has_commas |= has_decimal_comma(row->fields[i]);
    }
    for (int i = 0; has_commas && i < QUERY_COLUMNS; i++) {
        Field field = row->fields[reader->columns[i]];
        if (field.size > 4 && field.text[field.size - 4] == '.') {
            return error_set(
                error,
                "%s is \"%.*s\", but another column has a decimal comma; write decimals "
                "with a point, and leave out any thousands separator",
                COLUMN_NAMES[i], field.size, field.text);
        }
    }
    return true;
}

static void explain(const QueryReader *reader, const Row *row, Error *error)
{
    for (int i = 0; i < QUERY_COLUMNS; i++) {
        Field field = row->fields[reader->columns[i]];
        const char *name = COLUMN_NAMES[i];
        int shown = field.size < NUMBER_BYTES ? field.size : NUMBER_BYTES;
        double value;
        if (parse_number(field, false, &value)) {
            continue;
        }
        if (field.size == 0) {
            error_set(error, "%s is missing; a query is four numbers, x1 y1 x2 y2", name);
        } else if (parse_number(field, true, &value)) {
            error_set(error,
                      "%s is \"%.*s\"; write decimals with a point, not a decimal comma, and leave "
                      "out any thousands separator",
                      name, shown, field.text);
        } else {
            error_set(error, "%s is \"%.*s\", which is not a number; a query is x1 y1 x2 y2", name,
                      shown, field.text);
        }
        return;
    }
}

// In "1,5, 2,5, 3, 4" the commas that have no space after them are likely to be decimal ones.
static bool check_commas(const QueryReader *reader, Error *error)
{
    Row words = split(reader->lines.text, ' ');
    for (Field *word = words.fields; word < words.fields + words.count; word++) {
        word->size -= word->size > 0 && word->text[word->size - 1] == ',';
    }
    double values[QUERY_COLUMNS];
    if (!strstr(reader->lines.text, ", ") ||
        count_numbers(reader, &words, true, values) < QUERY_COLUMNS ||
        count_numbers(reader, &words, false, values) == QUERY_COLUMNS) {
        return true;
    }
    explain(reader, &words, error);
    return false;
}

// A spreadsheet's error, in any language, is a # and a word in capitals: #NV, #DIV/0!, #¡REF!
static bool is_error_cell(Field field)
{
    bool has_capital = false;
    for (int i = 1; i < field.size; i++) {
        unsigned char letter = (unsigned char)field.text[i];
        if (islower(letter)) {
            return false;
        }
        has_capital |= isupper(letter) || letter == '?'; // as any letter beyond ASCII is read
    }
    return has_capital && field.text[0] == '#' && !isdigit((unsigned char)field.text[1]);
}

// A row may start with such an error, and one that is passed over shifts every answer.
static bool is_comment(const char *text)
{
    static const char GAPS[] = " \t,;|\"";
    Field first = {text, (int)strcspn(text, GAPS)};
    if (!is_error_cell(first)) {
        return text[0] == '#' || text[0] == '`';
    }
    int cells = 0, words = 0;
    for (const char *at = text + first.size; *(at += strspn(at, GAPS));) {
        Field field = {at, (int)strcspn(at, GAPS)};
        double value;
        bool is_cell = is_error_cell(field) || parse_number(field, false, &value);
        cells += is_cell;
        words += !is_cell;
        at += field.size;
    }
    bool has_mark = strpbrk(text, isupper((unsigned char)text[1]) ? "!?/" : "!/") != NULL;
    return words > 0 ? cells < QUERY_COLUMNS - 1 : cells == 0 && !has_mark;
}

// The numbers that could be coordinates, however they are dressed: not that of "x1", nor a date or
// a time of day.
static int count_loose_numbers(const char *line)
{
    int count = 0;
    for (const char *at = line; (at = strpbrk(at, "0123456789"));) {
        bool is_in_word = at > line && (isalpha((unsigned char)at[-1]) || at[-1] == '_');
        int marks = 0;
        bool is_time = false;
        for (; isdigit((unsigned char)*at) ||
               (*at && strchr(".-/:", *at) && isdigit((unsigned char)at[1]));
             at++) {
            marks += *at == '-' || *at == '/';
            is_time |= *at == ':' && isdigit((unsigned char)at[2]);
        }
        count += !is_in_word && !is_time && marks != 2;
    }
    return count;
}

// A scenario's row is a bucket, the map's name, and then these. The name may hold separators.
enum {
    SCENARIO_WIDTH,
    SCENARIO_HEIGHT,
    SCENARIO_X1,
    SCENARIO_Y1,
    SCENARIO_X2,
    SCENARIO_Y2,
    SCENARIO_LENGTH,
    SCENARIO_NUMBERS,
};

// False unless some way of splitting the line gives a scenario's row. The length is that of a walk
// from cell to cell, so it is not used, and may be written in any way.
static bool parse_scenario_row(const char *line, double values[SCENARIO_NUMBERS])
{
    for (size_t i = 0; i < COUNT_OF(SEPARATORS); i++) {
        Row row = split(line, SEPARATORS[i]);
        double bucket;
        if (!parse_number(row.fields[0], false, &bucket) ||
            parse_number(row.fields[1], true, &values[0])) {
            continue;
        }
        // The numbers follow the name's ".map", or else end the row.
        while (row.count > 0 && row.fields[row.count - 1].size == 0) {
            row.count--;
        }
        int first = row.count - SCENARIO_NUMBERS;
        for (int j = 1; j < first; j++) {
            Field name = row.fields[j];
            if (name.size >= 4 && strncasecmp(name.text + name.size - 4, ".map", 4) == 0) {
                first = j + 1;
            }
        }
        int whole = 0;
        while (first >= 2 && whole < SCENARIO_LENGTH &&
               parse_number(row.fields[first + whole], false, &values[whole]) &&
               values[whole] == floor(values[whole])) {
            whole++;
        }
        if (whole == SCENARIO_LENGTH) {
            return true;
        }
    }
    return false;
}

// Rows that were picked out of a scenario have no version line, but still name a map.
static bool starts_scenario(const QueryReader *reader)
{
    const char *line = reader->lines.text;
    bool names_map = strcasestr(line, ".map") != NULL;
    double values[SCENARIO_NUMBERS];
    if (reader->query_count > 0 || !(reader->has_version || names_map)) {
        return false;
    }
    return parse_scenario_row(line, values) ||
           (reader->has_version && names_map && isdigit((unsigned char)line[0]));
}

static bool read_scenario_row(const QueryReader *reader, Vec2 *from, Vec2 *to, Error *error)
{
    double values[SCENARIO_NUMBERS];
    if (!parse_scenario_row(reader->lines.text, values)) {
        return error_set(error, "a row of a Moving AI scenario is: bucket, map, width, height, x1, "
                                "y1, x2, y2 and length, with whole numbers for the cells");
    }
    double cell = reader->grid.cell;
    if (cell == 0) {
        return error_set(error, "a Moving AI scenario counts in cells, and this scene has no map");
    }
    double columns = round(reader->grid.size.x / cell), rows = round(reader->grid.size.y / cell);
    if (values[SCENARIO_WIDTH] != columns || values[SCENARIO_HEIGHT] != rows) {
        return error_set(
            error, "this scenario is for a map of %g by %g cells, and the scene's has %g by %g",
            values[SCENARIO_WIDTH], values[SCENARIO_HEIGHT], columns, rows);
    }
    *from = (Vec2){(float)((values[SCENARIO_X1] + 0.5) * cell),
                   (float)((values[SCENARIO_Y1] + 0.5) * cell)};
    *to = (Vec2){(float)((values[SCENARIO_X2] + 0.5) * cell),
                 (float)((values[SCENARIO_Y2] + 0.5) * cell)};
    return true;
}

QueryRead query_reader_next(QueryReader *reader, Vec2 *from, Vec2 *to, Error *error)
{
    LineRead read;
    while ((read = line_reader_next(&reader->lines, error)) == LINE_READ) {
        const char *line = reader->lines.text, *start = line + strspn(line, " \t,;|\"");
        if (!*start || is_comment(start) || strcmp(line, reader->header) == 0) {
            continue;
        }
        Row row = best_split(reader);
        reader->has_more_columns = row.count > QUERY_COLUMNS;
        double values[QUERY_COLUMNS];
        bool is_query = count_numbers(reader, &row, false, values) == QUERY_COLUMNS;
        if (reader->is_scenario || (!is_query && starts_scenario(reader))) {
            if (is_version_line(start)) { // of a further scenario, appended to the first
                continue;
            }
            reader->is_scenario = true;
            reader->query_count++;
            return read_scenario_row(reader, from, to, error) ? QUERY_READ : QUERY_BAD;
        }
        if (is_query) {
            *from = (Vec2){(float)values[0], (float)values[1]};
            *to = (Vec2){(float)values[2], (float)values[3]};
            reader->query_count++;
            return check_points(reader, &row, error) && check_commas(reader, error) ? QUERY_READ
                                                                                    : QUERY_BAD;
        }
        bool is_heading = *start != '#' &&
                          (!strchr("0123456789+-.", *start) || !strpbrk(line, "0123456789")) &&
                          count_numbers(reader, &row, true, values) < QUERY_COLUMNS / 2 &&
                          count_loose_numbers(line) < QUERY_COLUMNS / 2;
        if (reader->query_count > 0 || !is_heading) {
            explain(reader, &row, error);
            return QUERY_BAD;
        }
        take_header(reader);
    }
    if (read == LINE_BAD) {
        return QUERY_BAD;
    }
    if (reader->query_count == 0 && reader->heading_count > 1) {
        error_set(error, "no line is a query; a query is four numbers, x1 y1 x2 y2");
        return QUERY_BAD;
    }
    return QUERY_END;
}
