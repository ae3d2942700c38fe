// Reads lines of text from a stream, with any line break, as they arrive, and gives them as ASCII.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "scene/encoding.h"

enum {
    LINE_BYTES = 4096
};

typedef struct LineReader {
    FILE *file;
    Encoding encoding;
    char start[LONGEST_MARK_BYTES]; // the bytes that were read to find the encoding
    size_t start_size, start_used;
    bool after_return;

    uint64_t number;
    // With "?" for what is not ASCII, and in place of the end of a line that is too long.
    char text[LINE_BYTES];
} LineReader;

typedef enum LineRead {
    LINE_READ,
    LINE_END,
    LINE_BAD, // it is not text, or the file failed
} LineRead;

void line_reader_start(LineReader *reader, FILE *file);
LineRead line_reader_next(LineReader *reader, Error *error);
