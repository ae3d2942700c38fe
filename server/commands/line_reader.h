// Reads lines of ASCII from a stream, in any encoding and with any line break, as they arrive.

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    LINE_BYTES = 4096
};

typedef struct LineReader {
    FILE *file;
    bool is_utf16, is_big_endian;
    int unread[2]; // bytes that were looked at and put back, the next one last
    int unread_count;
    bool after_return;

    uint64_t number;
    // With "?" for what is not ASCII, and in place of the end of a line that is too long.
    char text[LINE_BYTES];
} LineReader;

void line_reader_start(LineReader *reader, FILE *file);
// False at the end, or on an error of the file's.
bool line_reader_next(LineReader *reader);
