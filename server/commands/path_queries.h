// Reads the queries of drover path, one a line, from text as editors and spreadsheets save it.

#pragma once

#include "commands/line_reader.h"
#include "common/error.h"
#include "common/vec2.h"

enum {
    QUERY_COLUMNS = 4
};

typedef struct QueryReader {
    LineReader lines;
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

void query_reader_start(QueryReader *reader, FILE *file);
QueryRead query_reader_next(QueryReader *reader, Vec2 *from, Vec2 *to, Error *error);
