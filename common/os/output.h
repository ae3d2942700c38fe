// The one way that a program opens a file to write. An output replaces only an empty file, or an
// earlier output of its kind that nobody is writing; an earlier recording is set aside instead.
// Links are followed. Pipes and character devices, such as /dev/null, are simply written to.

#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/units.h"
#include "os/log.h"
#include "os/spool.h"

// What these files start with, and are known by.
#define OUTPUT_RECORDING_START "DROVERR\n"
#define OUTPUT_REPORT_TITLE "<title>drover load test</title>"

enum {
    // What a live program lets wait for a reader, and how long it waits for one as it stops.
    OUTPUT_BACKLOG_BYTES = 32 << 20,
    OUTPUT_PATIENCE_MS = 2000,
};

typedef enum OutputKind {
    OUTPUT_TRACE,
    OUTPUT_RECORDING,
    OUTPUT_REPORT,
    OUTPUT_PATH_PICTURE,
    OUTPUT_SCREENSHOT,
    OUTPUT_MP4,
    OUTPUT_GIF,
    OUTPUT_KIND_COUNT,
} OutputKind;

typedef struct Output {
    OutputKind kind;
    const char *path; // null if it was not asked for; a trace's may be "-", for standard output
    bool is_live;     // the program must never wait for a reader
    const Log *log;   // for a recording, and for a live trace
    Tick first_tick;  // of a recording: an earlier one becomes PATH.before-TICK
} Output;

// All that one program will write and read.
typedef struct OutputPlan {
    Output outputs[2];
    const char *const *inputs;
    uint32_t input_count;
    bool makes_folders; // so that a missing one is no error yet
} OutputPlan;

// Touches nothing, so call it before opening any. False if one would be refused, is an input, or
// is the same file as another.
bool outputs_check(const OutputPlan *plan, Error *error);

// Each checks the file again, empties it, and keeps other programs from it until it is closed.
int output_open(const Output *output, Error *error); // a descriptor, or -1
FILE *output_open_file(const Output *output, Error *error);
Spool *output_open_spool(const Output *output, Error *error);

// Marks a finished screenshot or video as ours, to tell it from any other. False sets errno.
bool output_sign(int descriptor, OutputKind kind);
