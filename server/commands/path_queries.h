// Reads the queries of drover path, one a line, from text as editors and spreadsheets save it, or
// from a Moving AI scenario.

#pragma once

#include "base/error.h"
#include "commands/line_reader.h"
#include "geometry/vec2.h"

enum {
    QUERY_COLUMNS = 4
};

// What the cells of a Moving AI scenario are measured against.
typedef struct MapGrid {
    Vec2 size;
    float cell; // 0 if the scene has no map
} MapGrid;

typedef struct QueryReader {
    LineReader lines;
    MapGrid grid;
    bool has_version, is_scenario;
    bool has_more_columns; // on the line before
    uint64_t query_count, heading_count;
    int columns[QUERY_COLUMNS]; // where x1, y1, x2 and y2 are
    char header[LINE_BYTES];
} QueryReader;

typedef enum QueryRead {
    QUERY_READ,
    QUERY_END,
    QUERY_BAD, // on the line that was read last
} QueryRead;

void query_reader_start(QueryReader *reader, FILE *file, MapGrid grid);
QueryRead query_reader_next(QueryReader *reader, Vec2 *from, Vec2 *to, Error *error);
