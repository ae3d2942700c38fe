// Reads the queries of drover path, one a line, from text as editors and spreadsheets save it.

#pragma once

#include <stdint.h>
#include <stdio.h>

#include "common/error.h"
#include "common/vec2.h"

enum {
    QUERY_COLUMNS = 4,
    QUERY_LINE_BYTES = 4096,
};

typedef enum QueryEncoding {
    QUERY_UTF8,
    QUERY_UTF16LE,
    QUERY_UTF16BE,
} QueryEncoding;

typedef struct QueryReader {
    FILE *file;
    QueryEncoding encoding;
    int unread[2]; // the first bytes, which were looked at to tell the encoding
    int unread_count;
    bool after_return;
    bool has_more_columns; // on the line before
    uint64_t line_number, query_count, heading_count;
    int columns[QUERY_COLUMNS]; // where x1, y1, x2 and y2 are
    char line[QUERY_LINE_BYTES], header[QUERY_LINE_BYTES];
} QueryReader;

typedef enum QueryRead {
    QUERY_READ,
    QUERY_END,
    QUERY_BAD, // on the reader's `line_number`
} QueryRead;

void query_reader_start(QueryReader *reader, FILE *file);
QueryRead query_reader_next(QueryReader *reader, Vec2 *from, Vec2 *to, Error *error);
